// One volunteer's dealings with one coordinator: their name, their standing, and each result until its receipt.
//
// None of that needs an engine, a campaign or the turn to search. With no search to serve, a courier connects as a
// visitor, and hangs up once nothing is owed either way.

import { HeldUnit } from "./held-unit.js";
import { becomeNewMachine, machine, noteProfileHeard, noteProfileTold, profile } from "./identity.js";
import { keep, Outbox, recall } from "./kept.js";
import { Link } from "./link.js";
import { MAX_HELD_UNITS, REQUEST, signedFrame } from "./wire.js";

/** @import { Key, LongestGame, Profile, Standing } from "./types.js" */
/** @import { Volunteer } from "./volunteer.js" */
/** @typedef {Profile & { machine: string, deal_functions: string[] }} Hello */

const SHORTEST_WAIT = 0.1;
const LONGEST_WAIT = 3600;
// A standing follows every new receipt but these, whether or not it gives credit.
const NEVER_JUDGED = ["unknown_unit", "not_yours"];

export class Courier {
  /** Why the coordinator is out of reach, while the link keeps trying. */
  trouble = "";
  /** Why it will not try again until it is called. @type {Error | null} */
  refusal = null;
  /** Why there is no unit to be had. */
  waitReason = "";
  /** Why the latest result earned nothing. */
  lossReason = "";
  /** The units whose stored result is final, and has no receipt yet. @type {Set<string>} */
  unsent = new Set();
  /** @type {Volunteer | null} */
  #volunteer = null;
  #url;
  #pin;
  #link;
  #onChange;
  // These last as long as one connection.
  #sent = new Set();
  #isAsking = false;
  #standingsOwed = 0;
  #waiting = 0;

  /**
   * @param {string} url
   * @param {string} pin the fingerprint that the coordinator's key must have
   * @param {Key} key
   * @param {() => void} onChange
   */
  constructor(url, pin, key, onChange) {
    this.key = key;
    this.outbox = new Outbox(pin, key.id);
    this.#url = url;
    this.#pin = pin;
    this.#onChange = onChange;
    this.#link = new Link(url, pin, key, this);
  }

  /** It is stored, and so is known while the coordinator is away. @returns {Standing | null} */
  get standing() {
    return recall(`standing.${this.#pin}.${this.key.id}`);
  }

  /** Connect, or connect afresh: only a hello brings a new name, or makes a visitor a machine. */
  call() {
    this.refusal = null;
    this.#link.connect();
  }

  hangUp() {
    this.#link.close();
    this.trouble = "";
  }

  /** Fetch units for this search; with null, for none. @param {Volunteer | null} volunteer */
  serve(volunteer) {
    this.#volunteer = volunteer;
    this.waitReason = "";
    if (volunteer) this.call();
    else this.speak();
  }

  /** Send these stored results, which no tab may change any more. @param {string[]} units */
  post(units) {
    for (const unit of units) this.unsent.add(unit);
    this.speak();
  }

  /** Send whatever has fallen due. */
  speak() {
    if (this.#link.isOnline) {
      for (const unit of this.unsent) this.#send(unit);
      if (this.#volunteer?.wantsUnit && !this.#isAsking && !this.#waiting) {
        this.#isAsking = true;
        this.#link.send(REQUEST);
      }
      if (!(this.#volunteer || this.#isAsking || this.#standingsOwed || this.unsent.size)) this.hangUp();
    }
    this.#onChange();
  }

  /** @param {string} unit */
  #send(unit) {
    if (this.#sent.has(unit)) return;
    const frame = this.outbox.frame(unit);
    if (!frame) return void this.unsent.delete(unit); // another tab has had its receipt
    this.#sent.add(unit);
    this.#link.send(frame);
  }

  // What the link asks and tells

  helloFields() {
    const own = profile(this.key.id);
    const forget = own.changed.length > 0 && !own.name && !own.team; // which even a banned volunteer may ask
    const common = { ...own, forget, machine: machine(), client: "browser", tab: true };
    if (!this.#volunteer) return { ...common, visiting: true, rules: [], deal_functions: [] };
    const { rules, deal_function } = this.#volunteer.facts;
    const holding = [...new Set([...this.#volunteer.holding, ...this.outbox.units])].slice(0, MAX_HELD_UNITS);
    return { ...common, rules, deal_functions: [deal_function], holding };
  }

  /**
   * @param {string} reason
   * @param {string} code
   */
  disconnected(reason, code) {
    if (code === "replaced" && this.#volunteer) becomeNewMachine(); // this browser's data was copied to another
    this.trouble = reason;
    if (!(this.#volunteer || this.unsent.size || profile(this.key.id).changed.length)) this.hangUp();
    this.#onChange();
  }

  /** @param {Error} error */
  failed(error) {
    this.hangUp();
    this.refusal = error;
    this.#onChange();
  }

  /**
   * @param {string} type
   * @param {any} fields as docs/protocol.md gives them for the type
   * @param {Hello} hello
   */
  async received(type, fields, hello) {
    if (type === "welcome") this.#takeWelcome(fields, hello);
    if (type === "unit") await this.#takeUnit(fields, hello);
    if (type === "wait") this.#takeWait(fields);
    if (type === "receipt") this.#takeReceipt(fields);
    if (type === "standing") this.#takeStanding(fields);
    this.speak();
  }

  /**
   * @param {{ drop: string[] }} welcome
   * @param {Hello} hello
   */
  #takeWelcome({ drop }, hello) {
    keep(`pin.${this.#url}`, this.#pin);
    noteProfileTold(this.key.id, hello);
    clearTimeout(this.#waiting);
    this.#sent.clear();
    [this.trouble, this.#isAsking, this.#standingsOwed, this.#waiting] = ["", false, 1, 0];
    this.#volunteer?.drop(drop);
  }

  /**
   * @param {{ volunteer: string, machine: string, deal_function: string }} fields
   * @param {Hello} hello
   */
  async #takeUnit(fields, hello) {
    if (!this.#isAsking) throw new Error("no unit was asked for");
    const isOurs = fields.volunteer === this.key.id && fields.machine === hello.machine;
    if (!isOurs) throw new Error("the unit is for another machine");
    if (!hello.deal_functions.includes(fields.deal_function)) throw new Error("the unit is of an unknown kind");
    const unit = new HeldUnit(fields);
    if (this.#volunteer?.isSearching) this.#volunteer.take(unit);
    else {
      this.outbox.put(unit.id, await signedFrame("result", unit.result, this.key)); // which hands it all back
      this.unsent.add(unit.id);
    }
    [this.waitReason, this.#isAsking] = ["", false];
  }

  /** @param {{ seconds: number, reason: string }} wait */
  #takeWait({ seconds, reason }) {
    [this.waitReason, this.#isAsking] = [reason, false];
    const askAgain = () => {
      this.#waiting = 0;
      this.speak();
    };
    this.#waiting = setTimeout(askAgain, Math.min(Math.max(seconds, SHORTEST_WAIT), LONGEST_WAIT) * 1000);
  }

  /** @param {{ unit: string, code: string, reason: string, repeated: boolean }} receipt */
  #takeReceipt({ unit, code, reason, repeated }) {
    if (!this.#sent.delete(unit)) return;
    this.outbox.remove(unit);
    this.unsent.delete(unit);
    if (!(repeated || NEVER_JUDGED.includes(code))) this.#standingsOwed += 1;
    if (code !== "handed_back") this.lossReason = code === "credited" ? "" : reason;
  }

  /**
   * Only the standing after a welcome has the `team` and the `longest` game of all. `best` is of one campaign.
   * @param {Standing & { name: string, team: string | null, best: LongestGame | null }} standing
   */
  #takeStanding({ name, team, credit, rank, volunteers, statements, longest, best, badges, challenge }) {
    this.#standingsOwed = Math.max(0, this.#standingsOwed - 1);
    noteProfileHeard(this.key.id, { name, team });
    if (team === null) longest = this.standing?.longest ?? null;
    if (best && best.cards > (longest?.cards ?? 0)) longest = best;
    keep(`standing.${this.#pin}.${this.key.id}`, { credit, rank, volunteers, statements, longest, badges, challenge });
  }
}

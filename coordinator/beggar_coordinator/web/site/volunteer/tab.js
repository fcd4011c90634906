// What the visitor has asked of this tab, and the state that it is in as a result. Start reading here.

import { Courier } from "./courier.js";
import { GraphicsCard } from "./graphics-card.js";
import { changeProfile } from "./identity.js";
import { keep, Outbox, recall } from "./kept.js";
import { makeCurrent, onKeyReplaced, spareKeys } from "./keyring.js";
import { compileEngine, ownKey, takeTurn } from "./preparing.js";
import { Lack, Refusal } from "./refusal.js";
import { Volunteer } from "./volunteer.js";

/** @import { State } from "./state.js" */
/** @import { Key, ProjectAddress } from "./types.js" */

/**
 * How far the visitor's last press of the button has got. Only a `running` tab has the browser's turn to search.
 * @typedef {{ name: "running", volunteer: Volunteer, courier: Courier, endTurn: () => void }} Running
 * @typedef {Running | { name: "idle" | "preparing" | "stopping" | "stopped" } | { name: "failed", error: Error }} Phase
 */

export const CORES = navigator.hardwareConcurrency || 2;

/** @param {Error} error @returns {State} */
function stateAfter(error) {
  if (error instanceof Refusal) return { name: error instanceof Lack ? "unable" : "refused", reason: error.message };
  return { name: "refused", reason: `The search stopped on an error: ${error.message}.` };
}

export class Tab {
  /** That of the volunteer whom the panel shows. Null until a key is loaded. @type {Courier | null} */
  courier = null;
  /** Every key's, as a key that was put aside may still have results to send. @type {Map<string, Courier>} */
  #couriers = new Map();
  /** @type {Phase} */
  #phase = { name: "idle" };
  #lastStop = Promise.resolve();
  #hash = "";
  #url;
  #project;

  /**
   * @param {ProjectAddress} project
   * @param {string} url the coordinator's
   * @param {() => void} onChange
   */
  constructor(project, url, onChange) {
    this.#project = project;
    this.#url = url;
    this.onChange = onChange;
    this.card = new GraphicsCard(onChange);
    addEventListener("pagehide", () => this.#leaveAtOnce());
    addEventListener("pageshow", () => this.courier && this.visit());
    onKeyReplaced(() => this.courier && this.#changeVolunteer());
  }

  /** @returns {State} */
  get state() {
    const phase = this.#phase;
    if (phase.name === "failed") return stateAfter(phase.error);
    if (phase.name === "preparing") return { name: "preparing" };
    if (phase.name === "running") {
      const { courier, volunteer } = phase;
      if (courier.trouble) return { name: "offline", reason: courier.trouble };
      if (courier.waitReason && !volunteer.hasWork) return { name: "waiting", reason: courier.waitReason };
      return { name: volunteer.hasBegun ? "searching" : "starting" };
    }
    const { refusal, trouble, unsent } = this.courier ?? {};
    if (refusal) return stateAfter(refusal);
    if (phase.name !== "stopping" && !unsent?.size) return { name: phase.name };
    return trouble ? { name: "unsent", reason: trouble } : { name: "sending" };
  }

  /** Deals a second on each device. */
  get speeds() {
    const volunteer = this.#phase.name === "running" ? this.#phase.volunteer : null;
    if (!(volunteer?.hasWork || this.state.name === "searching")) return { processor: 0, card: 0 };
    return { processor: volunteer?.speedometer.speed ?? 0, card: this.card.speed };
  }

  /** @returns {number} */
  get threads() {
    return Math.min(CORES, recall("threads") ?? Math.ceil(CORES / 2));
  }

  set threads(count) {
    keep("threads", count);
    if (this.#phase.name === "running") this.#phase.volunteer.useThreads(count);
  }

  /**
   * @param {string} hash the part of the page's address that may hold the coordinator's fingerprint
   * @param {() => Promise<void>} chooseKey the last chance to make a key current, before a new one may be made
   */
  async start(hash, chooseKey) {
    const phase = this.#enter({ name: "preparing" });
    this.#hash = hash;
    try {
      await chooseKey();
      const courier = await this.#identify();
      const module = await compileEngine();
      await this.#lastStop;
      const endTurn = await takeTurn();
      if (this.#phase !== phase) return endTurn();
      const volunteer = new Volunteer(module, courier, this.card, (/** @type {Error} */ error) => this.stop(error));
      this.#phase = { name: "running", volunteer, courier, endTurn };
      courier.serve(volunteer);
      courier.post(courier.outbox.units);
      volunteer.useThreads(this.threads);
      for (const spare of await this.#sparesWithResults()) this.#deliver(spare, true);
    } catch (error) {
      if (this.#phase === phase || this.#phase.name === "running") await this.stop(/** @type {Error} */ (error));
    }
  }

  /** Stop searching at once. What was searched is sent for as long as that takes. @param {Error} [error] the cause */
  async stop(error) {
    const before = this.#phase;
    if (before.name === "running") this.#lastStop = this.#finish(before);
    const phase = this.#enter(error ? { name: "failed", error } : { name: "stopping" });
    await this.#lastStop;
    if (this.#phase !== phase) return;
    if (!error) this.#enter({ name: before.name === "running" ? "stopped" : "idle" });
    if (before.name === "preparing" && this.courier) await this.visit();
  }

  /** Do all but search: read the standing, tell of a new name, and send stored results. @param {string} [hash] */
  async visit(hash = this.#hash) {
    this.#hash = hash;
    try {
      const couriers = [await this.#identify(), ...(await this.#sparesWithResults())];
      // While another tab has the turn, the stored results are its own to finish and send.
      const endTurn = couriers.some(({ outbox }) => outbox.units.length) && (await takeTurn().catch(() => null));
      if (this.#phase.name !== "running") for (const courier of couriers) this.#deliver(courier, Boolean(endTurn));
      if (endTurn) endTurn();
    } catch (error) {
      await this.stop(/** @type {Error} */ (error));
    }
  }

  /**
   * @param {Courier} courier that of the volunteer whose name the visitor was shown
   * @param {{ name?: string, team?: string }} fields
   */
  rename(courier, fields) {
    changeProfile(courier.key.id, fields);
    courier.call();
    this.onChange();
  }

  /** The key that the browser had is put aside. @param {Key} key */
  async becomeOwnerOf(key) {
    await makeCurrent(key);
    await this.#changeVolunteer();
  }

  async #changeVolunteer() {
    await this.stop();
    await this.visit();
  }

  /** @param {Phase} phase */
  #enter(phase) {
    this.#phase = phase;
    this.onChange();
    return phase;
  }

  /** @param {Running} running */
  async #finish({ volunteer, courier, endTurn }) {
    await volunteer.stop();
    courier.post(courier.outbox.units);
    courier.serve(null);
    endTurn();
  }

  /** For a page that is closing, and has no time to sign anything more. */
  #leaveAtOnce() {
    const phase = this.#phase;
    if (phase.name === "running") {
      phase.volunteer.abandon();
      phase.courier.post(phase.courier.outbox.units);
      phase.courier.serve(null);
      phase.endTurn();
    }
    for (const courier of this.#couriers.values()) courier.hangUp();
    this.#enter({ name: "idle" });
  }

  /**
   * @param {Courier} courier
   * @param {boolean} hasTurn
   */
  #deliver(courier, hasTurn) {
    courier.call();
    if (hasTurn) courier.post(courier.outbox.units);
  }

  /** @returns {string} */
  get #pin() {
    return /^#([0-9a-f]{32})$/.exec(this.#hash)?.[1] ?? recall(`pin.${this.#url}`) ?? this.#project.fingerprint;
  }

  /** @param {Key} key */
  #courierOf(key) {
    const name = `${this.#pin} ${key.id}`;
    const courier = this.#couriers.get(name) ?? new Courier(this.#url, this.#pin, key, () => this.#heed());
    this.#couriers.set(name, courier);
    return courier;
  }

  #heed() {
    if (this.#phase.name === "running" && this.#phase.courier.refusal) this.stop();
    else this.onChange();
  }

  async #identify() {
    this.courier = this.#courierOf(await ownKey());
    this.onChange();
    return this.courier;
  }

  async #sparesWithResults() {
    const spares = (await spareKeys()).filter(({ id }) => new Outbox(this.#pin, id).units.length);
    return spares.map((key) => this.#courierOf(key));
  }
}

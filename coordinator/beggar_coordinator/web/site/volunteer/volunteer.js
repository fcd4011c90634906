// A search from Start to Stop: the units in hand, and the devices that search them.
//
// A tab can close at any moment. So the outbox always holds a signed result for each unit in hand, of as much as
// has been searched. Finishing a unit, stopping, and coming back after a reload all just send what is there.

import { factsOf } from "./engine.js";
import { Speedometer } from "./speedometer.js";
import { Threads } from "./threads.js";
import { signedFrame } from "./wire.js";

const SAVE_SECONDS = 1, AHEAD_SECONDS = 2, MOST_IN_HAND = 3;
const now = () => performance.now() / 1000;

export class Volunteer {
  speedometer = new Speedometer(); // the processor's
  isSearching = true; hasBegun = false; facts; failed;
  #courier; #card; #threads;
  #inHand = new Map();
  #unsigned = new Set(); // units that have left the hand, while their last result is being signed
  #saving = Promise.resolve(); #nextSave = 0;

  // `failed` takes the error that ends the search.
  constructor(module, courier, card, failed) {
    [this.#courier, this.#card, this.failed, this.facts] = [courier, card, failed, factsOf(module)];
    this.#threads = new Threads(module, this);
    card.join(module, this);
  }

  useThreads(count) {
    this.#threads.resize(count);
  }

  // It resolves once every result is signed and with the courier.
  stop() {
    this.#halt();
    this.drop([...this.#inHand.keys()]);
    return this.#saving;
  }

  // For a page that is closing: the stored results stay as they are.
  abandon() {
    this.#halt();
    this.#inHand.clear();
    this.#unsigned.clear();
  }

  #halt() {
    this.isSearching = false;
    this.#threads.stop();
    this.#card.leave();
  }

  // For the devices

  nextUnit(fits = (_range) => true) {
    return [...this.#inHand.values()].find((unit) => unit.seedsLeft > 0 && fits(unit.range));
  }

  searched(unit, slice) {
    if (!this.#inHand.has(unit.id)) return;
    unit.finishSlice(slice);
    // A late unit is paid for only until its seeds go to someone else. In an outage there is no other to be had.
    if (unit.isDone || (unit.isLate && !this.#courier.trouble)) this.#giveUp(unit);
    else if (now() >= this.#nextSave) this.#save(unit);
  }

  devicesMoved() {
    this.#threads.wake();
    this.#card.wake();
    this.#courier.speak();
  }

  // For the courier

  get holding() {
    return [...this.#inHand.keys(), ...this.#unsigned];
  }

  get hasWork() {
    return this.#inHand.size > 0;
  }

  get wantsUnit() {
    const seedsLeft = [...this.#inHand.values()].reduce((sum, unit) => sum + unit.seedsLeft, 0);
    const isReady = this.isSearching && (this.#threads.hasPassedSelfTest || this.#card.status.name === "working");
    return isReady && this.#inHand.size < MOST_IN_HAND && seedsLeft <= AHEAD_SECONDS * (this.speedometer.speed + this.#card.speed);
  }

  take(unit) {
    this.hasBegun = true;
    this.#inHand.set(unit.id, unit);
    this.#save(unit);
    this.#threads.wake();
    this.#card.wake();
  }

  drop(ids) {
    for (const unit of this.#inHand.values()) if (ids.includes(unit.id)) this.#giveUp(unit);
  }

  #save(unit, isLast = false) {
    this.#nextSave = now() + SAVE_SECONDS;
    const signing = signedFrame("result", unit.result, this.#courier.key);
    this.#saving = this.#saving.then(async () => {
      const frame = await signing;
      if (!this.holding.includes(unit.id)) return; // an earlier result has been sent, and must stay the same
      this.#courier.outbox.put(unit.id, frame);
      if (!isLast) return;
      this.#unsigned.delete(unit.id);
      this.#courier.post([unit.id]);
    }).catch((error) => void (this.isSearching && this.failed(error)));
  }

  #giveUp(unit) {
    this.#inHand.delete(unit.id);
    this.#unsigned.add(unit.id);
    this.#save(unit, true);
  }
}

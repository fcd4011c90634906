// The searching threads. They are driven by messages and never by a timer, which a hidden tab would slow down.

import { Lack, Refusal } from "./refusal.js";

const SLICE_SECONDS = 0.2, FIRST_SLICE = 4096, GROWTH = 8;

// The `source` names the unit to search next, and is told of each slice `searched`, and if a thread has `failed`.
export class Threads {
  hasPassedSelfTest = false;
  #module; #source; #wanted = 0; #all = new Set();

  constructor(module, source) {
    [this.#module, this.#source] = [module, source];
  }

  // A thread that is no longer wanted ends after its slice.
  resize(count) {
    this.#wanted = count;
    while (this.#all.size < count) this.#add();
    this.wake();
  }

  // The slices under way are lost.
  stop() {
    this.#wanted = 0;
    for (const thread of this.#all) this.#end(thread);
  }

  wake() {
    for (const thread of this.#all) {
      if (thread.isBusy) continue;
      if (this.#all.size > this.#wanted) this.#end(thread);
      else this.#feed(thread, this.#source.nextUnit());
    }
  }

  #add() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" }), thread = { worker, isBusy: true };
    worker.onmessage = ({ data }) => this.#take(thread, data);
    worker.onerror = () => this.#all.has(thread) && this.#source.failed(new Refusal("A thread could not be started: try again in a while."));
    worker.postMessage(this.#module);
    this.#all.add(thread);
  }

  #end(thread) {
    thread.worker.terminate();
    this.#all.delete(thread);
  }

  #feed(thread, unit) {
    if (!unit) return;
    const game = String([unit.range.rules, unit.range.players, unit.range.deck]);
    if (game !== thread.game) thread.size = FIRST_SLICE; // another game may be a thousand times slower
    Object.assign(thread, { unit, game, isBusy: true });
    thread.worker.postMessage(unit.takeSlice(thread.size));
  }

  #take(thread, answer) {
    if (!this.#all.has(thread)) return;
    if (answer.error) return this.#source.failed(new Lack(`The engine does not work in this browser: ${answer.error}.`));
    this.hasPassedSelfTest = true;
    thread.isBusy = false;
    if (thread.unit) {
      thread.size = Math.ceil(Math.min(GROWTH * thread.size, ((answer.to - answer.from) * SLICE_SECONDS) / answer.seconds, 2 ** 24));
      this.#source.speedometer.add(answer.to - answer.from);
      this.#source.searched(thread.unit, answer);
    }
    this.#source.devicesMoved();
  }
}

// A unit being searched: handed out in slices, and put together in order however they finish.

import { EARLY_STEP, MAX_CANDIDATES, MAX_RELATIVES, MAX_REPLAY_CARDS } from "./wire.js";

export class HeldUnit {
  #unit; #handedOut = 0; #searched = 0; #cards = 0; #isFull = false; #received = Date.now();
  #ahead = new Map(); // slices past a gap, by where they begin
  #givenBack = []; // the `[from, to]` of slices that a device could not finish, in order
  #candidates = []; #loops = []; #relatives = []; // the relatives are the longest first

  constructor(unit) {
    const { id, rules, players, deck, threshold, start, knockout_relatives } = (this.#unit = unit);
    this.id = id;
    this.range = { rules, players, deck, threshold, start: BigInt(`0x${start}`), hasFamilies: rules === "classic" || knockout_relatives };
  }

  get seedsLeft() {
    return this.#isFull ? 0 : this.#givenBack.reduce((sum, [from, to]) => sum + to - from, this.#unit.count - this.#handedOut);
  }

  get isDone() {
    return this.#isFull || this.#searched === this.#unit.count;
  }

  // Half of its lease has gone, as when it was sized for a graphics card that has since been dropped.
  get isLate() {
    return Date.now() - this.#received > (1000 * this.#unit.seconds) / 2;
  }

  takeSlice(size) {
    const again = this.#givenBack.shift(), [from, end] = again ?? [this.#handedOut, this.#unit.count], to = Math.min(from + size, end);
    if (!again) this.#handedOut = to;
    else if (to < end) this.#givenBack.unshift([to, end]);
    return { range: this.range, from, to, threshold: this.#thresholdFor(to), toBeat: this.#relatives[MAX_RELATIVES - 1]?.cards ?? 0 };
  }

  giveBack({ from, to }) {
    this.#givenBack = [...this.#givenBack, [from, to]].sort(([one], [other]) => one - other);
  }

  // That of a result which covers only the first `searched` seeds. A small part needs a lower one, to be paid for.
  #thresholdFor(searched) {
    const { threshold, count, early_thresholds: early = [] } = this.#unit;
    return Math.min(threshold, ...early.filter((_, step) => searched * EARLY_STEP ** (step + 1) <= count));
  }

  finishSlice(slice) {
    this.#ahead.set(slice.from, slice);
    while (!this.#isFull && (slice = this.#ahead.get(this.#searched))) {
      this.#ahead.delete(slice.from);
      this.#append(slice);
    }
  }

  #append({ to, finds, relatives }) {
    const threshold = this.#thresholdFor(to);
    if (threshold > this.#thresholdFor(this.#searched)) {
      this.#candidates = this.#candidates.filter(([, cards]) => cards >= threshold);
      this.#cards = [...this.#candidates, ...this.#loops].reduce((sum, [, cards]) => sum + cards, 0);
    }
    this.#searched = to;
    for (const [offset, cards, isLoop] of finds) {
      this.#cards += cards;
      this.#isFull = this.#cards > MAX_REPLAY_CARDS || this.#candidates.length + this.#loops.length === MAX_CANDIDATES;
      if (this.#isFull) { // the rest of the unit is handed back
        this.#searched = offset;
        break;
      }
      (isLoop ? this.#loops : this.#candidates).push([offset, cards]);
    }
    const within = [...this.#relatives, ...relatives].filter(({ offset }) => offset < this.#searched);
    const distinct = new Map(within.map((relative) => [relative.deal, relative])).values();
    this.#relatives = [...distinct].sort((one, other) => other.cards - one.cards).slice(0, MAX_RELATIVES);
  }

  // A result that is true at any moment, as it covers only what has been searched with no gap.
  get result() {
    const { id, machine, start } = this.#unit;
    return { unit: id, machine, start, count: this.#searched, candidates: this.#candidates, loops: this.#loops, relatives: this.#relatives };
  }
}

// What any device's thread does with a slice: it has it searched, and walks the families of its long games.

/** @import { Engine } from "./engine.js" */
/** @import { Find, SearchedSlice, SeedRange, Slice } from "./types.js" */

const WALKING_SHARE = 0.015; // of the time spent searching
const STEP = 0.02; // the share of itself by which `walkFrom` falls after a slice with no walk
const MOST_STEPS = 5; // upward, after one slice

export const now = () => performance.now() / 1000;

/** @param {SeedRange} range */
export const gameOf = ({ rules, players, deck }) => String([rules, players, deck]);

export class Walker {
  /** The fewest cards of a game whose family is walked. It falls while walks take under their share. */
  #walkFrom = Infinity;
  #game = "";
  #engine;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /** The threshold to search to, for both the slice's finds and the games to walk. @param {Slice} slice */
  thresholdFor({ range, threshold }) {
    if (gameOf(range) !== this.#game || !range.hasFamilies) this.#walkFrom = range.threshold;
    this.#game = gameOf(range);
    return Math.min(Math.ceil(this.#walkFrom), threshold);
  }

  /**
   * @param {Slice} slice
   * @param {Find[]} games what the search gave
   * @param {number} seconds what it took
   * @returns {SearchedSlice}
   */
  finish({ range, from, to, threshold, toBeat }, games, seconds) {
    const began = now();
    const relatives = games
      .filter(([, cards, isLoop]) => range.hasFamilies && !isLoop && cards >= this.#walkFrom)
      .sort((one, other) => other[1] - one[1])
      .flatMap(([offset, cards]) => this.#engine.longerRelative(range, offset, cards, toBeat) ?? []);
    const walking = now() - began;
    this.#walkFrom *= 1 + STEP * Math.min((walking / seconds || 0) / WALKING_SHARE - 1, MOST_STEPS);
    const finds = games.filter(([, cards, isLoop]) => isLoop || cards >= threshold);
    return { from, to, finds, relatives, seconds: seconds + walking };
  }
}

// The graphics card as the page sees it: whether there is one, whether it is wanted, and feeding its thread.

import { keep, recall } from "./kept.js";
import { gameOf } from "./slices.js";
import { Speedometer } from "./speedometer.js";

/** @import { CardRequest } from "./gpu-worker.js" */
/** @import { HeldUnit } from "./held-unit.js" */
/** @import { SearchedSlice, SeedRange, Slice, WorkSource } from "./types.js" */

/**
 * @typedef {"looking" | "absent" | "software" | "unwanted" | "ready" | "starting" | "working" | "unfit"} CardPhase
 * @typedef {{ name: CardPhase } | { name: "failed", reason: string }} CardStatus
 */

const IN_FLIGHT = 2; // slices, so that the card has one while the answer to the last is on its way
const SLICE_SECONDS = 0.2; // Firefox looks for finished work only ten times a second
const FIRST_SLICE = 2 ** 12;
const LARGEST_SLICE = 2 ** 31;
const GROWTH = 4;
const HUNG_SECONDS = 60; // compiling the shader may take many

/** The card's thread, from its self-test until it is stopped or fails. */
class CardThread {
  hasPassedSelfTest = false;
  speedometer = new Speedometer();
  /** The size of the next slice of each game; 0 until the shader is ready for it. @type {Map<string, number>} */
  #sizes = new Map();
  /** The games that the shader does not play. @type {Set<string>} */
  #unfit = new Set();
  /** @type {Map<Slice, HeldUnit>} */
  #inFlight = new Map();
  /** @type {Map<number, (value: any) => void>} */
  #awaited = new Map();
  #asked = 0;
  #watchdog = 0;
  #worker = new Worker(new URL("gpu-worker.js", import.meta.url), { type: "module" });
  #source;
  #onFailure;

  /**
   * @param {WebAssembly.Module} module
   * @param {WorkSource} source
   * @param {(reason: string) => void} onFailure
   */
  constructor(module, source, onFailure) {
    this.#source = source;
    this.#onFailure = onFailure;
    this.#worker.onerror = () => onFailure("its thread could not be started");
    this.#worker.onmessage = ({ data }) => this.#take(data);
    this.#ask({ module }, () => {
      this.hasPassedSelfTest = true;
    });
  }

  /** Whether it stands idle because it does not play the game in hand. */
  get isLeftOut() {
    return !this.#inFlight.size && Boolean(this.#source.nextUnit((range) => this.#unfit.has(gameOf(range))));
  }

  wake() {
    while (this.hasPassedSelfTest && this.#inFlight.size < IN_FLIGHT) {
      const unit = this.#source.nextUnit((range) => this.#sizes.get(gameOf(range)) !== 0);
      if (!unit) return;
      const size = this.#sizes.get(gameOf(unit.range));
      if (size) this.#feed(unit, size);
      else this.#prepare(unit.range);
    }
  }

  /** The slices under way go back to their units. */
  end() {
    clearTimeout(this.#watchdog);
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
    for (const [slice, unit] of this.#inFlight) unit.giveBack(slice);
  }

  /** @param {SeedRange} range */
  #prepare(range) {
    this.#sizes.set(gameOf(range), 0);
    this.#ask({ range }, (fits) =>
      fits ? this.#sizes.set(gameOf(range), FIRST_SLICE) : this.#unfit.add(gameOf(range)),
    );
  }

  /**
   * @param {HeldUnit} unit
   * @param {number} size
   */
  #feed(unit, size) {
    const slice = unit.takeSlice(size);
    this.#inFlight.set(slice, unit);
    this.#ask({ slice, inFlight: IN_FLIGHT }, (/** @type {SearchedSlice} */ searched) => {
      const deals = slice.to - slice.from;
      const fitting = Math.min(GROWTH * size, (deals * SLICE_SECONDS) / searched.seconds, LARGEST_SLICE);
      // A unit's last slice may be too small to time.
      if (deals === size) this.#sizes.set(gameOf(unit.range), Math.max(FIRST_SLICE, Math.ceil(fitting)));
      this.#inFlight.delete(slice);
      this.speedometer.add(deals);
      this.#source.searched(unit, searched);
    });
  }

  /**
   * @param {CardRequest} request
   * @param {(value: any) => void} onAnswer
   */
  #ask(request, onAnswer) {
    this.#awaited.set(++this.#asked, onAnswer);
    this.#worker.postMessage({ id: this.#asked, request });
    this.#watch();
  }

  /** @param {{ id: number, value: unknown } | { error: string }} answer */
  #take(answer) {
    if ("error" in answer) return this.#onFailure(answer.error);
    this.#awaited.get(answer.id)?.(answer.value);
    this.#awaited.delete(answer.id);
    this.#watch();
    this.#source.devicesMoved();
  }

  #watch() {
    clearTimeout(this.#watchdog);
    if (this.#awaited.size) this.#watchdog = setTimeout(() => this.#onFailure("it hung"), HUNG_SECONDS * 1000);
  }
}

export class GraphicsCard {
  /** Undefined while it is looked for, and null if there is none. @type {{ isSoftware: boolean } | null | undefined} */
  #adapter;
  /** The search that is running. @type {{ module: WebAssembly.Module, source: WorkSource } | null} */
  #search = null;
  /** @type {CardThread | null} */
  #thread = null;
  #failure = "";
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#look();
  }

  /** @returns {CardStatus} */
  get status() {
    if (!this.#adapter) return { name: this.#adapter === null ? "absent" : "looking" };
    if (this.#failure) return { name: "failed", reason: this.#failure };
    if (!this.isWanted) return { name: this.#adapter.isSoftware ? "software" : "unwanted" };
    if (!this.#thread) return { name: "ready" };
    if (!this.#thread.hasPassedSelfTest) return { name: "starting" };
    return { name: this.#thread.isLeftOut ? "unfit" : "working" };
  }

  get speed() {
    return this.#thread?.speedometer.speed ?? 0;
  }

  /** Until the visitor chooses, a real card is wanted. One in software would only slow the processor down. */
  get isWanted() {
    return Boolean(this.#adapter && !this.#failure && (recall("card") ?? !this.#adapter.isSoftware));
  }

  set isWanted(wanted) {
    keep("card", wanted);
    this.#failure = "";
    this.#follow();
  }

  /**
   * Take part in a search, whenever it is wanted. One that failed in the last search gets another try.
   * @param {WebAssembly.Module} module
   * @param {WorkSource} source
   */
  join(module, source) {
    this.#search = { module, source };
    this.#failure = "";
    this.#follow();
  }

  leave() {
    this.#search = null;
    this.#follow();
  }

  wake() {
    this.#thread?.wake();
  }

  async #look() {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }).catch(() => null);
    this.#adapter = adapter ? { isSoftware: Boolean(adapter.info?.isFallbackAdapter) } : null;
    if (adapter) this.#follow();
    else this.#onChange();
  }

  /** Start or end the thread, so that there is one just while the card is wanted for a search. */
  #follow() {
    const search = this.#search;
    if (search && this.isWanted) {
      this.#thread ??= new CardThread(search.module, search.source, (reason) => {
        this.#failure = reason;
        this.#follow();
      });
    } else if (this.#thread) {
      this.#thread.end();
      this.#thread = null;
      search?.source.devicesMoved(); // so that the processor takes up its slices
    }
    this.#onChange();
  }
}

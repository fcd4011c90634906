// Searching on a graphics card: the shader sieves, and WebAssembly counts what passes and checks a sample.

import { GpuSieve } from "./gpu-sieve.js";

/** @import { Engine } from "./engine.js" */
/** @import { Find, SeedRange } from "./types.js" */

const LAUNCHES = 12; // to a slice, so that each takes about a frame's time, and the page is drawn between them
const LEAST_LAUNCH = 2 ** 18; // fewer seeds would leave most of a card idle
const SAMPLE = 2 ** 12; // seeds of each slice that the processor searches too
const SAMPLE_THRESHOLD = 1 / 3; // of the slice's, at which so few seeds would hold no find to miss

export class GpuSearch {
  /** By deck. @type {Map<string, Promise<GpuSieve>>} */
  #sieves = new Map();
  #engine;
  #device;
  #shader;

  /**
   * @param {Engine} engine
   * @param {(reason: string) => void} onLoss
   */
  static async open(engine, onLoss) {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) throw new Error("this browser does not let a thread use it");
    const shader = await fetch(new URL("sieve.wgsl", import.meta.url), { cache: "no-cache" });
    if (!shader.ok) throw new Error("its program could not be fetched");
    const device = await adapter.requestDevice();
    device.lost.then(() => onLoss("the browser lost it"));
    device.onuncapturederror = ({ error }) => onLoss(error.message.split("\n")[0]);
    return new GpuSearch(engine, device, device.createShaderModule({ code: await shader.text() }));
  }

  /**
   * @param {Engine} engine
   * @param {GPUDevice} device
   * @param {GPUShaderModule} shader
   */
  constructor(engine, device, shader) {
    this.#engine = engine;
    this.#device = device;
    this.#shader = shader;
  }

  /** Compile the shader for a range's game, and return whether it plays that game. @param {SeedRange} range */
  async prepare(range) {
    if (!this.#engine.fitsGpu(range)) return false;
    await this.#sieveFor(range);
    return true;
  }

  /** @param {SeedRange & { count: number, finds: Find[] }} known */
  async selfTest(known) {
    const isRight = String(await this.search(known, 0, known.count)) === String(known.finds);
    if (!isRight) throw new Error("it gave a wrong answer in its self-test");
  }

  /**
   * Just what `Engine.search` gives.
   * @param {SeedRange} range
   * @param {number} from
   * @param {number} to
   * @returns {Promise<Find[]>}
   */
  async search(range, from, to) {
    const size = Math.max(LEAST_LAUNCH, Math.ceil((to - from) / LAUNCHES));
    const launches = [];
    for (let at = from; at < to; at += size) launches.push(this.#launch(range, at, Math.min(at + size, to)));
    return (await Promise.all(launches)).flat();
  }

  /**
   * Throw unless the card and the processor agree about some of these seeds.
   * @param {SeedRange} range
   * @param {number} from
   * @param {number} to
   */
  async checkSample(range, from, to) {
    const first = from + Math.floor(Math.random() * Math.max(0, to - from - SAMPLE));
    const last = Math.min(first + SAMPLE, to);
    const lower = { ...range, threshold: Math.ceil(range.threshold * SAMPLE_THRESHOLD) };
    const sample = this.#engine.gpuLaunch(lower, first, last).leastCards ? lower : range;
    const found = await this.#launch(sample, first, last);
    if (String(found) !== String(this.#engine.search(sample, first, last))) throw new Error("it missed a game");
  }

  /** @param {SeedRange} range */
  #sieveFor({ deck }) {
    const sieve = this.#sieves.get(String(deck)) ?? GpuSieve.compile(this.#device, this.#shader, deck);
    this.#sieves.set(String(deck), sieve);
    return sieve;
  }

  /**
   * One launch, or more if the seeds are of two blocks or too many of them pass.
   * @param {SeedRange} range
   * @param {number} from
   * @param {number} to
   * @returns {Promise<Find[]>}
   */
  async #launch(range, from, to) {
    const launch = this.#engine.gpuLaunch(range, from, to);
    if (!launch.leastCards) return /** @type {Find[]} */ (this.#engine.search(range, from, to)); // every game would pass
    const isOfOneBlock = launch.count === to - from;
    const offsets = isOfOneBlock && (await (await this.#sieveFor(range)).sift(launch));
    if (offsets) return /** @type {Find[]} */ (this.#engine.count(range, from, offsets));
    const middle = from + (isOfOneBlock ? Math.ceil(launch.count / 2) : launch.count);
    return (await Promise.all([this.#launch(range, from, middle), this.#launch(range, middle, to)])).flat();
  }
}

// The graphics card's thread. It answers each request with the request's `id`, as several may be under way.

import { Engine, factsOf } from "./engine.js";
import { GpuSearch } from "./gpu-search.js";
import { now, Walker } from "./slices.js";

/** @import { SeedRange, Slice } from "./types.js" */
/** @typedef {{ module: WebAssembly.Module } | { range: SeedRange } | { slice: Slice, inFlight: number }} CardRequest */

/** @type {GpuSearch} */
let gpu;
/** @type {Walker} */
let walker;

/** @param {string} error */
const giveUp = (error) => postMessage({ error });

/** @param {WebAssembly.Module} module */
async function open(module) {
  const engine = new Engine(module);
  if (!engine.passesSelfTest()) throw new Error("the engine that checks it gave a wrong answer");
  walker = new Walker(engine);
  gpu = await GpuSearch.open(engine, giveUp);
  await gpu.selfTest(factsOf(module).self_test[0]); // the standard deck's: each other takes a compile, and gets its samples
}

/** @param {{ slice: Slice, inFlight: number }} request */
async function search({ slice, inFlight }) {
  const { from, to } = slice;
  const range = { ...slice.range, threshold: walker.thresholdFor(slice) };
  const began = now();
  const [games] = await Promise.all([gpu.search(range, from, to), gpu.checkSample(range, from, to)]);
  return walker.finish(slice, games, (now() - began) / inFlight); // it also waited for the others
}

/** @param {CardRequest} request */
function answer(request) {
  if ("module" in request) return open(request.module);
  return "range" in request ? gpu.prepare(request.range) : search(request);
}

self.onmessage = ({ data: { id, request } }) =>
  answer(request).then(
    (value) => postMessage({ id, value }),
    (error) => giveUp(error.name === "AbortError" ? "the browser lost it" : error.message),
  );

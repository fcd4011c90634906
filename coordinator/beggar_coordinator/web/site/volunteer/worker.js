// One searching thread. Its first message is the compiled module, and each later one is a slice of a unit.

import { Engine } from "./engine.js";
import { now, Walker } from "./slices.js";

let engine, walker;

function search(slice) {
  const began = now(), games = engine.search({ ...slice.range, threshold: walker.thresholdFor(slice) }, slice.from, slice.to);
  return walker.finish(slice, games, now() - began);
}

function start(module) {
  engine = new Engine(module);
  walker = new Walker(engine);
  if (!engine.passesSelfTest()) throw new Error("it gave a wrong answer in its self-test");
  return {};
}

onmessage = ({ data }) => {
  try {
    postMessage(engine ? search(data) : start(data));
  } catch (error) {
    postMessage({ error: error.message });
  }
};

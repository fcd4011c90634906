// What outlives the tab. `localStorage` writes at once, so nothing is left undone when a tab closes.

const PREFIX = "beggar.";

export const recall = (name) => JSON.parse(localStorage.getItem(PREFIX + name));
export const keep = (name, value) => localStorage.setItem(PREFIX + name, JSON.stringify(value));
export const forget = (name) => localStorage.removeItem(PREFIX + name);

// The rest of each name that begins so.
export const keptNames = (start) =>
  Object.keys(localStorage).filter((name) => name.startsWith(PREFIX + start)).map((name) => name.slice((PREFIX + start).length));

export const onKeptElsewhere = (name, listener) =>
  addEventListener("storage", ({ key, oldValue, newValue }) => key === PREFIX + name && oldValue && newValue && listener());

// One volunteer's signed results for one coordinator, by unit. Each stays until its receipt comes.
export class Outbox {
  #prefix;

  constructor(coordinator, volunteer) {
    this.#prefix = `result.${coordinator}.${volunteer}.`;
  }

  get units() {
    return keptNames(this.#prefix);
  }

  frame(unit) {
    return localStorage.getItem(PREFIX + this.#prefix + unit);
  }

  put(unit, frame) {
    localStorage.setItem(PREFIX + this.#prefix + unit, frame);
  }

  remove(unit) {
    forget(this.#prefix + unit);
  }
}

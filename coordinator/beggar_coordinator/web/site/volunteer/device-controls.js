// The part of the panel that chooses the devices, and shows the speed of each.

import { el } from "../dom.js";
import { short } from "../format.js";
import { show } from "./showing.js";
import { CORES } from "./tab.js";

/** @import { CardStatus } from "./graphics-card.js" */
/** @import { Tab } from "./tab.js" */

/** @type {Partial<Record<CardStatus["name"], string>>} */
const CARD_WORDS = {
  absent: "This browser offers no graphics card, so the processor searches alone.",
  software: "This browser only imitates a graphics card, so the processor searches alone.",
  starting: "Testing the graphics card…",
  unfit: "The graphics card does not play this campaign's game, so the processor searches alone.",
};

/** @param {number} speed */
const speedText = (speed) => (speed ? `${short(Math.round(speed))} deals a second` : "");

/** @param {CardStatus} status */
const cardText = (status) =>
  status.name === "failed"
    ? `The graphics card was dropped, as ${status.reason}. Nothing is lost, and the processor searches alone.`
    : CARD_WORDS[status.name];

export class DeviceControls {
  #threads = el(
    "select",
    {},
    Array.from({ length: CORES }, (_, below) => el("option", {}, below + 1)),
  );
  #usesCard = el("input", { type: "checkbox" });
  #processorSpeed = el("span", { id: "processor-speed" });
  #cardSpeed = el("span", { id: "card-speed" });
  #cardNote = el("span", { "aria-live": "polite" });
  #tab;
  node = el(
    "div",
    { class: "devices" },
    el("div", {}, el("label", {}, "Threads on the processor", this.#threads), this.#processorSpeed),
    el("div", {}, el("label", {}, this.#usesCard, "Use the graphics card"), this.#cardSpeed, this.#cardNote),
  );

  /** @param {Tab} tab */
  constructor(tab) {
    this.#tab = tab;
    this.#threads.onchange = () => {
      tab.threads = Number(this.#threads.value);
    };
    this.#usesCard.onchange = () => {
      tab.card.isWanted = this.#usesCard.checked;
    };
  }

  show() {
    const { card, speeds, threads } = this.#tab;
    if (document.activeElement !== this.#threads) this.#threads.value = String(threads);
    this.#usesCard.checked = card.isWanted;
    this.#usesCard.disabled = ["looking", "absent"].includes(card.status.name);
    show(this.#processorSpeed, speedText(speeds.processor));
    show(this.#cardSpeed, speedText(speeds.card));
    show(this.#cardNote, cardText(card.status));
  }
}

// The panel's words on a challenge, and on badges that have not been announced yet.

import { el, link, userText } from "../dom.js";
import { short, whole } from "../format.js";
import { countdown } from "../parts/countdown.js";
import { keep, recall } from "./kept.js";
import { button, show } from "./showing.js";

/** @import { Courier } from "./courier.js" */
/** @import { Standing } from "./types.js" */

/** @param {NonNullable<Standing["challenge"]>} challenge */
const challengeLine = ({ id, title, rank, credit }) => [
  "Challenge: ",
  link({ view: "challenge", id }, userText(title)),
  rank > 0 && `. Your rank is ${whole(rank)}, with ${short(credit)} credit`,
  ".",
];

export class Rewards {
  #challenge = el("p");
  #clock = el("div");
  /** The id of the challenge that the clock is for. @type {number | undefined} */
  #timed;
  #badges = el("div", { "aria-live": "polite" });
  node = el("div", {}, el("div", { class: "challenge-line row" }, this.#challenge, this.#clock), this.#badges);
  /** The badges being announced, until they are dismissed, by volunteer. @type {Map<string, string[]>} */
  #announced = new Map();

  /** @param {Courier} courier */
  show(courier) {
    const challenge = courier.standing?.challenge;
    show(this.#challenge, challenge && challengeLine(challenge));
    if (challenge && challenge.id !== this.#timed) this.#clock.replaceChildren(countdown(challenge));
    this.#timed = challenge?.id;
    if (!document.hidden) this.#takeNewBadges(courier); // or one could be announced to nobody
    show(this.#badges, this.#announcement(courier));
  }

  /** @param {Courier} courier */
  #takeNewBadges({ key, standing }) {
    /** @type {string[]} */
    const known = recall(`badges.${key.id}`) ?? [];
    const fresh = standing?.badges?.filter((name) => !known.includes(name)) ?? [];
    if (!fresh.length) return;
    keep(`badges.${key.id}`, [...known, ...fresh]);
    this.#announced.set(key.id, [...(this.#announced.get(key.id) ?? []), ...fresh]);
  }

  /** @param {Courier} courier */
  #announcement(courier) {
    const { id } = courier.key;
    const names = this.#announced.get(id);
    if (!names) return null;
    const dismiss = () => {
      this.#announced.delete(id);
      this.#badges.replaceChildren();
    };
    const words = [el("strong", {}, names.length > 1 ? "New badges: " : "A new badge: "), names.join("; "), ". "];
    return el(
      "div",
      { class: "notice row new-badge" },
      el("p", {}, words, link({ view: "volunteer", id }, "See your badges")),
      button("Close", dismiss),
    );
  }
}

// What the panel offers unasked: a copy of the key, a team that a link named, and a key that another page handed over.

import { el, userText } from "../dom.js";
import { publicName } from "../format.js";
import { profile } from "./identity.js";
import { asName, saveKey } from "./key-file.js";
import { hasCopy, makeCurrent } from "./keyring.js";
import { button, show } from "./showing.js";

/** @import { Child } from "../dom.js" */
/** @import { Courier } from "./courier.js" */
/** @import { Tab } from "./tab.js" */
/** @import { Key, ProjectAddress } from "./types.js" */

/**
 * @param {Child} words
 * @param {...Child} buttons
 */
const offer = (words, ...buttons) => el("div", { class: "notice row" }, el("p", {}, words), buttons);

export class Offers {
  #key = el("div");
  #team = el("div");
  #copy = el("div");
  node = el("div", { "aria-live": "polite" }, this.#key, this.#team, this.#copy);
  /** With `own`, the key that this browser had already. @type {{ key: Key, own: Key | null, host: string } | null} */
  #handed = null;
  #hasAskedToLast = false;
  #invitation;
  #tab;
  #onChange;

  /**
   * @param {Tab} tab
   * @param {string | null} team the one that the page's address names
   * @param {() => void} onChange
   */
  constructor(tab, team, onChange) {
    this.#tab = tab;
    this.#invitation = asName(team);
    this.#onChange = onChange;
  }

  /**
   * @param {ProjectAddress} project
   * @param {Window} sender
   */
  async awaitKey(project, sender) {
    const { receiveKey } = await import("./handover.js");
    const handed = await receiveKey(project, sender);
    if (handed.key.id !== handed.own?.id) this.#handed = handed;
    this.#onChange();
  }

  /** @param {string} team */
  invite(team) {
    this.#invitation = asName(team);
    this.#onChange();
  }

  /** The visitor has read that their press of the button takes the handed key, if they have no other. */
  async beforeStart() {
    if (this.#handed && !this.#handed.own) {
      await makeCurrent(this.#handed.key);
      this.#handed = null;
    }
  }

  show() {
    const { courier } = this.#tab;
    show(this.#key, this.#keyOffer());
    show(this.#team, courier && this.#teamOffer(courier));
    show(this.#copy, courier && this.#copyOffer(courier));
  }

  #keyOffer() {
    if (!this.#handed) return null;
    const { key, own, host } = this.#handed;
    const close = () => {
      this.#handed = null;
      this.#onChange();
    };
    const take = () => this.#tab.becomeOwnerOf(key).then(close);
    const whose = [`${host} has handed over the key of `, userText(publicName(profile(key.id).name, key.id)), ". "];
    const effect = own ? "This browser has another key already, and keeps both." : "Searching here will earn for it.";
    return offer([whose, effect], button("Use that key", take), button(own ? "Keep to mine" : "It is not mine", close));
  }

  /** @param {Courier} courier */
  #teamOffer(courier) {
    const { team } = profile(courier.key.id);
    if (!this.#invitation || team === this.#invitation) return null;
    /** @param {boolean} joins */
    const answer = (joins) => {
      if (joins && this.#tab.courier) this.#tab.rename(this.#tab.courier, { team: this.#invitation });
      this.#invitation = "";
      this.#onChange();
    };
    const words = [
      "You are invited to the team ",
      el("strong", {}, userText(this.#invitation)),
      team && [", in place of ", userText(team)],
      ".",
    ];
    return offer(
      words,
      button("Join the team", () => answer(true)),
      button("No, thanks", () => answer(false)),
    );
  }

  /** @param {Courier} courier */
  #copyOffer({ key, standing }) {
    if (!standing || standing.credit === "0") return null;
    if (!this.#hasAskedToLast) navigator.storage?.persist?.().catch(() => {}); // Firefox asks the visitor, so not sooner
    this.#hasAskedToLast = true;
    if (hasCopy(key)) return null;
    const save = () => {
      if (this.#tab.courier) saveKey(this.#tab.courier.key);
      this.#onChange();
    };
    return offer(
      "Your credit belongs to a key that only this browser holds, and browsers clear what sites store.",
      button("Keep a copy", save),
    );
  }
}

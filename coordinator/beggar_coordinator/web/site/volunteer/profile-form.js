// The part of the panel where a visitor gives a name and a team, and moves their key.

import { el } from "../dom.js";
import { profile } from "./identity.js";
import { asName, openKeyFile, saveKey } from "./key-file.js";
import { show } from "./showing.js";
import { showSpareKeys } from "./spare-keys.js";
import { MAX_NAME } from "./wire.js";

// Whether the project has the name and team that the visitor saved.
function deliveryText({ key, trouble, refusal }, hasSaved) {
  if (!profile(key.id).changed.length) return hasSaved && "Saved.";
  if (refusal) return "Not saved: the project did not take it.";
  return trouble ? "The project does not have this yet. It is kept here, and will be sent when the project can be reached." : "Saving…";
}

export class ProfileForm {
  node;
  #tab; #courier; #shown = {}; #hasSaved = false;
  #inputs = { name: el("input", { maxlength: MAX_NAME, autocomplete: "off" }), team: el("input", { maxlength: MAX_NAME, autocomplete: "off" }) };
  #delivery = el("p", { class: "soft", "aria-live": "polite" });
  #note = el("p", { class: "soft", "aria-live": "polite" });
  #spares = el("div", { class: "soft" });

  constructor(tab) {
    this.#tab = tab;
    const chooser = el("input", { type: "file", hidden: true, change: () => this.#useKeyFile(chooser) });
    this.node = el("details", {},
      el("summary", {}, "Your name, team and key"),
      el("form", { class: "row", submit: (event) => this.#rename(event) },
        el("label", {}, "Public name", this.#inputs.name), el("label", {}, "Public team", this.#inputs.team), el("button", {}, "Save")),
      this.#delivery,
      el("p", { class: "soft" }, "Your credit belongs to your key. Save it, to keep it or to use it with ", el("code", {}, "beggar identity import"), "."),
      el("div", { class: "row" },
        el("button", { type: "button", click: () => this.#saveKey() }, "Save my key"),
        el("button", { type: "button", click: () => chooser.click() }, "Use a key file"), chooser),
      this.#note, this.#spares);
  }

  // What the visitor is typing is left alone, unless it was meant for another volunteer.
  show() {
    const { courier } = this.#tab, own = profile(courier.key.id), isAnother = courier.key.id !== this.#courier?.key.id;
    this.#courier = courier;
    if (isAnother) this.#hasSaved = false;
    for (const [field, input] of Object.entries(this.#inputs)) {
      if (isAnother || input.value === this.#shown[field]) input.value = own[field];
      this.#shown[field] = own[field];
    }
    show(this.#delivery, deliveryText(courier, this.#hasSaved));
    showSpareKeys(this.#spares, this.#tab);
  }

  #say(text) {
    this.#note.textContent = text;
  }

  // Empty fields are sent even if they look unchanged, as the project may hold a name that it does not show.
  #rename(event) {
    event.preventDefault();
    const typed = Object.entries(this.#inputs).map(([field, input]) => [field, (input.value = asName(input.value))]);
    const erases = typed.every(([, text]) => !text);
    this.#hasSaved = true;
    this.#tab.rename(this.#courier, Object.fromEntries(typed.filter(([field, text]) => erases || text !== this.#shown[field])));
    this.show();
  }

  #saveKey() {
    this.#say(`Saved as ${saveKey(this.#courier.key)}. Keep it secret: whoever has it is you.`);
    this.#tab.onChange();
  }

  async #useKeyFile(chooser) {
    const [file] = chooser.files, old = this.#courier.key;
    if (!file) return;
    const key = await openKeyFile(file);
    chooser.value = ""; // or choosing the same file again would be no change
    if (!key) return this.#say(`${file.name} is not a key from “Save my key” or “beggar identity export”.`);
    if (key.id === old.id) return this.#say("This browser has that key already.");
    const kept = saveKey(old);
    await this.#tab.becomeOwnerOf(key);
    this.#say(`This browser now earns for volunteer ${key.id}. The key that it had is saved as ${kept}.`);
  }
}

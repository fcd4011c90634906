// The panel that shows a search in this browser, and the visitor's ways to steer it.

import { el, link } from "../dom.js";
import { counted, short, whole } from "../format.js";
import { coordinatorUrl } from "../parts/address.js";
import { statementOffer } from "../parts/statement.js";
import { DeviceControls } from "./device-controls.js";
import { Offers } from "./offers.js";
import { ProfileForm } from "./profile-form.js";
import { Rewards } from "./rewards.js";
import { loadStyles, show } from "./showing.js";
import { inWords, isAlarming, isOn } from "./state.js";
import { Tab } from "./tab.js";

const SHOW_SECONDS = 0.5;

function figuresOf(speed, { standing, key }) {
  const hasCredit = standing && standing.credit !== "0", longest = standing?.longest;
  return {
    "Deals a second": speed ? short(Math.round(speed)) : "–",
    "Credit": hasCredit ? link({ view: "volunteer", id: key.id }, whole(standing.credit)) : "–",
    "Your rank": hasCredit ? `${whole(standing.rank)} of ${whole(standing.volunteers)}` : "–",
    "Your longest game": longest ? link({ view: "game", deal: longest.deal, rules: longest.rules }, `${whole(longest.cards)} cards`) : "–",
  };
}

const resultsText = ({ unsent, trouble, refusal, lossReason }) => [
  unsent.size > 0 && Boolean(trouble || refusal) && `This browser keeps ${counted(unsent.size, "unsent result")}, even if you close the tab. `,
  lossReason && `A result earned nothing: ${lossReason}.`,
];

export class Panel {
  #place; #tab; #profile; #devices; #offers; #onChange; #known; #button; #timer; #gist; #isStyled = false;
  #status = el("p", { role: "status" });
  #alert = el("p", { role: "alert" });
  #results = el("p", { class: "soft", "aria-live": "polite" });
  #record = el("div", { "aria-live": "polite" });
  #rewards = new Rewards();
  #figures = Object.fromEntries(Object.keys(figuresOf(0, {})).map((name) => [name, el("dd")]));

  // `team` is one to offer. `onChange` takes whether the visitor wants to be searching.
  constructor(project, place, button, team, onChange) {
    [this.#place, this.#button, this.#onChange] = [place, button, onChange];
    this.#tab = new Tab(project, coordinatorUrl(project), () => this.#heed());
    [this.#profile, this.#devices] = [new ProfileForm(this.#tab), new DeviceControls(this.#tab)];
    this.#offers = new Offers(this.#tab, team, () => this.#show());
    this.#known = el("div", { class: "volunteer", hidden: true },
      el("div", { class: "row" }, this.#status, button), this.#results,
      el("dl", { class: "figures" }, Object.entries(this.#figures).map(([name, value]) => el("div", {}, el("dt", {}, name), value))),
      this.#devices.node, this.#rewards.node, this.#record, this.#profile.node);
    place.replaceChildren(this.#alert, this.#known, this.#offers.node);
    loadStyles().then(() => {
      this.#isStyled = true;
      this.#show();
    });
  }

  start(hash) {
    return this.#tab.start(hash, () => this.#offers.beforeStart());
  }

  stop() {
    return this.#tab.stop();
  }

  visit(hash) {
    this.#profile.node.open = true;
    return this.#tab.visit(hash);
  }

  invite(team) {
    this.#offers.invite(team);
  }

  awaitKey(project, sender) {
    return this.#offers.awaitKey(project, sender).catch(() => {}); // the sender then keeps its key, and says so
  }

  // Figures are shown twice a second, so that they can be read. All else is shown at once.
  #heed() {
    const { state, courier, card } = this.#tab, standing = courier?.standing;
    const gist = JSON.stringify([state, card.status, courier?.key.id, Number(standing?.credit) > 0]);
    if (gist === this.#gist) return this.#showSoon();
    this.#gist = gist;
    this.#show();
  }

  #showSoon() {
    this.#timer ??= setTimeout(() => this.#show(), SHOW_SECONDS * 1000);
  }

  #show() {
    const { state, courier, speeds } = this.#tab, isAlarm = isAlarming(state), before = [this.#known.hidden, this.#alert.textContent];
    clearTimeout(this.#timer);
    this.#timer = null;
    if (!this.#isStyled) return;
    this.#onChange(isOn(state));
    this.#place.dataset.state = state.name;
    show(this.#alert, isAlarm && [inWords(state), state.name === "unable" && [" ", link({ view: "join" }, "Join by installing Beggar instead.")]]);
    this.#offers.show();
    this.#known.hidden = !courier;
    this.#place.hidden = !(courier || isAlarm || this.#offers.node.textContent);
    if (courier) {
      show(this.#status, inWords(isAlarm ? { name: "idle" } : state));
      show(this.#results, resultsText(courier));
      for (const [name, value] of Object.entries(figuresOf(speeds.processor + speeds.card, courier))) show(this.#figures[name], value);
      show(this.#record, courier.standing?.statements.slice(0, 1).map(statementOffer));
      this.#rewards.show(courier);
      this.#devices.show();
      this.#profile.show();
    }
    const hasOpened = before[0] && !this.#known.hidden;
    if (hasOpened) this.#button.focus({ preventScroll: true }); // the one that was pressed may have given way to this one
    if (hasOpened || (isAlarm && !before[1])) this.#place.scrollIntoView({ block: "nearest" });
    if (isOn(state)) this.#showSoon(); // so that the speed falls to nothing if a device does
  }
}

// Sending in a deal that was found elsewhere.

import * as data from "../data.js";
import { el } from "../dom.js";
import { counted, isPublished, setupText } from "../format.js";
import { savePlace } from "../navigation.js";
import { unreachable } from "../parts/address.js";
import { credit, dealLink } from "../parts/listings.js";
import { statementOffer } from "../parts/statement.js";
import { select, time } from "../parts/widgets.js";

function placing(project, game) {
  const { listing } = game, isLoop = game.status === "loop";
  if (!listing) return el("p", {}, isLoop ? "The list of loops is full." : "That is too short for the list.", game.published && ` ${isPublished(game) ? "Its family was" : "It runs into a game"} published by ${game.published}.`);
  const relative = isLoop || listing.cards === game.cards ? "Another deal of its family" : `A longer game of its family, with ${counted(listing.cards, "card")},`;
  const where = project.export ? "on the live scoreboard" : "on the list";
  return [
    listing.deal === game.deal
      ? el("p", {}, `It is ${where}.`)
      : [el("p", {}, `${relative} stands for it ${where}:`), el("p", {}, dealLink(listing))],
    el("p", {}, !listing.submitted && !isPublished(listing) && "Found by ", credit(listing)),
    project.export && el("p", { class: "soft" }, "This site is a snapshot of ", time(project.export.created), ", so nothing newer shows here until the next one. ",
      el("a", { href: `${project.url}/?view=${isLoop ? "loops" : "games"}` }, "See the live scoreboard"), "."),
  ];
}

const answer = (project, game) => el("div", { class: "card-box" },
  el("h2", {}, game.status === "loop" ? "It never ends" : `${counted(game.cards, "card")} in ${counted(game.tricks, "trick")}`),
  el("p", {}, dealLink(game)), placing(project, game), game.statement && statementOffer(game.statement));

const failure = ({ isRefusal, message }) =>
  el("p", { role: "alert", class: "notice" },
    isRefusal ? `Not accepted. ${message}` : `${message} There is no verdict on your deal, and it is safe to send it again.`);

function form(project, result) {
  let latest = 0;
  // As part of the draft, the answer and its statement outlast a reload.
  const kept = el("input", { type: "hidden", name: "answer", restored: () => kept.value && result.replaceChildren(answer(project, JSON.parse(kept.value))) });
  async function send(event) {
    event.preventDefault();
    const { deal, name, rules } = Object.fromEntries(new FormData(event.target)), turn = ++latest;
    result.replaceChildren(el("p", {}, "Replaying…"));
    const { game, error } = await data.submit(project, { deal, name, rules: rules || null }).then((game) => ({ game }), (error) => ({ error }));
    if (turn !== latest) return; // a newer deal has been sent
    kept.value = game ? JSON.stringify(game) : "";
    savePlace();
    result.replaceChildren(game ? answer(project, game) : failure(error));
    result.scrollIntoView({ block: "nearest" });
  }
  function sendOnEnter(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  }
  const deal = el("textarea", {
    name: "deal", rows: 2, required: true, maxlength: 1000, placeholder: project.records[0].deal, keydown: sendOnEnter,
    spellcheck: "false", autocomplete: "off", autocorrect: "off", autocapitalize: "characters",
  });
  return el("form", { class: "card-box submission", submit: send, "data-draft": true }, kept,
    el("label", { class: "wide" }, "Deal", deal),
    el("label", {}, "Your name (optional, public)", el("input", { name: "name", maxlength: 40 })),
    el("label", {}, "Rules", select({ name: "rules" }, [["", "By the number of hands"], "classic", "knockout"])),
    el("button", { class: "primary" }, "Submit"));
}

export function submitView(project) {
  const open = project.campaigns.filter(({ kind, state }) => kind !== "loops" && state !== "retired");
  const result = el("div", { role: "status" }), setups = [...new Set(open.map(setupText))];
  if (!setups.length) return [el("h1", {}, "Submit a deal"), el("p", { class: "intro" }, "No campaign takes submitted deals at present.")];
  return [
    el("h1", {}, "Submit a deal"),
    el("p", { class: "intro" }, "Found a long game elsewhere? It is replayed, and listed as submitted if nobody has its family yet. It earns no credit. ",
      `It must be an even deal of: ${setups.join("; ")}.`),
    unreachable(project) ?? form(project, result), result,
  ];
}

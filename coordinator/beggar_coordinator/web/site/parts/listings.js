// How a listed game is shown, and who is credited with it.

import { el, link, queryString, userText } from "../dom.js";
import { counted, isPublished, publicName, setupText, whole } from "../format.js";
import { badge, table, time } from "./widgets.js";

// The deal comes last, so that a link which is cut short cannot lose its rules and still look whole.
export const gameQuery = ({ deal, rules = "classic" }) => ({ view: "game", rules, deal });

export const dealLink = (game) =>
  el("a", { class: "deal", href: queryString(gameQuery(game)) }, game.deal.split(/(?<=\/)/).map((hand) => el("span", {}, hand)));

export const volunteerLink = (name, id) => link({ view: "volunteer", id }, userText(publicName(name, id)));
export const teamLink = (name) => link({ view: "team", name }, userText(name));
export const recordName = (project) => (project.world_records?.length ? "published record" : "world record");
export const isStandard = ({ rules, deck }) => rules === "classic" && deck === "standard";

// A published family belongs to its publisher, whoever brought it here.
export function credit(game) {
  const sender = [badge("submitted"), " by ", game.name ? [userText(game.name), " (name unverified)"] : "someone unnamed"];
  const bringer = game.submitted ? sender : [isPublished(game) && "found again by ", volunteerLink(game.name, game.volunteer)];
  if (!isPublished(game)) return [el("span", { class: game.submitted && "soft" }, bringer), game.published && [" ", el("span", { class: "soft line" }, `runs into a game published by ${game.published}`)]];
  return [el("span", {}, game.published, " ", badge("published")), " ", el("span", { class: "soft line" }, bringer)];
}

// `offset` numbers the rows from there; null leaves them unnumbered.
export function gameTable(project, games, offset = null, when = time) {
  const isBest = (game) => !game.submitted && isStandard(game) && project.best?.deal === game.deal;
  const notes = (game) => [
    !isStandard(game) && setupText(game),
    game.status === "loop" && `a cycle of ${counted(game.cycle_tricks, "trick")}, ${counted(game.cycle_cards, "card")}`,
  ].filter(Boolean).join("; ");
  return table("games", [
    ...(offset === null ? [] : [["#", (_, index) => whole(offset + index + 1), "number place"]]),
    ["Cards", (game) => whole(game.cards), "number cards"],
    ["Tricks", (game) => whole(game.tricks), "number tricks"],
    ["Deal", (game) => [dealLink(game), el("div", { class: "soft" }, isBest(game) && [badge("project best", "gold"), " "], notes(game))], "deal-cell"],
    ["Found by", credit, "credit"],
    ["When", (game) => when(game.found), "when"],
  ], games, (game) => isBest(game) && "best");
}

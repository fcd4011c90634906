// One game, card by card.

import * as data from "../data.js";
import { el, link } from "../dom.js";
import { counted, isPublished } from "../format.js";
import { credit } from "../parts/listings.js";
import { player } from "../parts/player.js";
import { statementOffer } from "../parts/statement.js";
import { copyable, time, whenReady } from "../parts/widgets.js";
import { play } from "../rules.js";

const deckOf = (deal) => [...deal.replaceAll("/", "")].sort().join("");
const publishedGames = (project) => [...project.records, ...project.published_loops];

// What is left of a link that was cut short is still a deal, but never an even deal of a known deck.
function looksWhole(project, deal) {
  const sizes = deal.split("/").map((hand) => hand.length);
  // The published games stand for the named decks, and any other deck's name is its cards.
  const decks = [...publishedGames(project).map((game) => game.deal), ...project.campaigns.map((campaign) => campaign.deck)];
  return Math.max(...sizes) - Math.min(...sizes) <= 1 && decks.map(deckOf).includes(deckOf(deal));
}

const cutShort = (deal, rules) => [
  el("h1", {}, "This link may have been cut short"),
  el("p", { role: "alert" }, `Its hands hold ${deal.split("/").map((hand) => hand.length).join(" and ")} cards, which is no even deal of a deck that is played here.`),
  el("pre", {}, el("code", {}, deal)),
  el("p", { class: "row" }, link({ view: "games" }, "Look for the game in the list"), link({ view: "game", rules, deal, anyway: "yes" }, "Play it as it stands")),
];

async function provenance(project, game, deal, rules) {
  const record = rules === "classic" && publishedGames(project).find((each) => each.deal === deal);
  if (record) return el("p", {}, `Published by ${record.finder}.`);
  const { games: [listed] } = await data.list(project, "games", { deal, rules, status: game.winner ? "finished" : "loop" });
  return listed && el("p", {}, !listed.submitted && !isPublished(listed) && "Found by ", credit(listed), " ", time(listed.found));
}

export function gameView(project, { deal = "", rules = "classic", anyway }) {
  const game = play(deal, rules);
  if (!anyway && !looksWhole(project, deal)) return cutShort(deal, rules);
  const length = `${counted(game.cards, "card")} in ${counted(game.tricks, "trick")}`;
  const ending = game.winner ? `Seat ${game.winner} wins.` : `After ${length} it repeats its last ${counted(game.cycleCards, "card")} for ever, a cycle of ${counted(game.cycleTricks, "trick")}.`;
  const record = project.world_records?.find((each) => each.deal === deal && each.rules === rules);
  return [
    el("h1", {}, game.winner ? length : "A game that never ends"),
    el("p", { class: "intro" }, `${ending} The rules are ${rules}.`),
    player(game), el("h2", {}, "The deal"), copyable(deal), whenReady(provenance(project, game, deal, rules)),
    record && statementOffer(record.statement),
  ];
}

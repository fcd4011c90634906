// Other people's finds, for the project's own to be set against.

import { el, link } from "../dom.js";
import { counted, whole } from "../format.js";
import { play } from "../rules.js";
import { credit, gameQuery, isStandard } from "./listings.js";
import { table } from "./widgets.js";

/** @import { Project } from "../api.js" */

/**
 * A bar for each game that has held the record, with the project's best in its place among them.
 * @param {Project} project
 */
export function recordLadder({ records, best }) {
  const own = best && isStandard(best) ? [{ ...best, finder: ["Our best: ", credit(best)] }] : [];
  const games = [...records, ...own].sort((a, b) => b.cards - a.cards);
  const rungs = games.map((game) =>
    el(
      "li",
      { class: game === own[0] && "own" },
      el("span", { class: "finder" }, game.finder),
      el("div", { class: "bar", style: { "--share": game.cards / games[0].cards } }),
      link(gameQuery(game), el("strong", {}, whole(game.cards)), " cards"),
    ),
  );
  return el("ol", { class: "card-box ladder" }, rungs);
}

/** @param {Project} project */
export function publishedLoops({ published_loops: loops }) {
  const played = loops.map((loop) => {
    const { cycleCards, cycleTricks = 0 } = play(loop.deal, "classic");
    return { ...loop, cycleCards, cycleTricks, deckSize: loop.deal.length - 1 };
  });
  /** @type {[string, (loop: (typeof played)[number]) => import("../dom.js").Child, string?][]} */
  const columns = [
    ["Finder", (loop) => loop.finder, "name"],
    ["Deck", (loop) => `${loop.deckSize}-card deck`, "detail"],
    ["Cycle", (loop) => `${counted(loop.cycleTricks, "trick")}, ${counted(loop.cycleCards, "card")}`, "cycle"],
    ["Replay", (loop) => link(gameQuery(loop), "Watch"), "when"],
  ];
  return table(
    "published",
    columns,
    played.sort((a, b) => b.deckSize - a.deckSize || b.cycleTricks - a.cycleTricks),
  );
}

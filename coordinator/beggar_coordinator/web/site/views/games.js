// The lists of games and of loops.

import * as data from "../data.js";
import { el, link } from "../dom.js";
import { counted } from "../format.js";
import { filterForm } from "../parts/filters.js";
import { gameQuery, gameTable, recordName } from "../parts/listings.js";
import { chosen, extent, offsetOf, pager, switcher } from "../parts/paging.js";
import { problem } from "../parts/widgets.js";

const SORTS = [["cards", "Cards"], ["tricks", "Tricks"], ["found", "Newest"]];
const LOOP_SORTS = [...SORTS, ["cycle", "Cycle"]];
const sortsOf = (status) => (status === "loop" ? LOOP_SORTS : SORTS);
const SOURCES = [["", "All"], ["false", "Volunteers' finds"], ["true", "Submitted"]];

function nothing(isNarrowed) {
  if (!isNarrowed) return el("p", { class: "empty" }, "None yet. ", link({ view: "join" }, "Join"), " and find the first.");
  return el("p", { class: "empty" }, "Nothing matches.");
}

async function results(project, query, status, { volunteer: finder, team, ...filters }) {
  const offset = offsetOf(query), submitted = chosen(query, "submitted", SOURCES);
  const { games, more, total } = await data.list(project, "games", { ...filters, finder, team_part: team, status, submitted, sort: chosen(query, "sort", sortsOf(status)), offset });
  const isNarrowed = Boolean(finder || team || submitted || offset || Object.keys(filters).length);
  const noun = status === "loop" ? "loop" : "game";
  return [games.length ? [extent(offset, games.length, total, noun), gameTable(project, games, offset)] : nothing(isNarrowed), pager(query, more)];
}

async function gameList(project, query, status, title, about) {
  const { form, values } = filterForm(project, query);
  return [
    el("h1", {}, title), el("p", { class: "intro" }, about),
    el("div", { class: "toolbar" }, switcher("Show", query, "submitted", SOURCES), switcher("Sort by", query, "sort", sortsOf(status)), form),
    values && await results(project, query, status, values).catch(problem),
  ];
}

export function gamesView(project, query) {
  const record = project.records.at(-1);
  return gameList(project, { ...query, view: "games" }, "finished", "Longest games", [
    "Games that share an ending are a family, listed under its longest deal. Pick a deal to watch it. The ",
    link(gameQuery(record), recordName(project)), ` is ${counted(record.cards, "card")} (${record.finder}).`,
  ]);
}

export const loopsView = (project, query) =>
  gameList(project, { ...query, view: "loops" }, "loop", "Games that never end", [
    "These come back to an earlier position, and go round for ever. There is a row for each cycle, under its first finder. ",
    "Cards and tricks count the lead-in and one turn. The published loops are under ", link({ view: "progress" }, "Progress"), ".",
  ]);

// Volunteers and teams.

import { creditChart } from "../charts/history.js";
import * as data from "../data.js";
import { el, link, userText } from "../dom.js";
import { counted, publicName, short, whole } from "../format.js";
import { badges } from "../parts/badges.js";
import { gameTable, teamLink, volunteerLink } from "../parts/listings.js";
import { chosen, extent, offsetOf, pager, switcher } from "../parts/paging.js";
import { figures, problem, table, time } from "../parts/widgets.js";

const SORTS = [["credit", "Total credit"], ["recent", "Recent credit"]];

const deals = (field) => (row) => el("span", { title: whole(row[field]) }, short(row[field]));

function searchForm(query, label) {
  const kept = ["view", "sort", "team"].map((name) => el("input", { type: "hidden", name, value: query[name] }));
  return el("form", { role: "search", class: "find" }, kept,
    el("input", { id: "find", type: "search", name: "name", value: query.name, "aria-label": label, placeholder: label }),
    el("button", { id: "find-button" }, "Find"));
}

async function creditTable(project, query, list, who) {
  const name = query.name?.trim(), offset = offsetOf(query);
  const { [list]: rows, more, total } = await data.list(project, list, { [list === "teams" ? "name" : "search"]: name, team: query.team, sort: chosen(query, "sort", SORTS), offset });
  const columns = [
    ["Rank", (row) => whole(row.rank), "number place"], ...who,
    ["Credit", deals("credit"), "number total"], ["Lately, a day", deals("recent_credit"), "number lately"],
  ];
  const none = name || offset ? "Nothing matches. Only those with credit are listed." : "Nobody has credit here yet.";
  return [rows.length ? [extent(offset, rows.length, total, list.slice(0, -1)), table("people", columns, rows)] : el("p", { class: "empty" }, none), pager(query, more)];
}

async function creditList(project, query, list, searchLabel, who) {
  return [
    el("div", { class: "toolbar" }, searchForm(query, searchLabel), switcher("Sort by", query, "sort", SORTS)),
    await creditTable(project, query, list, who).catch(problem),
  ];
}

export const volunteersView = async (project, query) => [
  el("h1", {}, query.team ? ["Team ", userText(query.team)] : "Volunteers"),
  el("p", { class: "intro" }, "Each deal searched earns one credit, and building loops earns about as much in the same time. Rank is by total credit, and ties share one. ",
    Boolean(query.team) && link({ view: "team", name: query.team }, "This team's page")),
  await creditList(project, query, "volunteers", "A name, a team or an id", [
    ["Name", (row) => volunteerLink(row.name, row.id), "name"], ["Team", (row) => Boolean(row.team) && teamLink(row.team), "detail"],
  ]),
];

export const teamsView = async (project, query) => [
  el("h1", {}, "Teams"),
  el("p", { class: "intro" }, "To join a team or start one, give its name when you ", link({ view: "join" }, "join"), ". Capitals make no difference."),
  await creditList(project, { ...query, team: null }, "teams", "Part of a team's name", [
    ["Team", (row) => teamLink(row.name), "name"], ["Size", (row) => counted(row.members, "member"), "detail"],
  ]),
];

export async function volunteerView(project, { id }) {
  const who = await data.volunteer(project, id || "none");
  return [
    el("h1", {}, userText(publicName(who.name, who.id))),
    el("p", { class: "intro" }, "Joined ", time(who.created), Boolean(who.team) && [", team ", teamLink(who.team)], ". Id ", el("code", {}, who.id)),
    figures({ Rank: `${whole(who.rank)} of ${whole(Math.max(who.rank, project.volunteers))}`, Credit: short(who.credit), "Lately, a day": short(who.recent_credit) }),
    badges(who), creditChart(project, who.history),
    el("div", { class: "heading" }, el("h2", {}, "Personal best"), link({ view: "games", volunteer: who.id }, "All their listed games")),
    who.best.length ? gameTable(project, who.best) : el("p", { class: "empty" }, "None yet."),
    el("p", {}, link({ view: "loops", volunteer: who.id, published: false }, "Loops that they were first to find")),
  ];
}

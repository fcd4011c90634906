// One team: its credit, its members, and the link that joins it.

import { creditChart } from "../charts/history.js";
import * as data from "../data.js";
import { el, link, queryString, userText } from "../dom.js";
import { short, whole } from "../format.js";
import { siteUrl } from "../parts/address.js";
import { volunteerLink } from "../parts/listings.js";
import { copyable, figures, table, time } from "../parts/widgets.js";

/** @import { Project, Ranked, Team } from "../api.js" */

/** @param {string} credit */
const exact = (credit) => el("span", { title: whole(credit) }, short(credit));

/** @param {Project} project @param {string} team */
function invitation(project, team) {
  const href = queryString({ view: "join", join: team });
  return el(
    "section",
    { class: "card-box" },
    el(
      "div",
      { class: "heading" },
      el("h2", {}, "Bring a friend"),
      el("a", { class: "button", href }, "Join this team"),
    ),
    el("p", {}, "This link joins the team, in a browser or on a computer."),
    copyable(`${siteUrl()}${href}#${project.fingerprint}`),
  );
}

/** @param {string} team @param {{ volunteers: (Ranked & { id: string, team_credit?: string })[], more: boolean }} members */
function memberList(team, { volunteers, more }) {
  /** @type {[string, (member: (typeof volunteers)[number]) => import("../dom.js").Child, string][]} */
  const columns = [
    ["Rank", ({ rank }) => whole(rank), "number place"],
    ["Name", ({ name, id }) => volunteerLink(name, id), "name"],
    ["For this team", ({ team_credit: credit = "0" }) => exact(credit), "number total"],
    ["In all", ({ credit }) => exact(credit), "number overall"],
  ];
  return [
    el("div", { class: "heading" }, el("h2", {}, "Members"), link({ view: "games", team }, "This team's games")),
    volunteers.length ? table("people", columns, volunteers) : el("p", { class: "empty" }, "No member has credit."),
    more && el("p", {}, link({ view: "volunteers", team }, "All members")),
    el(
      "p",
      { class: "soft" },
      "A team keeps what was earned for it, even by those who have left. Ranks are among all volunteers.",
    ),
  ];
}

/** @param {Project} project @param {{ name?: string }} query */
export async function teamView(project, { name = "" }) {
  /** @type {Team} */
  const team = await data.team(project, name);
  const [members, teams] = await Promise.all([
    data.list(project, "volunteers", { sort: "credit", team: team.name }),
    data.list(project, "teams", { sort: "credit" }),
  ]);
  return [
    el("h1", {}, "Team ", userText(team.name)),
    el("p", { class: "intro" }, "Started ", time(team.created), "."),
    figures({
      Rank: `${whole(team.rank)} of ${whole(Math.max(team.rank, teams.total))}`,
      Credit: exact(team.credit),
      "Lately, a day": short(team.recent_credit),
      Members: whole(team.members),
    }),
    creditChart(project, team.history),
    invitation(project, team.name),
    memberList(team.name, members),
  ];
}

// The list of challenges, and each one's standings.

import { el, link, queryString, userText } from "../dom.js";
import { short } from "../format.js";
import { countdown, nearestFirst, phaseOf } from "../parts/countdown.js";
import { gameTable } from "../parts/listings.js";
import { challengeCard, liveStandings, period, rankings, verdict } from "../parts/standings.js";

/** @import { Project, Standings } from "../api.js" */

const RULE =
  "Only work that is both handed out and returned during a challenge counts. Credit stays with the team that it was earned for.";

/** @param {Project} project */
export const challengesView = ({ challenges }) => [
  el("h1", {}, "Challenges"),
  el("p", { class: "intro" }, "Volunteers and teams race for the most credit. ", RULE),
  challenges.length
    ? nearestFirst(challenges).map((challenge) => challengeCard(challenge))
    : el("p", { class: "empty" }, "There has been no challenge yet."),
];

/** @param {Project} project @param {Standings} standings */
const results = (project, standings) => [
  standings.best && [el("h2", {}, "Best game"), gameTable(project, [standings.best])],
  el(
    "div",
    { class: "heading" },
    el("h2", {}, "Standings"),
    el("span", { class: "soft" }, `${short(standings.credit)} credit in all`),
  ),
  el("div", { class: "card-box" }, rankings(standings)),
];

/** @param {Project} project @param {{ id?: string }} query */
export const challengeView = (project, { id }) =>
  liveStandings(project, id || "none", (standings) => [
    el("div", { class: "heading challenge" }, el("h1", {}, userText(standings.title)), countdown(standings)),
    period(standings),
    verdict(project, standings),
    standings.volunteers.length > 0 && results(project, standings),
    el("p", { class: "soft" }, RULE),
    el(
      "p",
      { class: "row" },
      phaseOf(standings) !== "over" && el("a", { class: "button", href: queryString({ view: "join" }) }, "Take part"),
      link({ view: "challenges" }, "All challenges"),
    ),
  ]);

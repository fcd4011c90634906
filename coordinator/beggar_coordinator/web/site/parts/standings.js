// A challenge's standings, kept up to date while they are in view.

import * as data from "../data.js";
import { el, link, nodes, userText } from "../dom.js";
import { short, whole } from "../format.js";
import { countdown, featured, phaseOf } from "./countdown.js";
import { teamLink, volunteerLink } from "./listings.js";
import { repeatInView } from "./times.js";
import { time, whenReady } from "./widgets.js";

/** @import { Challenge, Project, Ranked, Standings } from "../api.js" */
/** @import { Child } from "../dom.js" */

const REFRESH_SECONDS = 15;
const LEADERS_ON_THE_FRONT = 3;

/**
 * @template {Ranked} Row
 * @param {string} label @param {Row[]} rows best first @param {(row: Row) => Child} who
 */
function ranking(label, rows, who) {
  const items = rows.map((row) =>
    el(
      "li",
      { class: row.rank === 1 && "own" },
      el("span", { class: "rank" }, whole(row.rank)),
      el("span", { class: "who" }, who(row)),
      el("strong", { title: whole(row.credit) }, short(row.credit)),
      el("div", { class: "bar", style: { "--share": Number(row.credit) / Number(rows[0].credit) } }),
    ),
  );
  return (
    items.length > 0 &&
    el("section", {}, el("h3", {}, label), el("ol", { class: "ranking", "aria-label": label }, items))
  );
}

/** @param {Standings} standings */
export const rankings = ({ teams, volunteers }, most = Number.POSITIVE_INFINITY) =>
  el(
    "div",
    { class: "columns standings" },
    ranking("Teams", teams.slice(0, most), ({ name }) => teamLink(name)),
    ranking("Volunteers", volunteers.slice(0, most), ({ name, id }) => volunteerLink(name, id)),
  );

/**
 * Who won, or else what the standings are as of. No winner is named until the coordinator has judged the last result.
 * @param {Project} project @param {Standings} standings
 */
export function verdict(project, standings) {
  const { over } = standings;
  if (!over && phaseOf(standings) === "coming") return null;
  if (!over && project.export) {
    return el(
      "p",
      { class: "soft" },
      "These standings are from a snapshot of ",
      time(project.export.created),
      ", so they are not final.",
    );
  }
  if (!over && phaseOf(standings) === "over") return el("p", {}, "Its last results are being checked.");
  if (!standings.volunteers.length)
    return el("p", {}, over ? "Nobody took part." : "Nobody has earned credit in it yet.");
  if (!over) return null;
  const winners = standings.teams.length
    ? standings.teams.filter(({ rank }) => rank === 1).map(({ name }) => teamLink(name))
    : standings.volunteers.filter(({ rank }) => rank === 1).map(({ name, id }) => volunteerLink(name, id));
  return el(
    "p",
    { class: "winner" },
    "Won by ",
    winners.map((winner, index) => [index > 0 && " and ", winner]),
  );
}

/**
 * It fails only if the first request does. After a later failure, it says how old its figures are.
 * @param {Project} project @param {number | string} id @param {(standings: Standings) => Child} draw
 */
export async function liveStandings(project, id, draw) {
  const [content, warning] = [el("div"), el("p", { class: "notice", hidden: true })];
  let [shown, heard] = ["", 0];
  async function refresh() {
    /** @type {Standings} */
    const standings = await data.challenge(project, id);
    const state = JSON.stringify([standings, phaseOf(standings)]);
    if (state !== shown) content.replaceChildren(...nodes(draw(standings))); // or the keyboard's focus would be lost
    [shown, heard, warning.hidden] = [state, Date.now() / 1000, true];
  }
  /** @param {Error} error */
  function warn(error) {
    warning.replaceChildren(`These standings are from `, time(heard), `. ${error.message}`);
    warning.hidden = false;
  }
  await refresh();
  const element = el("div", {}, content, warning);
  repeatInView(element, REFRESH_SECONDS, () => refresh().catch(warn));
  return element;
}

/** @param {Challenge} challenge @param {Child} more */
export const challengeCard = (challenge, more = null) =>
  el(
    "section",
    { class: "card-box challenge" },
    el(
      "div",
      { class: "heading" },
      el("h2", {}, link({ view: "challenge", id: challenge.id }, userText(challenge.title))),
      countdown(challenge),
    ),
    period(challenge),
    more,
  );

/** @param {Challenge} challenge */
export const period = ({ start, end }) =>
  el("p", { class: "soft" }, "A challenge from ", time(start), " to ", time(end), ".");

/** @param {Project} project */
export function frontChallenge(project) {
  const challenge = featured(project.challenges);
  /** @param {Standings} standings */
  const leaders = (standings) => [verdict(project, standings), rankings(standings, LEADERS_ON_THE_FRONT)];
  return challenge && challengeCard(challenge, whenReady(liveStandings(project, challenge.id, leaders)));
}

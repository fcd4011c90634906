// A campaign's charts.

import { link } from "../dom.js";
import { counted, short, whole } from "../format.js";
import { credit, gameQuery } from "../parts/listings.js";
import { MINUTE } from "../parts/times.js";
import { time } from "../parts/widgets.js";
import { exactAxis, numberAxis, timeAxis } from "./axes.js";
import { chart } from "./chart.js";
import { line, steps } from "./shapes.js";

/** @import { Campaign, PublishedGame, Step } from "../api.js" */

/** @param {Step} step */
export const stepLink = (step) => link(gameQuery(step), counted(step.cards, "card"));

/** @param {Step} step */
export const stepFinder = (step) => (step.volunteer ? credit(step) : (step.published ?? "a volunteer"));

/** @param {Campaign} campaign @param {PublishedGame[]} records shortest first @param {number} now */
export function growthChart({ milestones }, records, now) {
  const [first, latest] = [milestones[0], milestones[milestones.length - 1]];
  const span = Math.max(now - first.found, latest.found - first.found, 5 * MINUTE);
  const next = records.filter(({ cards }) => cards > latest.cards).slice(0, 1);
  const shown = [...records.slice(-1), ...next, ...records.toReversed()].filter(({ cards }) => cards >= first.cards);
  return chart({
    title: "Our longest game",
    note: records.length ? "In cards. The dashed lines are published records." : "In cards.",
    across: timeAxis(first.found - span / 30, first.found + span * 1.02),
    up: numberAxis(first.cards * 0.95, Math.max(latest.cards * 1.02, shown[0]?.cards ?? 0), whole),
    points: milestones.map((step) => ({
      x: step.found,
      y: step.cards,
      words: () => [stepLink(step), " by ", stepFinder(step), ", ", time(step.found)],
    })),
    shape: steps,
    levels: shown.map(({ cards, finder }) => ({ value: cards, label: whole(cards), note: finder })),
  });
}

/** @param {Campaign} campaign */
export function tailChart({ tail }) {
  const points = tail.map(({ cards, share }) => ({
    x: cards,
    y: Math.log10(share),
    words: () => `1 deal in ${short(1 / share)} has lasted ${counted(cards, "card")} or more`,
  }));
  const [first, last] = [points[0], points[points.length - 1]];
  return chart({
    title: "How rare a long game is",
    note: "How many deals last at least so many cards.",
    across: exactAxis(first.x, last.x, whole),
    up: numberAxis(last.y, first.y, (power) => `1 in ${short(10 ** -power)}`),
    points,
    shape: line,
  });
}

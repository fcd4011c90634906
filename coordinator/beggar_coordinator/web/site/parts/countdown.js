// Where a challenge is in time.

import { el } from "../dom.js";
import { DAY, repeatInView, timeLeft } from "./times.js";

/** @import { Challenge } from "../api.js" */

const RESULT_IS_NEWS_SECONDS = 7 * DAY;

/** @param {Challenge} challenge @param {number} now */
export const phaseOf = ({ start, end }, now = Date.now() / 1000) =>
  now < start ? "coming" : now < end ? "running" : "over";

/**
 * Those that are running, then those to come, then those that are over. In each group, the nearest to now is first.
 * @param {Challenge[]} challenges
 */
export function nearestFirst(challenges) {
  /** @param {string} phase */
  const those = (phase) => challenges.filter((challenge) => phaseOf(challenge) === phase);
  return [
    ...those("running").sort((a, b) => a.end - b.end),
    ...those("coming").sort((a, b) => a.start - b.start),
    ...those("over").sort((a, b) => b.end - a.end),
  ];
}

/**
 * The one for the front page, if any is worth telling of.
 * @param {Challenge[]} challenges
 */
export const featured = (challenges) =>
  nearestFirst(challenges).find(({ end }) => end > Date.now() / 1000 - RESULT_IS_NEWS_SECONDS);

/** @param {Challenge} challenge */
function countdownText(challenge) {
  const now = Date.now() / 1000;
  const phase = phaseOf(challenge, now);
  if (phase === "over") return "Finished";
  return phase === "coming"
    ? `Starts in ${timeLeft(challenge.start - now)}`
    : `Ends in ${timeLeft(challenge.end - now)}`;
}

/** @param {Challenge} challenge */
export function countdown(challenge) {
  const clock = el("p", { role: "timer" });
  function show() {
    clock.className = `countdown ${phaseOf(challenge)}`;
    clock.textContent = countdownText(challenge);
  }
  show();
  repeatInView(clock, 1, show);
  return clock;
}

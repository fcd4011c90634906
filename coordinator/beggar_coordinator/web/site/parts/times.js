// Times as a stranger would say them.

import { el } from "../dom.js";
import { counted, utc } from "../format.js";

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;
/** @type {[number, Intl.RelativeTimeFormatUnit][]} */
const UNITS = [
  [365 * DAY, "year"],
  [30 * DAY, "month"],
  [DAY, "day"],
  [HOUR, "hour"],
  [MINUTE, "minute"],
];

/**
 * Such as "3 minutes ago", with the exact time as its title.
 * @param {number} moment in Unix seconds
 */
export function timeAgo(moment) {
  const age = Date.now() / 1000 - moment;
  const unit = UNITS.find(([seconds]) => age >= seconds);
  const text = unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(age / unit[0]), unit[1]) : "just now";
  return el("time", { datetime: new Date(moment * 1000).toISOString(), title: utc(moment) }, text);
}

/**
 * @param {number} moment in Unix seconds
 * @param {Intl.DateTimeFormatOptions} parts those to write, in UTC
 */
export const dateText = (moment, parts = { day: "numeric", month: "short", year: "numeric" }) =>
  new Date(moment * 1000).toLocaleString("en-GB", { ...parts, timeZone: "UTC" });

/**
 * Such as "2 days 5 hours" or "4 minutes 10 seconds".
 * @param {number} seconds
 */
export function timeLeft(seconds) {
  const left = Math.ceil(seconds);
  /** @type {[number, string][]} */
  const parts = [
    [Math.floor(left / DAY), "day"],
    [Math.floor((left % DAY) / HOUR), "hour"],
    [Math.floor((left % HOUR) / MINUTE), "minute"],
    [left % MINUTE, "second"],
  ];
  const first = parts.findIndex(([count]) => count > 0);
  return parts
    .slice(first)
    .slice(0, 2)
    .map(([count, noun]) => counted(count, noun))
    .join(" ");
}

/**
 * When the project's figures were true, in Unix seconds.
 * @param {import("../api.js").Project} project
 */
export const figuresTime = (project) => project.export?.created ?? Date.now() / 1000;

/**
 * Repeat an action while an element is in view, and do it at once when it comes back.
 * @param {Element} element @param {number} seconds @param {() => unknown} action
 */
export function repeatInView(element, seconds, action) {
  let timer = 0;
  let last = Date.now();
  function act() {
    if (document.hidden) return;
    last = Date.now();
    action();
  }
  new IntersectionObserver((changes) => {
    clearInterval(timer);
    if (!changes.at(-1)?.isIntersecting) return;
    if (Date.now() - last >= seconds * 1000) act();
    timer = setInterval(act, seconds * 1000);
  }).observe(element);
}

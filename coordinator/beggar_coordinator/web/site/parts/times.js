// Times as a stranger would say them.

import { el } from "../dom.js";
import { utc } from "../format.js";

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

// A volunteer's badges, and the next ones within their reach.

import { el } from "../dom.js";
import { duration, short } from "../format.js";

/** @import { Badge, Volunteer } from "../api.js" */

const EMBLEMS = { credit: "\u2666\ufe0e", loop: "\u221e", record: "\u2605" };

/** @param {Badge} badge @param {import("../dom.js").Child} more */
const medal = ({ name, kind }, more = null) =>
  el(
    "li",
    { "data-kind": kind },
    el("span", { class: "emblem", "aria-hidden": "true" }, EMBLEMS[kind]),
    el("div", {}, name, more),
  );

/** @param {Volunteer} volunteer @param {Volunteer["next_milestones"][number]} milestone */
function distance(volunteer, { seconds, credit }) {
  const left = credit ? `${short(Number(credit) - Number(volunteer.credit))} to go. ` : "";
  const wait =
    seconds === null
      ? ""
      : `${credit ? "About" : "It is a matter of luck: on average,"} ${duration(seconds)} of searching at their speed.`;
  return [
    credit && el("div", { class: "bar", style: { "--share": Number(volunteer.credit) / Number(credit) } }),
    el("span", { class: "soft line" }, left, wait),
  ];
}

/** @param {Volunteer} volunteer */
export function badges(volunteer) {
  const { badges: earned, next_milestones: next } = volunteer;
  return [
    el("h2", {}, "Badges"),
    earned.length
      ? el(
          "ul",
          { class: "medals", "aria-label": "Badges" },
          earned.map((badge) => medal(badge)),
        )
      : el("p", { class: "soft" }, "None yet."),
    next.length > 0 && [
      el("h3", {}, "Still to earn"),
      el(
        "ul",
        { class: "medals ahead", "aria-label": "Still to earn" },
        next.map((each) => medal(each, distance(volunteer, each))),
      ),
    ],
  ];
}

// The form that narrows a list of games. It checks its own values, so that a slip is named beside its field.

import { el, link } from "../dom.js";
import { caseless } from "../matching.js";
import { select } from "./widgets.js";

const DAY_SECONDS = 86_400, MAX_CARDS = 2 ** 31;
const DATE = /^\d{4}-\d\d-\d\d$/;

// Unix seconds, or an ISO date or time, which is in UTC unless it says otherwise. NaN if it is neither.
function seconds(text, daysInADate) {
  if (Number.isFinite(Number(text))) return Number(text);
  const [, date, clock, zone = "Z"] = /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  if (new Date(date).toJSON()?.slice(0, 10) !== date) return NaN; // Date would take 30 February
  return Date.parse(`${date}T${clock ?? "00:00"}${zone}`) / 1000 + (clock ? 0 : daysInADate * DAY_SECONDS);
}

// Each kind of field has its control, and reads its text into the API's value, or else NaN.
const words = (label) => ({ label, read: (text) => text, control: (attributes) => el("input", { ...attributes, type: "search" }) });

const cardCount = (label) => ({
  label,
  advice: "Give a whole number of cards, such as 4000.",
  read: (text) => (/^\d[\d, ]*$/.test(text) ? Math.min(Number(text.replace(/\D/g, "")), MAX_CARDS) : NaN),
  control: (attributes) => el("input", { ...attributes, inputmode: "numeric" }),
});

const date = (label, daysInADate) => ({
  label,
  advice: "Give a date, such as 2026-01-31.",
  read: (text) => seconds(text, daysInADate),
  // A date picker would hide any other value that a link holds.
  control: (attributes) => {
    const { value } = attributes, fitsPicker = !value || (DATE.test(value) && !Number.isNaN(seconds(value, 0)));
    return el("input", { ...attributes, type: fitsPicker ? "date" : "text" });
  },
});

function oneOf(label, values, wording = {}) {
  const read = (text) => values.find((value) => caseless(value) === caseless(text)) ?? NaN;
  return {
    label,
    advice: "No campaign here has that. Choose from the list.",
    read,
    control: ({ value = "", ...attributes }) => {
      const current = read(value) || value;
      return select(attributes, [["", "Any"], ...[...new Set([...values, current].filter(Boolean))].map((each) => [each, wording[each] ?? each])], current);
    },
  };
}

function fieldsFor(campaigns) {
  const among = (label, name) => oneOf(label, campaigns.map((campaign) => String(campaign[name])));
  return {
    volunteer: words("Volunteer or submitter"), team: words("Team"), min_cards: cardCount("Least cards"),
    since: date("From (UTC)", 0), until: date("Until (UTC)", 1),
    rules: among("Rules", "rules"), players: among("Players", "players"), deck: among("Deck", "deck"),
    published: oneOf("Published before", ["true", "false"], { true: "Yes", false: "No" }),
  };
}

export const FILTERS = Object.keys(fieldsFor([]));

// Returns the form, and `values` for the API, which is null if any field is wrong.
export function filterForm(project, query) {
  const values = {};
  const fields = Object.entries(fieldsFor(project.campaigns)).map(([name, { label, advice, read, control }]) => {
    const text = query[name]?.trim(), id = `filter-${name}`;
    if (text) values[name] = read(text);
    const isWrong = Number.isNaN(values[name]);
    return el("div", { class: "field" },
      el("label", {}, label, control({ id, name, value: text, "aria-invalid": isWrong && "true", "aria-describedby": isWrong && `${id}-advice` })),
      isWrong && el("p", { id: `${id}-advice`, role: "alert" }, advice));
  });
  const kept = ["view", "sort", "submitted"].map((name) => el("input", { type: "hidden", name, value: query[name] }));
  // Only the fields in use are laid out, which leaves room for rows on a phone.
  const inUse = fields.filter((_, index) => query[FILTERS[index]]), others = fields.filter((field) => !inUse.includes(field));
  const form = el("form", { role: "search", class: `filters ${inUse.length ? "in-use" : ""}` }, kept,
    inUse.length > 0 && el("div", { class: "fields" }, inUse),
    others.length > 0 && el("details", {}, el("summary", {}, inUse.length ? "More filters" : "Filter"), el("div", { class: "fields" }, others)),
    el("div", { class: "row" }, el("button", { id: "filter-apply", class: "primary" }, "Apply"), link({ view: query.view }, "Clear")));
  return { form, values: Object.values(values).some(Number.isNaN) ? null : values };
}

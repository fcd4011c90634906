// Filtering and sorting an export's lists as the API does the live ones. The tests hold the two together.

import { isPublished, publicName } from "./format.js";

export const caseless = (text) => text.normalize("NFKC").toUpperCase().toLowerCase().replaceAll("ς", "σ").replace(/\s+/g, " ").trim();
const AS_TYPED = Object.entries({
  ae: /æ/g, oe: /œ/g, th: /þ/g, l: /ł/g, o: /ø/g, d: /[đð]/g, h: /ħ/g, t: /ŧ/g,
  "'": /[\u2018\u2019\u02bb\u02bc\u2032]/g, '"': /[\u201c-\u201e]/g, "-": /[\u2010\u2012-\u2014\u2212]/g,
});
const searchable = (text) =>
  AS_TYPED.reduce((plain, [typed, written]) => plain.replace(written, typed), caseless(text).normalize("NFKD").replace(/[\u0300-\u036f]/g, ""));
const holds = (name, part) => Boolean(name) && searchable(name).includes(searchable(part));
const ID_DIGITS = 8; // fewer would match names such as "Abe" or "Ed" by chance

function isNamed(name, id, text) {
  const part = searchable(text);
  return searchable(id ? publicName(name, id) : name).includes(part) || (part.length >= ID_DIGITS && id?.startsWith(part));
}

const MATCHES = {
  finder: (game, text) => isNamed(game.name, game.volunteer, text) || holds(game.published, text),
  published: (game, wanted) => String(isPublished(game)) === wanted,
  search: (row, text) => isNamed(row.name, row.id, text) || holds(row.team, text),
  team_part: (game, text) => holds(game.team, text),
  name: (row, text) => isNamed(row.name, row.id, text),
  team: (row, text) => caseless(row.team) === caseless(text),
  min_cards: (game, cards) => game.cards >= cards,
  since: (game, time) => game.found >= time,
  until: (game, time) => game.found < time,
};
const SORT_FIELDS = { recent: "recent_credit", cycle: "cycle_tricks" };

export function select(rows, filters, sort) {
  const given = Object.entries(filters).filter(([, value]) => value != null && value !== "");
  const matches = (row) => given.every(([key, value]) => (MATCHES[key] ? MATCHES[key](row, value) : String(row[key]) === String(value)));
  const field = SORT_FIELDS[sort] ?? sort, chosen = rows.filter(matches);
  return field ? chosen.sort((a, b) => b[field] - a[field] || a.found - b.found || 0) : chosen;
}

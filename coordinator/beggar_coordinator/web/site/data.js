// The same questions are answered by the live API, or in an export by filtering its files here.

import { queryString } from "./dom.js";

export const PAGE = 50;

async function getJson(url, options) {
  const response = await fetch(url, { cache: "no-cache", ...options });
  const body = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(body.error ?? `${url} answered HTTP ${response.status}`);
  return body;
}

export const loadProject = () => getJson("project.json");

const files = {};
const file = (name) => (files[name] ??= getJson(`${name}.json`));
const seconds = (text, days = 0) =>
  isNaN(text) ? Date.parse(text) / 1000 + (text.length === 10 ? days * 86400 : 0) : Number(text);

const MATCHES = {
  volunteer: (game, text) => game.volunteer === text || (game.volunteer && game.name === text),
  min_cards: (game, text) => game.cards >= Number(text),
  since: (game, text) => game.found >= seconds(text),
  until: (game, text) => game.found < seconds(text, 1),
};
const SORT_FIELDS = { recent: "recent_credit" };

export async function list(project, name, { sort, offset = 0, ...filters }) {
  if (!project.export) return getJson(`api/${name}${queryString({ ...filters, sort, offset, limit: PAGE })}`);
  const given = Object.entries(filters).filter(([, text]) => text);
  const matches = (row) => given.every(([key, text]) => (MATCHES[key] ? MATCHES[key](row, text) : String(row[key]) === text));
  const rows = (await file(name)).filter(matches);
  const field = SORT_FIELDS[sort] ?? sort;
  if (field) rows.sort((a, b) => b[field] - a[field] || a.found - b.found || 0);
  return { [name]: rows.slice(offset, offset + PAGE), more: rows.length > offset + PAGE };
}

export async function volunteer(project, id) {
  if (!project.export) return getJson(`api/volunteers/${encodeURIComponent(id)}`);
  const found = (await file("volunteers")).find((each) => each.id === id);
  if (!found) throw new Error("this export does not list that volunteer");
  return found;
}

export function submit(project, submission) {
  const url = project.export ? `${project.url}/api/games` : "api/games";
  return getJson(url, { method: "POST", body: JSON.stringify(submission) });
}

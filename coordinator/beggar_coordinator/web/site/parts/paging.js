// The links that sort a list, narrow it and turn its pages.

import { PAGE } from "../data.js";
import { el, link, queryString } from "../dom.js";
import { counted, whole } from "../format.js";

const MAX_OFFSET = 2 ** 31;

export const offsetOf = (query) => Math.min(Math.max(0, parseInt(query.offset) || 0), MAX_OFFSET);

// `options` are [value, text] pairs for one parameter. The first is the default.
export const chosen = (query, name, options) => (options.find(([value]) => value === query[name]) ?? options[0])[0];

export function switcher(label, query, name, options) {
  const choice = ([value, text], index) => el("a", {
    id: `${name}-${index}`,
    href: queryString({ ...query, [name]: value, offset: null }),
    "aria-current": value === chosen(query, name, options) && "true",
  }, text);
  return el("div", { class: "switcher", role: "group", "aria-label": label }, el("span", { class: "soft" }, label), options.map(choice));
}

// Such as "51 to 100 of 312 games".
export function extent(offset, shown, total, noun) {
  const part = shown < total ? `${whole(offset + 1)} to ${whole(offset + shown)} of ` : "";
  return el("p", { class: "extent" }, part, counted(total, noun));
}

export function pager(query, more) {
  const offset = offsetOf(query);
  return el("p", { class: "row pager" },
    offset > 0 && link({ ...query, offset: Math.max(0, offset - PAGE) || null }, "Previous page"),
    more && link({ ...query, offset: offset + PAGE }, "Next page"));
}

// Small pieces that the parts of the panel share.

import { el } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * Put content in its place, unless it is there already. That keeps the keyboard's focus, and a screen reader quiet.
 * @param {Element} place
 * @param {Child} content
 */
export function show(place, content) {
  const now = el("div", {}, content);
  now.normalize();
  if (now.innerHTML !== place.innerHTML) place.replaceChildren(...now.childNodes);
}

/**
 * @param {Child} label
 * @param {() => unknown} click
 */
export const button = (label, click) => el("button", { type: "button", click }, label);

/** @type {Promise<unknown> | undefined} */
let styled;

/** Resolves once the panel's style sheet has loaded, or has failed to. */
export function loadStyles() {
  const href = new URL("volunteer.css", import.meta.url);
  styled ??= new Promise((done) =>
    document.head.append(el("link", { rel: "stylesheet", href, load: done, error: done })),
  );
  return styled;
}

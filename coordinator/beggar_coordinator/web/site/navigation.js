// Moving between views with no reload, and keeping the reader's place in each.

import { queryString } from "./dom.js";

const PAGES_KEPT = 20;
const SAVE_AFTER_MS = 400; // Safari limits how often the history may be written
const main = document.querySelector("main"), loading = document.querySelector("#loading");
const left = new Map(); // by history entry: the page just as it was left, to put back on Back or Forward
let draw, announce, shown = null, latest = 0, saving = null;

const currentQuery = () => Object.fromEntries(new URLSearchParams(location.search));
const drafts = (content = main) => [...content.querySelectorAll("[data-draft] [name]")];

// What a reload would lose is kept in the history entry itself.
export function savePlace() {
  clearTimeout(saving);
  if (!shown || shown.id !== history.state?.id) return;
  history.replaceState({ id: shown.id, scroll: scrollY, draft: Object.fromEntries(drafts().map((field) => [field.name, field.value])) }, "");
}

function saveSoon() {
  clearTimeout(saving);
  saving = setTimeout(savePlace, SAVE_AFTER_MS);
}

function leave(focused) {
  if (!shown) return;
  left.delete(shown.id);
  if (!shown.content.querySelector(".problem")) left.set(shown.id, { content: shown.content, focused, scroll: scrollY });
  if (left.size > PAGES_KEPT) left.delete(left.keys().next().value);
}

function put(id, content, focused, scroll) {
  shown = { id, content };
  main.replaceChildren(content);
  main.ariaBusy = null;
  loading.textContent = "";
  announce(currentQuery(), content);
  focused?.focus({ preventScroll: true });
  scrollTo(0, scroll);
}

// `used` is the link or field that led here. If the new page has it too, the reader stays at it.
async function arrive(used) {
  if (!history.state?.id) history.replaceState({ id: `${Date.now()}-${Math.random()}` }, "");
  const { id, scroll = 0, draft = {} } = history.state, turn = ++latest, kept = left.get(id);
  for (const form of kept?.content.querySelectorAll("[role=search]") ?? []) form.reset(); // to the filters of its rows
  if (kept) return put(id, kept.content, kept.focused, kept.scroll);
  main.ariaBusy = "true";
  loading.textContent = "Loading…";
  const content = await draw(currentQuery());
  if (turn !== latest) return; // the reader has moved on
  const again = used?.id && content.querySelector(`#${used.id}`);
  const caret = again && used.selectionStart != null && again.selectionStart != null && [used.selectionStart, used.selectionEnd];
  if (again) again.closest("details")?.setAttribute("open", "");
  for (const field of drafts(content).filter(({ name }) => name in draft)) {
    field.value = draft[field.name];
    field.dispatchEvent(new Event("restored"));
  }
  put(id, content, again || (used && main), again ? scrollY : scroll);
  if (caret) again.setSelectionRange(...caret);
}

function go(event, search, used) {
  event.preventDefault();
  savePlace();
  leave(used);
  history[search === (location.search || "?") ? "replaceState" : "pushState"](null, "", search);
  arrive(used);
}

export function drawAgain() {
  left.delete(history.state?.id);
  arrive(main);
}

// `drawView(query)` gives a view's element, and `onShown(query, element)` is told when one is on the page.
export function navigate(drawView, onShown) {
  [draw, announce, history.scrollRestoration] = [drawView, onShown, "manual"];
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a"), search = link?.getAttribute("href");
    if (search?.startsWith("?") && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) go(event, search, link);
  });
  document.addEventListener("submit", (event) => {
    if (event.target.matches("[role=search]")) go(event, queryString(Object.fromEntries(new FormData(event.target))), document.activeElement);
  });
  addEventListener("popstate", () => {
    leave(document.activeElement);
    arrive();
  });
  addEventListener("scroll", saveSoon);
  main.addEventListener("input", saveSoon);
  addEventListener("beforeunload", savePlace);
  arrive();
}

// The button that starts a search in this browser. All the rest, in volunteer/, is fetched on the first click.

import { el } from "./dom.js";
import { goToCoordinator, HANDOVER, holdsKey } from "./to-coordinator.js";

const START = "Search in this browser";
// A link to join carries the coordinator's fingerprint, and maybe a team, which moving to another page drops.
const linkedHash = location.hash, linked = new URLSearchParams(location.search);
const buttons = []; // some are on pages that Back may bring again
let isSearching = false, team = linked.get("join"), toggle, visit, panel;

function showSearching(searching) {
  if (searching === isSearching) return;
  isSearching = searching;
  for (const button of buttons) button.textContent = searching ? "Stop" : START;
}

function toggleButton() {
  buttons.push(el("button", { type: "button", class: "primary search-toggle", click: () => toggle() }, isSearching ? "Stop" : START));
  return buttons.at(-1);
}

// A volunteer who has been here before can also open the panel without searching.
export function searchButton() {
  const invited = new URLSearchParams(location.search).get("join");
  if (invited) team = invited;
  if (invited) panel?.invite(invited);
  const canVisit = visit && holdsKey();
  return [toggleButton(), " ", canVisit && el("button", { type: "button", class: "search-return", click: () => visit() }, "Your credit and key")];
}

// `place` stays whichever page is being read.
export function attachPanel(project, place) {
  if (project.export) return void (toggle = () => goToCoordinator(project, place, team));
  const withPanel = async (action) => {
    try {
      const { Panel } = await import("./volunteer/panel.js");
      panel ??= new Panel(project, place, toggleButton(), team, showSearching);
    } catch {
      showSearching(false);
      place.replaceChildren(el("p", { role: "alert" }, "The search could not be loaded: reload the page and try again."));
      place.hidden = false;
      return;
    }
    await action(location.hash || linkedHash);
  };
  toggle = () => {
    const starts = !isSearching;
    showSearching(starts);
    return withPanel((hash) => (starts ? panel.start(hash) : panel.stop()));
  };
  visit = () => withPanel((hash) => panel.visit(hash));
  if (linked.has(HANDOVER) && window.opener) withPanel(() => panel.awaitKey(project, window.opener));
}

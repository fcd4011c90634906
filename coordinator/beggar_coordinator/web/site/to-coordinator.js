// What the search button does on an export: it leads to the coordinator's own page, so that a key is kept only there.

import { el } from "./dom.js";
import { unreachable } from "./parts/address.js";

/** @import { Child } from "./dom.js" */
/** @import { ProjectAddress } from "./volunteer/types.js" */

/** The name in the address of a page that is to be handed a key. */
export const HANDOVER = "handover";

/** Whether this origin holds a volunteer's key. A browser may forbid even the question. */
export function holdsKey() {
  try {
    return localStorage.getItem("beggar.key") !== null;
  } catch {
    return false;
  }
}

/**
 * @param {ProjectAddress & { url: string }} project
 * @param {HTMLElement} place for what must be said
 * @param {string | null} team
 */
export async function goToCoordinator(project, place, team) {
  /** @param {...Child} content */
  const say = (...content) => {
    place.replaceChildren(el("div", { role: "status" }, content));
    place.hidden = false;
    place.scrollIntoView({ block: "nearest" });
  };
  const notice = unreachable(project);
  const address = notice ? null : new URL(`${project.url}/?view=join#${project.fingerprint}`);
  if (team) address?.searchParams.set("join", team);
  if (address && (!holdsKey() || address.origin === location.origin)) return location.assign(address);
  say(notice);
  if (!holdsKey()) return;

  // Over plain HTTP, anyone on the way could pose as the page that takes the key.
  const isSafe =
    address && (address.protocol === "https:" || /^(localhost|127\.[\d.]+|\[::1\])$/.test(address.hostname));
  address?.searchParams.set(HANDOVER, "");
  const page = isSafe && open(address); // at once, as a browser allows it only just after a click
  const [{ handOver }, { saveKey }, { loadKey }] = await Promise.all([
    import("./volunteer/handover.js"),
    import("./volunteer/key-file.js"),
    import("./volunteer/identity.js"),
  ]);
  const key = await loadKey();
  say(
    notice,
    el(
      "p",
      {},
      "Searching now happens on ",
      address ? el("a", { href: address }, "the project's own page") : "the project's own page",
      ". This page still holds your key from before. If it is not taken over there, save it here, and choose “Use a key file” there.",
    ),
    el("button", { type: "button", click: () => saveKey(key) }, "Save my key"),
  );
  if (!page) return;
  await handOver(project, key, page);
  say(el("p", {}, "Your key has moved to the project's own page, which is open in another tab."));
}

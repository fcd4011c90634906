// The part of the panel that lists the keys which this browser has put aside.

import { el, userText } from "../dom.js";
import { publicName } from "../format.js";
import { profile } from "./identity.js";
import { saveKey } from "./key-file.js";
import { removeSpare, spareIds, spareKeys } from "./keyring.js";
import { button, show } from "./showing.js";

/** @import { Tab } from "./tab.js" */
/** @import { Key } from "./types.js" */

/**
 * @param {Element} place
 * @param {Tab} tab
 */
export function showSpareKeys(place, tab) {
  /** @param {Key} key */
  const remove = (key) => {
    saveKey(key);
    removeSpare(key);
    showSpareKeys(place, tab);
  };
  const rows = spareIds().map((id) => {
    /** @param {(key: Key) => unknown} action */
    const withKey = (action) => async () => (await spareKeys()).filter((key) => key.id === id).map(action);
    return el(
      "div",
      { class: "row", "data-volunteer": id },
      el("span", {}, "Also kept here: the key of ", userText(publicName(profile(id).name, id)), "."),
      button(
        "Use it",
        withKey((key) => tab.becomeOwnerOf(key)),
      ),
      button("Move it to a file", withKey(remove)),
    );
  });
  show(place, rows);
}

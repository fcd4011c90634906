// The keys that this browser holds. One is current, and earns. One that it replaces is kept as a spare, so none is lost.

import { adoptOldProfile } from "./identity.js";
import { forget, keep, keptNames, onKeptElsewhere, recall } from "./kept.js";
import { readKeyFile } from "./keys.js";

/** @import { Key } from "./types.js" */

const SPARE = "spare.";

/** @returns {Promise<Key[]>} */
export const spareKeys = () => Promise.all(spareIds().map((id) => readKeyFile(recall(SPARE + id))));

/** @returns {string[]} */
export const spareIds = () => keptNames(SPARE).sort();

/** @param {Key} key */
export const addSpare = (key) => keep(SPARE + key.id, key.file);

/** @param {Key} key */
export function removeSpare(key) {
  for (const name of [SPARE, "profile.", "copied."]) forget(name + key.id);
}

/** @returns {Promise<Key | null>} */
export const currentKey = async () => (recall("key") ? readKeyFile(recall("key")) : null);

/** @param {Key} key */
export const makeCurrent = (key) =>
  navigator.locks.request("beggar.key", async () => {
    const old = await currentKey();
    if (old) {
      adoptOldProfile(old.id);
      addSpare(old);
    }
    keep("key", key.file);
    forget(SPARE + key.id);
  });

/** Have `listener` called when another tab makes another key current. @param {() => void} listener */
export const onKeyReplaced = (listener) => onKeptElsewhere("key", listener);

/** Whether the key is known to be in a file too. @param {Key} key */
export const hasCopy = (key) => Boolean(recall(`copied.${key.id}`));

/** @param {Key} key */
export const noteCopy = (key) => keep(`copied.${key.id}`, true);

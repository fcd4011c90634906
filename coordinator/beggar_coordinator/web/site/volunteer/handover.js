// Moving a key from an export's storage to the coordinator's own page.
//
// An export of version 0.2 kept a key of its own, on a host where other people's pages may read it. It travels by
// `postMessage` to the coordinator's origin alone, as an address would stay in the browser's history.

import { adoptOldProfile, adoptProfile, profile } from "./identity.js";
import { forget, keptNames, Outbox, recall } from "./kept.js";
import { asName } from "./key-file.js";
import { addSpare, currentKey } from "./keyring.js";
import { readKeyFile } from "./keys.js";

/** @import { Key, Profile, ProjectAddress } from "./types.js" */
/** @typedef {{ file: string, profile: Profile, results: [unit: string, frame: string][] }} Parcel */

const READY = "beggar: ready for a key";
const KEPT = "beggar: the key is kept";
const LARGEST_PARCEL = 2 ** 20; // any page can send one, and must not fill the storage with it

/**
 * The next message from that window which `accepts` is true of.
 * @param {Window} source
 * @param {(event: MessageEvent) => boolean} accepts
 * @returns {Promise<MessageEvent>}
 */
const nextMessage = (source, accepts) =>
  new Promise((resolve) =>
    addEventListener("message", (event) => event.source === source && accepts(event) && resolve(event)),
  );

/**
 * On an export: give its key to the coordinator's page, and erase it here only once it is kept there.
 * @param {ProjectAddress & { url: string }} project
 * @param {Key} key
 * @param {Window} page the coordinator's, just opened
 */
export async function handOver(project, key, page) {
  const { origin } = new URL(project.url);
  adoptOldProfile(key.id);
  const outbox = new Outbox(project.fingerprint, key.id);
  /** @type {Parcel} */
  const parcel = {
    file: key.file,
    profile: profile(key.id),
    results: outbox.units.map((unit) => [unit, outbox.frame(unit) ?? ""]),
  };
  await nextMessage(page, (event) => event.origin === origin && event.data === READY);
  page.postMessage(JSON.stringify(parcel), origin);
  await nextMessage(page, (event) => event.origin === origin && event.data === KEPT);
  for (const [unit] of parcel.results) outbox.remove(unit);
  for (const url of keptNames("pin.")) {
    if (url === project.url || recall(`pin.${url}`) === project.fingerprint) forget(`pin.${url}`);
  }
  // Another project's export on this host may have yet to hand the same key over.
  if (!keptNames("pin.").length) for (const name of ["key", `profile.${key.id}`]) forget(name);
}

/**
 * On the coordinator's page: keep what the page that opened it sends. Any page might, so the key is only a spare.
 * @param {ProjectAddress} project
 * @param {Window} sender
 */
export async function receiveKey(project, sender) {
  const asking = setInterval(() => sender.postMessage(READY, "*"), 200); // it may still be loading this file
  const { data, origin } = await nextMessage(sender, (event) => typeof event.data === "string");
  clearInterval(asking);
  if (data.length > LARGEST_PARCEL) throw new Error("it is too large");
  /** @type {Parcel} */
  const parcel = JSON.parse(data);
  const key = await readKeyFile(parcel.file);
  const own = await currentKey();
  if (own?.id !== key.id) addSpare(key);
  const { name, team, changed } = parcel.profile;
  adoptProfile(key.id, {
    name: asName(name),
    team: asName(team),
    changed: ["name", "team"].filter((field) => changed.includes(field)),
  });
  const outbox = new Outbox(project.fingerprint, key.id);
  for (const [unit, frame] of parcel.results) outbox.put(unit, frame);
  sender.postMessage(KEPT, origin);
  return { key, own, host: new URL(origin).host };
}

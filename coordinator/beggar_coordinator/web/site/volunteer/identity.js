// Who this browser is: a volunteer's key, a machine's id, and a name and team.

import { forget, keep, recall } from "./kept.js";
import { newKeyFile, randomId, readKeyFile } from "./keys.js";

export const loadKey = () =>
  navigator.locks.request("beggar.key", async () => { // or two new tabs might each make one
    if (!recall("key")) keep("key", await newKeyFile());
    const key = await readKeyFile(recall("key"));
    adoptOldProfile(key.id);
    return key;
  });

export function becomeNewMachine() {
  keep("machine", randomId());
  return recall("machine");
}

export const machine = () => recall("machine") ?? becomeNewMachine();

// Each volunteer has their own. `changed` names the fields that the coordinator has yet to be told of, as in a hello.
export const profile = (id) => recall(`profile.${id}`) ?? { name: "", team: "", changed: [] };

// One that came with a key gives way to what this browser knows already.
export const adoptProfile = (id, fields) => keep(`profile.${id}`, recall(`profile.${id}`) ?? fields);

// Version 0.2 stored one profile, that of the current key.
export function adoptOldProfile(id) {
  if (recall("profile")) keep(`profile.${id}`, recall("profile"));
  forget("profile");
}

export function changeProfile(id, fields) {
  const before = profile(id);
  keep(`profile.${id}`, { ...before, ...fields, changed: [...new Set([...before.changed, ...Object.keys(fields)])] });
}

export function noteProfileTold(id, told) {
  const now = profile(id);
  keep(`profile.${id}`, { ...now, changed: now.changed.filter((field) => !told.changed.includes(field) || told[field] !== now[field]) });
}

// As the coordinator has them, but for changes that it has yet to hear of.
export function noteProfileHeard(id, heard) {
  const now = profile(id), settled = Object.entries(heard).filter(([field, text]) => text != null && !now.changed.includes(field));
  keep(`profile.${id}`, { ...now, ...Object.fromEntries(settled) });
}

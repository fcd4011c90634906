// A volunteer in a file, as `beggar identity export` writes one: the key in PEM, and then the public name and team.

import { el } from "../dom.js";
import { adoptProfile, profile } from "./identity.js";
import { noteCopy } from "./keyring.js";
import { readKeyFile } from "./keys.js";
import { MAX_NAME } from "./wire.js";

/** @import { Key } from "./types.js" */

const LARGEST_FILE = 2 ** 16;

/** Text as a hello may carry it. @param {unknown} text */
export const asName = (text) =>
  [
    ...String(text ?? "")
      .replace(/\p{Cc}/gu, " ")
      .trim()
      .toWellFormed(),
  ]
    .slice(0, MAX_NAME)
    .join("");

/** Have the browser download the key, and return the file's name. @param {Key} key */
export function saveKey(key) {
  const { name, team } = profile(key.id);
  const file = new Blob([`${key.file}Name: ${name}\nTeam: ${team}\n`], { type: "application/x-pem-file" });
  const download = `volunteer-${key.id}.key`;
  el("a", { href: URL.createObjectURL(file), download }).click();
  noteCopy(key);
  return download;
}

/** Unlike `Blob.text`, this heeds a byte-order mark. @param {Blob} blob @returns {Promise<string>} */
const textOf = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = reject;
    reader.readAsText(blob);
  });

/** The key in a file, whose name and team are now known here too. Null if it has none. @param {Blob} file */
export async function openKeyFile(file) {
  const text = await textOf(file.slice(0, LARGEST_FILE)).catch(() => "");
  const key = await readKeyFile(text).catch(() => null);
  if (!key) return null;
  const [name, team] = [/^Name:(.*)/m, /^Team:(.*)/m].map((line) => asName(line.exec(text)?.[1]));
  adoptProfile(key.id, { name, team, changed: [] });
  noteCopy(key);
  return key;
}

// Messages as JSON frames. docs/protocol.md describes both.

import { isSigned } from "./keys.js";

export const PROTOCOL = 1, SUBPROTOCOL = "beggar.json";
export const MAX_CANDIDATES = 10_000, MAX_REPLAY_CARDS = 100_000_000, MAX_RELATIVES = 16, MAX_HELD_UNITS = 512, MAX_NAME = 40, EARLY_STEP = 4;

const signedText = (type, body) => `beggar ${type}\n${body}`;

export const REQUEST = JSON.stringify({ type: "request", body: "{}" });

export async function signedFrame(type, fields, key) {
  const body = JSON.stringify(fields);
  return JSON.stringify({ type, body, signature: await key.sign(signedText(type, body)) });
}

export function openFrame(data) {
  const { type, body, signature = "" } = JSON.parse(new TextDecoder().decode(data));
  return { type, fields: JSON.parse(body), isSignedBy: (publicKey) => isSigned(publicKey, signature, signedText(type, body)) };
}

// All that must be true before a search can begin.

import { loadKey } from "./identity.js";
import { Lack, Refusal } from "./refusal.js";

const ENGINES = ["engine-relaxed.wasm", "engine.wasm"]; // the first is quicker, where a browser has its instructions
const LOCK_SECONDS = 2; // a tab that is reloaded takes a moment to let go

export async function compileEngine() {
  for (const name of globalThis.WebAssembly ? ENGINES : []) {
    const response = await fetch(new URL(name, import.meta.url), { cache: "no-cache" }).catch(() => null);
    const code = await response?.arrayBuffer().catch(() => null);
    if (!code || !response.ok) throw new Refusal("The project's engine for browsers could not be fetched: try again in a while.");
    if (WebAssembly.validate(code)) return WebAssembly.compile(code);
  }
  throw new Lack("This browser has no WebAssembly with SIMD, which the search needs.");
}

export async function ownKey() {
  if (!isSecureContext) throw new Lack("This page came by plain HTTP, and a browser signs results only on HTTPS.");
  try {
    return await loadKey();
  } catch (error) {
    const isStorage = ["SecurityError", "QuotaExceededError"].includes(error.name);
    throw new Lack(isStorage ? "This browser lets the page keep nothing, so it could not keep your key." : "This browser has no Ed25519, which signs your results.");
  }
}

// Become the one tab that speaks for this browser. Return how to let go, which closing the tab does too.
export const takeTurn = () =>
  new Promise((resolve, reject) => {
    navigator.locks
      .request("beggar.search", { signal: AbortSignal.timeout(LOCK_SECONDS * 1000) }, () => new Promise(resolve))
      .catch(() => reject(new Refusal("Another tab of this browser is searching already.")));
  });

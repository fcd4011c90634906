// The one state that a tab is in, and what the panel says of each.

/**
 * @typedef {{ name: "idle" | "preparing" | "starting" | "searching" | "sending" | "stopped" }} PlainState
 * @typedef {{ name: "waiting" | "offline" | "unsent" | "refused" | "unable", reason: string }} ExplainedState
 * @typedef {PlainState | ExplainedState} State
 */

/** @type {Record<State["name"], (reason: string) => string>} */
const WORDS = {
  idle: () => "Not searching.",
  preparing: () => "Fetching the engine…", // a new coordinator may have yet to compile it
  starting: () => "Starting…",
  searching: () => "Searching while this tab is open.",
  waiting: (reason) => `Waiting, as ${reason}. The search starts by itself when there is work.`,
  offline: (reason) => `Trying again, as ${reason}.`,
  sending: () => "Sending what was searched…",
  unsent: (reason) => `Stopped, with work still to send. Trying again, as ${reason}.`,
  stopped: () => "Stopped. Thank you for searching.",
  refused: (reason) => reason, // by the coordinator, or by a mishap: another way to join would be no cure
  unable: (reason) => reason, // this browser lacks something that the installed client does not need
};

/** @param {State} state */
export const inWords = (state) => WORDS[state.name]("reason" in state ? state.reason : "");

/** Whether the visitor's wish to search stands, so that the button reads "Stop". @param {State} state */
export const isOn = ({ name }) => ["preparing", "starting", "searching", "waiting", "offline"].includes(name);

/** Whether it needs the visitor's attention. @param {State} state */
export const isAlarming = ({ name }) => name === "refused" || name === "unable";

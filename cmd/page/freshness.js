/* How far a link's screen can be relied on: the notices above it, and its age below. */
import { byId, isolated, make, makeButton, renew } from "./dom.js";
import { matchOrTable } from "./matches.js";
import { dateText } from "./time.js";
import { hostWords } from "./words.js";

/** @import { Connection } from "./connection.js" */
/** @import { State, TableState } from "./types.js" */

/** @typedef {State | TableState | undefined} Shown nothing for the list */

const CONNECTION_WORDS = {
  trying: "Connecting\u2026",
  live: "Connected.",
  down: "Not connected.",
  walled: "Not connected.",
};

/** @param {Shown} state */
const nounFor = (state) => (state && "table" in state ? "table" : "board");

/**
 * @param {Connection | null} connection
 * @param {Shown} state
 * @returns {string} "" where it is up to date
 */
function staleWords(connection, state) {
  const known = state
    ? `This is the last ${nounFor(state)} known, from ${dateText(state.time)}.`
    : "These are the matches as last known.";
  if (connection?.status === "walled") return `This network wants you to log in first. ${known}`;
  if (connection?.status === "down") return `The server cannot be reached. ${known}`;
  if (!state || !connection?.hasLost(state)) return "";
  return `There has been no word from ${hostWords(connection.link, state)} lately. ${known}`;
}

/**
 * @param {Connection | null} connection
 * @param {Shown} state
 */
export function drawNotices(connection, state) {
  const warnings = state && "warnings" in state ? state.warnings : [];
  const notices = [staleWords(connection, state), ...warnings].filter(Boolean);
  byId("notices").hidden = false;
  renew(byId("notices"), notices, () => notices.map((notice) => make("p", "notice", notice)));
}

/**
 * What the relay has lost may have been removed by the host, and so can be hidden.
 * @param {Connection | null} connection
 * @param {Shown} state
 * @param {(id: string) => void} hide
 */
export function drawAge(connection, state, hide) {
  const name = state ? matchOrTable(state).name : "";
  const age = state ? `${name}, as of ${dateText(state.time)}. ` : "";
  const source = connection
    ? CONNECTION_WORDS[connection.status]
    : `A later ${nounFor(state)} needs a new link.`;
  const mayHide =
    state && connection?.hasLost(state) && connection.matches.tapsIn(state.id).length === 0;
  const label = `Hide this ${nounFor(state) === "table" ? "table" : "match"} until there is news`;
  byId("age").hidden = false;
  renew(byId("age"), [age, source, mayHide], () => [
    make("p", "", ...isolated(age + source, [name])),
    ...(mayHide ? [makeButton(label, () => hide(state.id))] : []),
  ]);
}

/* The list of a link's matches. */
import { awaited } from "./choices.js";
import { byId, isolated, make, makeButton, renew } from "./dom.js";
import { otherSide, readPosition } from "./position.js";
import { tapStatus } from "./receipts.js";
import { clockWords, headlineWords } from "./words.js";

/** @import { Matches } from "./matches.js" */
/** @import { State } from "./types.js" */

/** @typedef {{state: State, waits: boolean, headline: string, detail: string}} Row */

/**
 * @param {Matches} matches
 * @param {State} state
 * @returns {Row}
 */
function rowOf(matches, state) {
  const taps = matches.tapsIn(state.id);
  const isRefused = taps.some((tap) => tapStatus(tap) === "refused");
  return {
    state,
    waits: Boolean(awaited(state, taps)),
    headline: headlineWords(state, taps),
    detail: isRefused ? "A tap of yours was refused." : clockWords(matches.link, state, taps),
  };
}

/**
 * Those that wait come first, the most urgent at the top; and finished ones last.
 * @param {Matches} matches
 */
export function sortedRows(matches) {
  /** @param {Row} row */
  const rank = ({ state, waits }) => (waits ? 0 : state.over ? 2 : 1);
  /** @param {Row} row */
  const due = ({ state }) => state.deadline || Number.MAX_SAFE_INTEGER;
  const rows = matches.states.values().map((state) => rowOf(matches, state));
  return rows.sort(
    (a, b) =>
      rank(a) - rank(b) ||
      due(a) - due(b) ||
      a.state.name.localeCompare(b.state.name, "en", { numeric: true }),
  );
}

/**
 * @param {Row} row
 * @param {(id: string) => void} open
 */
function makeRow({ state, waits, headline, detail }, open) {
  const you = state.seat?.side ?? "white";
  const { score } = readPosition(state.steps[state.steps.length - 1].position);
  const button = makeButton("", () => open(state.id), waits ? "row waits" : "row");
  const words = make("span", "words", make("b", "", make("bdi", "", state.name)));
  const context = make("small", "context", ...isolated(state.context ?? "", [state.white, state.black]));
  words.append(context, make("span", "", headline), make("small", "", detail));
  const points = make("span", "points", `${score[you]}\u2013${score[otherSide(you)]}`);
  button.append(make("span", `checker ${you}`), words, points);
  return make("li", "", button);
}

/**
 * @param {Row[]} rows
 * @param {(id: string) => void} open
 */
export function drawList(rows, open) {
  renew(byId("rows"), rows, () => rows.map((row) => makeRow(row, open)));
}

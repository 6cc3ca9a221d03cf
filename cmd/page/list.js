/* The list of a link's matches and tables. */
import { awaited } from "./choices.js";
import { byId, isolated, make, makeButton, renew } from "./dom.js";
import { namesIn } from "./event_table.js";
import { otherSide, readPosition } from "./position.js";
import { tapStatus } from "./receipts.js";
import { clockWords, headlineWords } from "./words.js";

/** @import { Matches } from "./matches.js" */
/** @import { Side, State, TableState } from "./types.js" */

/** @typedef {{state: State, waits: boolean, headline: string, detail: string}} Row */

/**
 * @param {Matches} matches
 * @param {State} state
 * @returns {Row}
 */
function rowOf(matches, state) {
  const taps = matches.tapsIn(state.id);
  const isRefused = taps.some((tap) => tapStatus(tap) === "refused");
  const clock = clockWords(matches.link, state, taps);
  return {
    state,
    waits: Boolean(awaited(state, taps)),
    headline: headlineWords(state, taps),
    detail: isRefused ? `A tap of yours was refused. ${clock}` : clock,
  };
}

/**
 * Puts "bob-9" before "bob-10".
 * @param {{name: string}} one
 * @param {{name: string}} other
 */
const byName = (one, other) => one.name.localeCompare(other.name, "en", { numeric: true });

/**
 * Those that wait come first, the most urgent at the top; and finished ones last.
 * @param {Matches} matches
 */
export function sortedRows(matches) {
  /** @param {Row} row */
  const rank = ({ state, waits }) => (waits ? 0 : state.over ? 2 : 1);
  /** @param {Row} row */
  const due = ({ state }) => state.deadline || Number.MAX_SAFE_INTEGER;
  const rows = matches.toShow().map((state) => rowOf(matches, state));
  return rows.sort((a, b) => rank(a) - rank(b) || due(a) - due(b) || byName(a.state, b.state));
}

/**
 * The points do not say who has won a game, so the result takes their place.
 * @param {State} state
 * @param {Side} you
 */
function scoreWords({ over, seat, steps }, you) {
  const { score } = readPosition(steps[steps.length - 1].position);
  return over ? (seat?.result ?? "") : `${score[you]}\u2013${score[otherSide(you)]}`;
}

/**
 * @param {string} name
 * @param {Node[]} lines
 */
const makeRowWords = (name, ...lines) =>
  make("span", "words", make("b", "", make("bdi", "", name)), ...lines);

/**
 * @param {Row} row
 * @param {(id: string) => void} open
 */
function makeRow({ state, waits, headline, detail }, open) {
  const you = state.seat?.side ?? "white";
  const button = makeButton("", () => open(state.id), waits ? "row waits" : "row");
  const context = make("small", "", ...isolated(state.context ?? "", [state.white, state.black]));
  button.append(
    make("span", `checker ${you}`),
    makeRowWords(state.name, context, make("span", "", headline), make("small", "", detail)),
    make("span", "points", scoreWords(state, you)),
  );
  return make("li", "", button);
}

/**
 * @param {TableState} state
 * @param {(id: string) => void} open
 */
function makeEventRow({ id, table }, open) {
  const button = makeButton("", () => open(id), "row event");
  const standing = make("span", "", ...isolated(table.standing, namesIn(table)));
  button.append(make("span", "grid"), makeRowWords(table.name, standing));
  return make("li", "", button);
}

/**
 * The tables come before the finished matches.
 * @param {Row[]} rows
 * @param {TableState[]} tables
 * @param {(id: string) => void} open
 */
export function drawList(rows, tables, open) {
  const live = rows.filter(({ state, waits }) => waits || !state.over).length;
  tables.sort((a, b) => byName(a.table, b.table));
  renew(byId("rows"), [rows, tables], () => {
    const items = rows.map((row) => makeRow(row, open));
    items.splice(live, 0, ...tables.map((table) => makeEventRow(table, open)));
    return items;
  });
}

/* What the host will allow once it has the taps that are still on their way. */
import { isOnBoard } from "./tap.js";
import { timeNow } from "./time.js";

/** @import { Seat, State, Tap } from "./types.js" */

const FINAL_KINDS = ["decline", "resign", "give-up", "draw-accept", "claim", "takeback-accept"];
const KINDS_AFTER_A_MOVE = ["resign", "give-up", "draw-offer", "pause", "resume"];

/**
 * The same for kinds that speak of one thing, such as "draw-accept" and "draw-decline".
 * @param {string} kind
 */
const subjectOf = (kind) => (kind === "decline" ? "accept" : kind.split("-")[0]);

/**
 * @param {Tap} tap
 * @param {string} kind
 */
function rulesOut(tap, kind) {
  if (kind === "remark") return false;
  if (tap.kind === "move") return !KINDS_AFTER_A_MOVE.includes(kind);
  return FINAL_KINDS.includes(tap.kind) || subjectOf(tap.kind) === subjectOf(kind);
}

/**
 * Those that have no answer, but for moves on a board that has gone.
 * @param {State} state
 * @param {Tap[]} taps the match's
 */
export function tapsOnTheirWay({ seat }, taps) {
  return taps.filter((tap) => seat && !tap.answer && (tap.kind !== "move" || isOnBoard(tap, seat)));
}

/**
 * @param {State} state
 * @param {Tap[]} taps the match's
 */
export const moveOnItsWay = (state, taps) =>
  tapsOnTheirWay(state, taps).find((tap) => tap.kind === "move");

/**
 * A first move accepts an invitation too.
 * @param {Tap} tap
 * @param {Seat | undefined} seat
 */
export const acceptsInvitation = (tap, seat) =>
  seat?.can.includes("accept") && ["accept", "move"].includes(tap.kind);

/**
 * The kinds of tap that can be made now.
 * @param {State} state
 * @param {Tap[]} taps the match's
 */
export function choicesIn(state, taps) {
  const { seat } = state;
  if (!seat) return [];
  const kinds = [...seat.can];
  if (seat.moves.length > 0) kinds.push("move");
  if (seat.claim && seat.claim <= timeNow()) kinds.push("claim");
  const open = tapsOnTheirWay(state, taps);
  if (open.some((tap) => acceptsInvitation(tap, seat))) kinds.push("remark");
  return kinds.filter((kind) => !open.some((tap) => rulesOut(tap, kind)));
}

/**
 * What the match waits for from the link's holder: "invitation", "move", "offer" or "".
 * @param {State} state
 * @param {Tap[]} taps the match's
 */
export function awaited(state, taps) {
  const choices = state.seat?.waits ? choicesIn(state, taps) : [];
  if (choices.includes("accept")) return "invitation";
  if (choices.includes("move")) return "move";
  return choices.some((kind) => kind.endsWith("-accept")) ? "offer" : "";
}

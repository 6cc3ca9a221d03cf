/* How a match stands for the link's holder, in words. */
import { awaited, moveOnItsWay, tapsOnTheirWay } from "./choices.js";
import { otherSide } from "./position.js";
import { tapStatus } from "./receipts.js";
import { tapName } from "./tap.js";
import { dateText, spanText, timeNow } from "./time.js";

/** @import { Link, State, TableState, Tap } from "./types.js" */

/** @type {Record<string, string>} */
const AWAITED_WORDS = { invitation: "You are invited", move: "Your move", offer: "Your answer" };

/**
 * @param {Link} link
 * @param {State | TableState} state
 */
export function hostWords(link, state) {
  if ("table" in state || !state.seat) return "the host's computer";
  return link.kind === "mine" ? "your computer" : `${state[otherSide(state.seat.side)]}'s computer`;
}

/**
 * @param {State} state
 * @param {Tap[]} taps
 */
export function headlineWords(state, taps) {
  const open = tapsOnTheirWay(state, taps).findLast((tap) => tap.kind !== "remark");
  const waitsFor = awaited(state, taps);
  if (waitsFor) return AWAITED_WORDS[waitsFor];
  if (!open || !state.seat?.waits) return state.standing;
  return `Your ${tapName(open)} is ${tapStatus(open) === "sent" ? "on its way" : "not sent yet"}`;
}

/**
 * A guest's clock stops when the relay has their move.
 * @param {Link} link
 * @param {State} state
 * @param {Tap[]} taps
 */
export function clockWords(link, state, taps) {
  const { deadline, paused } = state;
  const now = timeNow();
  const move = moveOnItsWay(state, taps);
  const pause = paused > now ? `Paused until ${dateText(paused)}. ` : "";
  if (!deadline || (link.kind === "guest" && move && tapStatus(move) === "sent")) return pause;
  if (deadline <= now) return `Overdue since ${dateText(deadline)}.`;
  return `${pause}${spanText(deadline - Math.max(now, paused))} left, until ${dateText(deadline)}.`;
}

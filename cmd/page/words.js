/* How a match stands for the link's holder, in words. */
import { awaited, tapsOnTheirWay } from "./choices.js";
import { otherSide } from "./position.js";
import { tapStatus } from "./receipts.js";
import { tapName } from "./tap.js";
import { DAY, dateText, spanText, timeNow } from "./time.js";

/** @import { Link, State, TableState, Tap } from "./types.js" */

/** @type {Record<string, string>} */
const AWAITED_WORDS = { invitation: "You are invited", move: "Your move", offer: "Your answer" };

/**
 * @param {Link} link
 * @param {State | TableState} state
 */
export function hostWords(link, state) {
  if ("table" in state || !state.seat) return "the host's computer";
  if (link.kind === "mine") return "your computer";
  return `${state.in_event ? "the organiser" : state[otherSide(state.seat.side)]}'s computer`;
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
 * The clock as it will be once the host has a pause that is on its way.
 * @param {State} state
 * @param {Tap | undefined} pause
 */
function clockAfter({ deadline, paused }, pause) {
  if (!pause) return { deadline, paused };
  const until = pause.made + DAY * Number(pause.value);
  const stopsFor = Math.max(0, until - Math.max(pause.made, paused));
  return {
    deadline: pause.made < deadline ? deadline + stopsFor : deadline,
    paused: Math.max(paused, until),
  };
}

/**
 * @param {State} state
 * @param {number} deadline which has passed
 */
function overdueWords({ seat, grace = 0 }, deadline) {
  const since = `Overdue since ${dateText(deadline)}.`;
  if (!seat?.moves.length) return since;
  if (timeNow() < deadline + grace)
    return `${since} You can still move, until ${dateText(deadline + grace)}.`;
  return `${since} Move at once: that still counts, unless the win has been claimed.`;
}

/**
 * A guest's move or pause counts from when the relay has it.
 * @param {Link} link
 * @param {State} state
 * @param {Tap[]} taps
 */
export function clockWords(link, state, taps) {
  const sent = tapsOnTheirWay(state, taps).filter(
    (tap) => link.kind === "guest" && tapStatus(tap) === "sent",
  );
  const { deadline, paused } = clockAfter(
    state,
    sent.find((tap) => tap.kind === "pause"),
  );
  const now = timeNow();
  const pause = paused > now ? `Paused until ${dateText(paused)}. ` : "";
  if (!deadline || sent.some((tap) => tap.kind === "move")) return pause;
  if (deadline <= now) return overdueWords(state, deadline);
  return `${pause}${spanText(deadline - Math.max(now, paused))} left, until ${dateText(deadline)}.`;
}

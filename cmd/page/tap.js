/* A tap: one request to the host, as core/link/tap.h reads it. */
import { fromHex, toBytes, toHex, toText } from "./bytes.js";
import { decryptTap, encryptTap, proofOf } from "./link.js";
import { timeNow } from "./time.js";

/** @import { Link, Seat, State, Tap } from "./types.js" */

export const MAX_REMARK_BYTES = 1000;

/** @type {Record<string, string>} */
const TAP_NAMES = {
  accept: "acceptance",
  decline: "no to the invitation",
  remark: "remark",
  resign: "resignation",
  "give-up": "resignation of the whole series",
  "draw-offer": "offer of a draw",
  "draw-accept": "yes to the draw",
  "draw-decline": "no to the draw",
  "takeback-ask": "request for a takeback",
  "takeback-accept": "yes to the takeback",
  "takeback-decline": "no to the takeback",
  pause: "pause",
  resume: "return from the pause",
  claim: "claim of a win on time",
  rematch: "request for a rematch",
};

/**
 * Such as "move 3/9".
 * @param {Tap} tap
 */
export function tapName({ kind, value }) {
  if (kind !== "move") return TAP_NAMES[kind];
  return value === "pass" ? "pass" : `move ${value}`;
}

/**
 * @param {string} text
 * @param {string} fields as they were before they were encrypted
 * @returns {Tap}
 */
function tapOf(text, fields) {
  const [, match, white, black, board, nonce, kind, value] = fields.split(",");
  return {
    text,
    match,
    moment: [white, black, board].join(),
    nonce,
    kind,
    value: kind === "remark" ? toText(fromHex(value)) : value,
    made: timeNow(),
    sent: 0,
    kept: 0,
  };
}

/**
 * @param {Link} link
 * @param {State} state as the page showed it
 * @param {string} kind
 * @param {string} value
 */
export async function makeTap(link, state, kind, value) {
  const nonce = toHex(crypto.getRandomValues(new Uint8Array(4)));
  const written = kind === "remark" ? toHex(toBytes(value)) : value;
  const fields = [link.name, state.id, state.seat?.moment, nonce, kind, written].join();
  const cipher = await encryptTap(link, `${fields},${await proofOf(link, fields)}`);
  return tapOf(`[grasshopper,${link.name},${cipher}]`, fields);
}

/**
 * @param {Link} link
 * @param {string} message from anyone
 * @returns {Promise<Tap | null>} null unless it was made with the link
 */
export async function readTap(link, message) {
  const [text, cipher] = /\[grasshopper,\w+,([\w+/]+)]/.exec(message) ?? [];
  const fields = text && (await decryptTap(link, cipher));
  return fields ? tapOf(text, fields) : null;
}

/**
 * Whether the board is still the tap's, and the seat has done nothing since.
 * @param {Tap} tap
 * @param {Seat} seat
 */
export function isCurrent(tap, seat) {
  const [then, now] = [tap.moment.split(","), seat.moment.split(",")];
  const own = seat.side === "white" ? 0 : 1;
  return then[own] === now[own] && isOnBoard(tap, seat);
}

/**
 * @param {Tap} tap
 * @param {Seat} seat
 */
export const isOnBoard = (tap, seat) => tap.moment.split(",")[2] === seat.moment.split(",")[2];

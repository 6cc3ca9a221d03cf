/* The truth about each tap: not sent, sent, taken or refused. And the text to pass on by hand. */
import { byId, make, makeButton, makeCopyButton, renew } from "./dom.js";
import { tapName } from "./tap.js";
import { dateText, timeNow } from "./time.js";

/** @import { State, Tap } from "./types.js" */

/**
 * How taps fare at present.
 * @typedef {object} Delivery
 * @property {string} host such as "alice's computer"
 * @property {boolean} byHand the link has no relay
 * @property {boolean} isFailing the relay cannot be reached, or takes nothing
 * @property {boolean} isLost the relay has forgotten the match
 * @property {boolean} lacksStorage the browser keeps nothing over a reload
 */

/** @param {Tap} tap */
export function tapStatus({ answer, sent, kept }) {
  if (answer) return answer.refusal ? "refused" : "taken";
  return sent && (!kept || kept > timeNow()) ? "sent" : "unsent";
}

const STATUS_WORDS = {
  unsent: "Not sent",
  sent: "Sent",
  taken: "Received",
  refused: "Refused",
};

/**
 * @param {Tap} tap
 * @param {Delivery} delivery
 */
function explainStatus(tap, { host, byHand, isFailing, lacksStorage }) {
  const status = tapStatus(tap);
  if (status === "taken") return `It is saved on ${host}.`;
  if (status === "refused") return `Nothing was played: ${tap.answer?.refusal}.`;
  const lapse = ` If that takes beyond ${dateText(tap.kept)}, open this page to send it again.`;
  if (status === "sent") return `It waits for ${host} to fetch it.${tap.kept ? lapse : ""}`;
  if (byHand) return `It counts once ${host} has the text below. This page cannot see that.`;
  if (!isFailing) return "Sending\u2026";
  const later = lacksStorage ? ", so do not close it" : ", and whenever you open it again";
  return `The server has not confirmed it. This page tries again while it is open${later}.`;
}

/**
 * @param {Tap} tap
 * @param {Delivery} delivery
 * @param {(tap: Tap) => void} discard
 */
function makeReceipt(tap, delivery, discard) {
  const status = tapStatus(tap);
  const label = status === "unsent" && delivery.byHand ? "Yours to send" : STATUS_WORDS[status];
  const quote = tap.kind === "remark" ? [" ", make("q", "", make("bdi", "", tap.value))] : [];
  const what = make(
    "p",
    "",
    make("b", `badge ${status}`, label),
    ` Your ${tapName(tap)}`,
    ...quote,
  );
  const receipt = make("div", "receipt", what, make("p", "fine", explainStatus(tap, delivery)));
  if (status === "refused") receipt.append(makeButton("Dismiss", () => discard(tap)));
  else if (status === "unsent" && delivery.byHand)
    receipt.append(makeButton("I have not sent it: undo", () => discard(tap)));
  return receipt;
}

/**
 * @param {State} state
 * @param {string} text
 */
function makeMailLink(state, text) {
  const subject = encodeURIComponent(`Grasshopper: ${state.name}`);
  const address = state.mail.split("@").map(encodeURIComponent).join("@");
  const link = make("a", "button", "Mail");
  link.href = `mailto:${address}?subject=${subject}&body=${encodeURIComponent(text)}`;
  return link;
}

/**
 * @param {State} state
 * @param {Tap[]} taps
 * @param {Delivery} delivery
 */
function makeSharing(state, taps, { host, byHand, isFailing, isLost }) {
  const text = taps.map((tap) => `My ${tapName(tap)}: ${tap.text}`).join("\n");
  const buttons = make("div", "buttons", makeCopyButton("Copy", text));
  const share = () => navigator.share({ text }).catch(() => {} /* they have thought better */);
  if ("share" in navigator) buttons.prepend(makeButton("Share", share, "primary"));
  if (state.mail) buttons.append(makeMailLink(state, text));
  const title = make("summary", "", byHand ? "Send this text back" : "Or send it back as a text");
  const advice = make("p", "fine", `Any messenger will do. It is then pasted in on ${host}.`);
  const sharing = make("details", "", title, make("pre", "shared", text), buttons, advice);
  sharing.open = byHand || isFailing || isLost;
  return sharing;
}

/**
 * @param {State} state
 * @param {Tap[]} taps
 * @param {Delivery} delivery
 * @param {(tap: Tap) => void} discard
 */
export function drawReceipts(state, taps, delivery, discard) {
  const open = taps.filter((tap) => !tap.answer);
  const facts = taps.map((tap) => [tap.nonce, explainStatus(tap, delivery)]);
  renew(byId("receipts"), facts, () => taps.map((tap) => makeReceipt(tap, delivery, discard)));
  renew(byId("sharing"), [open.map((tap) => tap.nonce), delivery], () =>
    open.length > 0 ? [makeSharing(state, open, delivery)] : [],
  );
}

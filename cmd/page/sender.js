/* Posts to the relay the taps that have had no answer. */
import { acceptsInvitation } from "./choices.js";
import { postLastingly, restAfter } from "./relay.js";
import { HOUR, timeNow } from "./time.js";

/** @import { Matches } from "./matches.js" */

/* The host may have read a tap, and its answer have expired. */
const REPEAT_AFTER = 6 * HOUR;

/* ntfy before 2.28 may shuffle the messages of one second. */
const SPACING_MILLISECONDS = 1000;

export class Sender {
  /**
   * @param {Matches} matches
   * @param {() => void} changed
   */
  constructor(matches, changed) {
    this.matches = matches;
    this.changed = changed;
    this.isSending = false;
    this.failures = 0;
    this.retry = 0;
  }

  /**
   * An acceptance goes again before a remark that depends on it. Else the relay could forget the
   * earlier one first, and its lasting copy would reach the host after the remark.
   * @param {Set<string>} done
   */
  nextToSend(done) {
    const open = this.matches.tapsIn().filter((tap) => !tap.answer && !done.has(tap.nonce));
    const next = open.find((tap) => tap.sent < timeNow() - REPEAT_AFTER);
    if (next?.kind !== "remark") return next;
    const seat = this.matches.states.get(next.match)?.seat;
    return open.find((tap) => tap.match === next.match && acceptsInvitation(tap, seat)) ?? next;
  }

  /* In order, and again later after a failure. A repeat does no harm. */
  async send() {
    const { relay, topics } = this.matches.link;
    if (this.isSending) return;
    this.isSending = true;
    clearTimeout(this.retry);
    try {
      for (let done = new Set(), tap; (tap = this.nextToSend(done)); done.add(tap.nonce)) {
        if (done.size > 0)
          await new Promise((resolve) => setTimeout(resolve, SPACING_MILLISECONDS));
        const kept = await postLastingly(`${relay}/${topics.taps}`, tap.text);
        this.matches.changeTap(tap.nonce, { sent: timeNow(), kept });
      }
      this.failures = 0;
    } catch {
      this.retry = setTimeout(() => this.send(), restAfter(++this.failures));
    }
    this.isSending = false;
    this.changed();
  }
}

/* Keeps a link's matches and its relay in step, for as long as the page is open. */
import { postLastingly, readMessages } from "./relay.js";
import { HOUR, MINUTE, timeNow } from "./time.js";

/** @import { Matches } from "./matches.js" */
/** @import { Posted } from "./relay.js" */

/* The host may have read a tap, and its answer have expired. */
const REPEAT_AFTER = 6 * HOUR;

/**
 * In milliseconds. ntfy.sh allows a request every five seconds, once the first 60 are used.
 * @param {number} failures
 */
const restAfter = (failures) => 1000 * Math.min(2 ** failures, MINUTE / 2);

export class Sender {
  /**
   * @param {Matches} matches
   * @param {() => void} changed
   */
  constructor(matches, changed) {
    this.matches = matches;
    this.link = matches.link;
    this.changed = changed;
    /** @type {"trying" | "live" | "down"} */
    this.reach = "trying";
    /** @type {Set<string>} the matches and tables whose latest known state the relay still has */
    this.onRelay = new Set();
    this.round = new AbortController();
    this.isSending = false;
    this.failedSends = 0;
    this.retry = 0;
  }

  async run() {
    for (let failures = 0; !this.matches.isRevoked(); failures++) {
      const began = timeNow();
      this.round = new AbortController();
      const renewal = setTimeout(() => this.wake(), 1000 * HOUR);
      await this.connect(this.round.signal);
      clearTimeout(renewal);
      if (timeNow() > began + MINUTE) failures = 0;
      await this.rest(restAfter(failures));
    }
  }

  /* A connection that has slept may be dead without knowing it. */
  wake() {
    this.round.abort();
  }

  /** @param {number} milliseconds */
  rest(milliseconds) {
    const { signal } = this.round;
    return new Promise((resolve) => {
      setTimeout(resolve, signal.aborted ? 0 : milliseconds);
      signal.addEventListener("abort", resolve);
    });
  }

  /** @param {AbortSignal} signal */
  async connect(signal) {
    try {
      await this.catchUp(signal);
      this.reach = "live";
      this.changed();
      void this.send();
      await this.listen(signal);
    } catch {
      if (!signal.aborted) this.reach = "down";
      this.changed();
    }
  }

  /**
   * @param {string} query
   * @param {AbortSignal} signal
   */
  read(query, signal) {
    const { kind, relay, topics } = this.link;
    const names = kind === "watch" ? [topics.states] : [topics.states, topics.taps];
    return readMessages(`${relay}/${names.join()}/json?${query}`, signal);
  }

  /**
   * @param {Posted} posted
   * @param {Set<string>} onRelay
   */
  async takeState(posted, onRelay) {
    const state = await this.matches.take(posted.message);
    if (state && state.serial === this.matches.latest(state.id)?.serial) onRelay.add(state.id);
  }

  /**
   * Reads all that the relay has. A tap that it has lost counts as not sent.
   * @param {AbortSignal} signal
   */
  async catchUp(signal) {
    const began = timeNow();
    const [onRelay, nonces] = [new Set(), new Set()];
    const taps = [];
    for await (const posted of this.read("poll=1&scheduled=1&since=all", signal))
      if (posted.topic === this.link.topics.states) await this.takeState(posted, onRelay);
      else taps.push(posted);
    for (const posted of taps) nonces.add((await this.matches.adopt(posted))?.nonce);
    for (const { nonce, sent } of this.matches.tapsIn())
      if (sent < began && !nonces.has(nonce)) this.matches.changeTap(nonce, { sent: 0, kept: 0 });
    this.onRelay = onRelay;
  }

  /**
   * It goes back far enough to cover the poll.
   * @param {AbortSignal} signal
   */
  async listen(signal) {
    for await (const posted of this.read("since=2m", signal)) {
      if (posted.topic === this.link.topics.states) await this.takeState(posted, this.onRelay);
      else await this.matches.adopt(posted);
      this.changed();
      if (this.matches.isRevoked()) return;
    }
  }

  /** @param {Set<string>} done */
  nextToSend(done) {
    const open = this.matches.tapsIn().filter((tap) => !tap.answer && !done.has(tap.nonce));
    return open.find((tap) => tap.sent < timeNow() - REPEAT_AFTER);
  }

  /* In order, and again later after a failure. A repeat does no harm. */
  async send() {
    if (this.isSending) return;
    this.isSending = true;
    clearTimeout(this.retry);
    try {
      for (let done = new Set(), tap; (tap = this.nextToSend(done)); done.add(tap.nonce)) {
        const kept = await postLastingly(`${this.link.relay}/${this.link.topics.taps}`, tap.text);
        this.matches.changeTap(tap.nonce, { sent: timeNow(), kept });
      }
      this.failedSends = 0;
    } catch {
      this.retry = setTimeout(() => this.send(), restAfter(++this.failedSends));
    }
    this.isSending = false;
    this.changed();
  }
}

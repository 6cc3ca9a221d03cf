/* Reads a link's relay into its matches, for as long as the page is open. */
import { matchOrTable } from "./matches.js";
import { LoginPage, readMessages, restAfter } from "./relay.js";
import { Sender } from "./sender.js";
import { HOUR, MINUTE, timeNow } from "./time.js";

/** @import { Matches } from "./matches.js" */
/** @import { Posted } from "./relay.js" */
/** @import { State, TableState } from "./types.js" */

export class Connection {
  /**
   * @param {Matches} matches
   * @param {() => void} changed
   */
  constructor(matches, changed) {
    this.matches = matches;
    this.link = matches.link;
    this.changed = changed;
    /** @type {"trying" | "live" | "down" | "walled"} */
    this.status = "trying";
    /** @type {Set<string>} the matches and tables whose latest known state the relay still has */
    this.onRelay = new Set();
    this.attempt = new AbortController();
    this.sender = new Sender(matches, changed);
  }

  async run() {
    for (let failures = 0; !this.matches.isRevoked(); failures++) {
      const began = timeNow();
      this.attempt = new AbortController();
      const renewal = setTimeout(() => this.wake(), 1000 * HOUR);
      await this.connect(this.attempt.signal);
      clearTimeout(renewal);
      if (timeNow() > began + MINUTE) failures = 0;
      await this.rest(restAfter(failures));
    }
  }

  isCutOff() {
    return this.status === "down" || this.status === "walled";
  }

  /* A connection that has slept may be dead without knowing it. */
  wake() {
    this.attempt.abort();
  }

  /**
   * Whether the relay has forgotten a match or an event that goes on.
   * @param {State | TableState} state
   */
  hasLost(state) {
    return this.status === "live" && !matchOrTable(state).over && !this.onRelay.has(state.id);
  }

  /** @param {number} milliseconds */
  rest(milliseconds) {
    const { signal } = this.attempt;
    return new Promise((resolve) => {
      setTimeout(resolve, signal.aborted ? 0 : milliseconds);
      signal.addEventListener("abort", resolve);
    });
  }

  /** @param {AbortSignal} signal */
  async connect(signal) {
    try {
      await this.catchUp(signal);
      this.status = "live";
      this.changed();
      void this.sender.send();
      await this.listen(signal);
    } catch (error) {
      if (!signal.aborted) this.status = error instanceof LoginPage ? "walled" : "down";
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
}

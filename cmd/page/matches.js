/* What this browser knows by one link: the latest state of each match and table, and the taps. */
import { choicesIn } from "./choices.js";
import { FORMAT, readState } from "./link.js";
import { Memory } from "./memory.js";
import { isCurrent, makeTap, readTap } from "./tap.js";
import { DAY, timeNow } from "./time.js";

/** @import { Link, Remark, State, TableState, Tap } from "./types.js" */

const FINISHED_ARE_KEPT = 30 * DAY;

/** @type {Memory<string>} the fragments of guests' links, by their names */
export const openedLinks = new Memory("link");

/**
 * Either has a name, and may be over.
 * @param {State | TableState} state
 */
export const matchOrTable = (state) => ("table" in state ? state.table : state);

/**
 * A state has room for the latest remarks only.
 * @param {State} state
 * @param {Remark[]} known
 * @returns {State}
 */
function withEarlierRemarks(state, known) {
  /** @param {Remark} old */
  const isLeftOut = (old) => !state.remarks.some((r) => r.by === old.by && r.number === old.number);
  const earlier = known.filter(isLeftOut).slice(0, state.omitted);
  const remarks = [...earlier, ...state.remarks];
  return { ...state, omitted: state.omitted - earlier.length, remarks };
}

const GONE_BACK =
  "This board is older than the one that this page had. The host may have loaded a backup.";

/**
 * The warning stays until the match moves on.
 * @param {State} state
 * @param {State | undefined} known
 * @returns {State}
 */
function withWarningIfOlder(state, known) {
  if (!state.seat || !known?.seat) return state;
  const [now, then] = [state.seat.moment, known.seat.moment];
  const [entries, before] = [now, then].map((moment) => moment.split(",", 2).map(Number));
  const hasFewer = entries.some((count, side) => count < before[side]);
  const isOlder = hasFewer || (now === then && known.warnings.includes(GONE_BACK));
  return isOlder ? { ...state, warnings: [...state.warnings, GONE_BACK] } : state;
}

export class Matches {
  /** @param {Link} link */
  constructor(link) {
    this.link = link;
    /** @type {Memory<State>} */
    this.states = new Memory(`${link.id}.state`);
    /** @type {Memory<TableState>} */
    this.tables = new Memory(`${link.id}.table`);
    /** @type {Memory<Tap>} */
    this.taps = new Memory(`${link.id}.tap`);
    /** @type {Memory<string>} of remarks, by match */
    this.drafts = new Memory(`${link.id}.draft`);
    /** @type {Memory<boolean>} by match */
    this.shown = new Memory(`${link.id}.shown`);
    /** @type {Memory<boolean>} */
    this.revoked = new Memory("revoked");
    this.needsNewerPage = false;
    for (const state of this.all())
      if (matchOrTable(state).over && state.time < timeNow() - FINISHED_ARE_KEPT)
        this.forget(state.id);
  }

  all() {
    return [...this.states.values(), ...this.tables.values()];
  }

  /* That a match is removed is news only to whoever has seen it. Its state is kept even so, since
   * the relay may still bring an earlier one. */
  toShow() {
    return this.states.values().filter((state) => !state.removed || this.shown.get(state.id));
  }

  /** @param {string} id of a match or a table */
  latest(id) {
    return this.states.get(id) ?? this.tables.get(id);
  }

  isRevoked() {
    return Boolean(this.revoked.get(this.link.id));
  }

  /**
   * Oldest first.
   * @param {string} [id] of a match; or else those of all
   */
  tapsIn(id) {
    const taps = this.taps.values().filter((tap) => !id || tap.match === id);
    return taps.sort((one, other) => one.made - other.made);
  }

  /** @param {string} id */
  forget(id) {
    for (const tap of this.tapsIn(id)) this.taps.remove(tap.nonce);
    this.states.remove(id);
    this.tables.remove(id);
    this.drafts.remove(id);
    this.shown.remove(id);
  }

  /**
   * @param {string} text from anyone
   * @returns {Promise<State | TableState | null>} the state, even an old one, if the host has signed it
   */
  async take(text) {
    const state = await readState(this.link, text);
    if (!state) return null;
    if (state.format !== FORMAT) this.needsNewerPage = true;
    else if ("revoked" in state && state.revoked) this.revoke();
    else if (!this.isRevoked()) this.keepIfLatest(state);
    return state;
  }

  revoke() {
    this.revoked.set(this.link.id, true);
    for (const { id } of this.all()) this.forget(id);
    openedLinks.remove(this.link.name);
  }

  /** @param {State | TableState} state */
  keepIfLatest(state) {
    const known = this.latest(state.id);
    if (known && known.serial > state.serial) return;
    if ("table" in state) this.tables.set(state.id, state);
    else this.keepMatch(state);
  }

  /** @param {State} state */
  keepMatch(state) {
    const known = this.states.get(state.id);
    const whole = withEarlierRemarks(state, known?.remarks ?? []);
    this.states.set(state.id, withWarningIfOlder(whole, known));
    if (!state.seat) return;
    const { answers, moment } = state.seat;
    for (const { nonce, answer } of this.tapsIn(state.id)) {
      const isOldNews = answer && !answer.refusal && answer.moment !== moment;
      if (isOldNews) this.taps.remove(nonce);
      else if (!answer && nonce in answers)
        this.changeTap(nonce, { answer: { refusal: answers[nonce], moment } });
    }
  }

  /**
   * Reads it afresh, since another tab or an answer may have changed it.
   * @param {string} nonce
   * @param {Partial<Tap>} changes
   */
  changeTap(nonce, changes) {
    const tap = this.taps.get(nonce);
    if (tap) this.taps.set(nonce, { ...tap, ...changes });
  }

  /**
   * Does nothing where a second tap or another tab has been quicker. The host takes the same words
   * for a repeat while the first are on their way, so those get no receipt of their own.
   * @param {State} state as the page showed it
   * @param {string} kind
   * @param {string} value
   */
  async addTap(state, kind, value) {
    const tap = await makeTap(this.link, state, kind, value);
    const earlier = this.tapsIn(state.id);
    const isRepeat = earlier.some(
      (old) => !old.answer && old.kind === kind && old.value === value && kind === "remark",
    );
    if (isRepeat || !choicesIn(state, earlier).includes(kind)) return;
    for (const { nonce, answer } of earlier) if (answer) this.taps.remove(nonce);
    this.taps.set(tap.nonce, tap);
  }

  /**
   * Takes over a tap on the relay that was made in another browser, such as a messenger's own.
   * @param {{message: string, expires?: number}} posted
   * @returns {Promise<Tap | null>} the tap, new or not, if it is the link's
   */
  async adopt({ message, expires = 0 }) {
    const tap = await readTap(this.link, message);
    const seat = tap && this.states.get(tap.match)?.seat;
    if (!tap || !seat || tap.nonce in seat.answers) return tap;
    const known = this.taps.get(tap.nonce);
    /* One that is being sent is left alone, or this could undo what another tab notes of it. */
    if (known?.sent && expires > known.kept) this.changeTap(tap.nonce, { kept: expires });
    else if (!known && isCurrent(tap, seat))
      this.taps.set(tap.nonce, { ...tap, sent: tap.made, kept: expires });
    return tap;
  }
}

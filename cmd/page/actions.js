/* The buttons for all that a seat can do but move and talk. */
import { byId, make, makeButton, renew } from "./dom.js";
import { ask } from "./question.js";
import { showRules } from "./rules.js";
import { counted } from "./time.js";

/** @import { State } from "./types.js" */

/** @type {Record<string, {label: string, question?: string}>} */
const ACTIONS = {
  accept: { label: "Accept" },
  decline: { label: "Decline", question: "Say no to this match? It will not be played." },
  withdraw: { label: "Withdraw", question: "Withdraw your invitation?" },
  "draw-accept": { label: "Accept the draw", question: "End the game as a draw?" },
  "draw-decline": { label: "Play on" },
  "takeback-accept": { label: "Allow it" },
  "takeback-decline": { label: "Refuse" },
  claim: { label: "Claim the win", question: "Your opponent is out of time. Claim the win?" },
  rematch: { label: "Ask for a rematch" },
  "own-rematch": { label: "Start a rematch" },
  resume: { label: "End your pause" },
  "draw-offer": { label: "Offer a draw", question: "If it is accepted, the game ends as a draw." },
  "takeback-ask": { label: "Ask to take back", question: "Ask to take back your last move?" },
  pause: { label: "Pause", question: "Stop both clocks for a while?" },
  resign: { label: "Resign", question: "Resign, and lose this match? That cannot be undone." },
  "series-resign": {
    label: "Resign",
    question: "Resign, and lose this game of the series? That cannot be undone.",
  },
  "give-up": {
    label: "Give up the series",
    question: "Give up, and lose this game and the whole series? That cannot be undone.",
  },
};

const RARE_KINDS = ["draw-offer", "takeback-ask", "pause", "resign", "give-up"];

export class Actions {
  /**
   * @param {boolean} isHost the link is for the host's own seats
   * @param {(state: State, kind: string, value: string) => void} tap
   */
  constructor(isHost, tap) {
    this.isHost = isHost;
    this.tap = tap;
    /** @type {State | null} */
    this.state = null;
    /** @type {string[]} */
    this.choices = [];
  }

  /**
   * Whoever may decline but not accept has made the invitation. Only the host starts a match.
   * @param {string} kind
   */
  wordsFor(kind) {
    if (kind === "rematch" && this.isHost) return ACTIONS["own-rematch"];
    if (kind === "resign" && this.state?.in_series) return ACTIONS["series-resign"];
    const withdraws = kind === "decline" && !this.state?.seat?.can.includes("accept");
    return ACTIONS[withdraws ? "withdraw" : kind];
  }

  /**
   * The answer is for the state that was shown with the question.
   * @param {string} kind
   */
  async press(kind) {
    const { state } = this;
    const { label, question } = this.wordsFor(kind);
    if (!state?.seat) return;
    const days = kind === "pause" ? state.seat.leave : 0;
    const left = days ? ` You have ${counted(days, "day")} of pause left.` : "";
    const value = question ? await ask(question + left, label, days) : "";
    if (value !== null) this.tap(state, kind, value);
  }

  /**
   * @param {string[]} kinds of which the first is the likely one, if `leads`
   * @param {boolean} leads
   */
  makeButtons(kinds, leads) {
    const buttons = kinds.flatMap((kind, index) => {
      const look = leads && index === 0 ? "primary" : "";
      const button = makeButton(this.wordsFor(kind).label, () => this.press(kind), look);
      return this.choices.includes(kind) ? [button] : [];
    });
    return make("div", "buttons", ...buttons);
  }

  /** @param {State} state */
  makeInvitation(state) {
    const buttons = this.makeButtons(["accept", "decline"], true);
    if (this.choices.includes("accept")) buttons.append(makeButton("Learn to play", showRules));
    return make("div", "", make("p", "", state.terms), buttons);
  }

  /** @param {State} state */
  makeQuestions(state) {
    const offers = state.offers.map(({ kind, by, text }) => {
      const answers = by === state.seat?.side ? [] : [`${kind}-accept`, `${kind}-decline`];
      return make("div", "offer", make("p", "", text), this.makeButtons(answers, false));
    });
    const invitation = state.terms ? [this.makeInvitation(state)] : [];
    return [...invitation, ...offers, this.makeButtons(["claim", "rematch", "resume"], false)];
  }

  /**
   * @param {State} state
   * @param {string[]} choices
   */
  draw(state, choices) {
    this.state = state;
    this.choices = choices;
    renew(byId("questions"), [state.terms, state.offers, choices], () => this.makeQuestions(state));
    const rare = RARE_KINDS.filter((kind) => choices.includes(kind));
    renew(byId("actions"), rare, () => (rare.length > 0 ? [this.makeButtons(rare, false)] : []));
  }
}

/* Choosing a move: a checker, a point, and then a button. It knows only the host's lists. */
import { byId, setText } from "./dom.js";

/** @import { Marks } from "./board.js" */
/** @import { Seat } from "./types.js" */

const WALL_RULE = "a single checker cannot pass a wall";

/**
 * @param {string[]} moves
 * @param {string} from
 */
function endsOf(moves, from) {
  const pairs = moves.map((move) => move.split("/"));
  return pairs.flatMap(([start, end]) => (start === from ? [end] : []));
}

export class MovePicker {
  /**
   * @param {() => void} changed
   * @param {(move: string) => void} play
   */
  constructor(changed, play) {
    this.changed = changed;
    this.occasion = "";
    /** @type {string[]} */
    this.moves = [];
    /** @type {string[]} */
    this.blocked = [];
    this.from = "";
    this.to = "";
    this.objection = ""; /* to the last tap */
    byId("cancel").onclick = () => this.cancel();
    byId("play").onclick = () => {
      const move = this.chosen();
      this.cancel();
      if (move) play(move);
    };
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && this.from) this.cancel();
    });
  }

  /**
   * A choice lasts only while the occasion does.
   * @param {string} occasion
   * @param {Seat} [seat] if it may move
   */
  offer(occasion, seat) {
    if (occasion !== this.occasion || !seat) this.reset();
    this.occasion = occasion;
    this.moves = seat?.moves ?? [];
    this.blocked = seat?.blocked ?? [];
  }

  reset() {
    this.from = this.to = "";
    this.objection = "";
  }

  cancel() {
    this.reset();
    byId("headline").focus({ preventScroll: true });
    this.changed();
  }

  chosen() {
    if (this.moves.includes("pass")) return "pass";
    return this.to ? `${this.from}/${this.to}` : "";
  }

  /** @param {string} from */
  targetsOf(from) {
    return endsOf(this.moves, from);
  }

  /**
   * One that walls shut in can be picked too, to be told why.
   * @param {string} place
   */
  canPick(place) {
    return endsOf([...this.moves, ...this.blocked], place).length > 0;
  }

  /**
   * What a tap there comes to, as a start and perhaps an end.
   * @param {string} place
   */
  choiceAfter(place) {
    if (this.targetsOf(this.from).includes(place)) return [this.from, place];
    if (this.canPick(place)) return [place, ""];
    return this.targetsOf("bar").includes(place) ? ["bar", place] : null;
  }

  /** @param {string} place */
  objectionTo(place) {
    const { from } = this;
    if (this.blocked.includes(`${from}/${place}`))
      return `The checker on ${from} cannot go to ${place}: ${WALL_RULE}.`;
    if (!this.choiceAfter(place))
      return from ? "That checker cannot go there." : "Nothing of yours can move from there.";
    const isShutIn = this.canPick(place) && this.targetsOf(place).length === 0;
    const isTarget = this.targetsOf(from).includes(place);
    return isShutIn && !isTarget ? `The checker on ${place} cannot move: ${WALL_RULE}.` : "";
  }

  /**
   * A second tap on the same place changes no choice.
   * @param {string} place
   */
  tap(place) {
    this.objection = this.objectionTo(place);
    [this.from, this.to] = this.choiceAfter(place) ?? [this.from, ""];
    this.changed();
    if (this.to) byId("play").focus({ preventScroll: true });
  }

  /** @returns {Marks} */
  marks() {
    const sources = this.moves.map((move) => move.split("/")[0]);
    return {
      sources,
      picked: this.from,
      targets: this.targetsOf(this.from),
      planned: this.chosen(),
    };
  }

  nextStep() {
    const targets = this.targetsOf(this.from);
    if (this.moves.includes("pass")) return "You have no move.";
    if (targets.includes("off")) return "Tap your score to bear that wall off.";
    if (targets.length > 0) return `Tap where the chosen checker is to go: ${targets.join(", ")}.`;
    if (this.objection) return "Tap a checker that glows.";
    const where = this.targetsOf("bar").length > 0 ? ", or on the bar at the top" : "";
    return `Tap one of your checkers on the board${where}.`;
  }

  /** @param {boolean} withRemark whether the words in the remark's field go with the move */
  draw(withRemark) {
    const move = this.chosen();
    const deed = move === "pass" ? "Pass" : `Play ${move}`;
    byId("picker").hidden = this.moves.length === 0;
    byId("picker").classList.toggle("pinned", Boolean(move || this.objection));
    byId("play").hidden = !move;
    byId("cancel").hidden = !this.to;
    setText(byId("play"), withRemark ? `${deed}, with your remark` : deed);
    setText(byId("hint"), this.to ? "" : `${this.objection} ${this.nextStep()}`.trim());
  }
}

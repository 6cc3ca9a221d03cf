/* Stepping through a game: the buttons and keys, and the list of moves. */
import { drawChart, shareOfChart } from "./chart.js";
import { byId, makeButton, renew, setText } from "./dom.js";
import { otherSide, readPosition } from "./position.js";

/** @import { Picture } from "./board.js" */
/** @import { Game, Step } from "./types.js" */

/** @type {Record<string, string>} */
const STEP_KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };

/** @param {Step} step */
const moverOf = (step) => otherSide(readPosition(step.position).turn);

/** @param {Game} game */
export const lastPly = (game) => game.first + game.steps.length - 1;

export class GameHistory {
  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    /** @type {Game | null} */
    this.game = null;
    this.wanted = Infinity; /* which follows the game as it goes on */
    byId("first").onclick = () => this.goTo(0);
    byId("back").onclick = () => this.goTo(this.ply() - 1);
    byId("next").onclick = () => this.goTo(this.ply() + 1);
    byId("last").onclick = () => this.goTo(Infinity);
    byId("chart").onclick = ({ clientX }) =>
      this.game && this.goTo(Math.round(lastPly(this.game) * shareOfChart(clientX)));
    document.addEventListener("keydown", (event) => this.takeKey(event));
  }

  ply() {
    return this.game ? Math.max(this.game.first, Math.min(this.wanted, lastPly(this.game))) : 0;
  }

  isAtEnd() {
    return !this.game || this.ply() === lastPly(this.game);
  }

  /** @param {number} ply */
  goTo(ply) {
    this.wanted = this.game && ply < lastPly(this.game) ? ply : Infinity;
    this.changed();
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const isTaken =
      event.target instanceof Element && event.target.closest("input, textarea, dialog");
    const isPlain = !event.altKey && !event.ctrlKey && !event.metaKey;
    if (!(event.key in STEP_KEYS) || isTaken || !isPlain || byId("match").hidden) return;
    event.preventDefault();
    byId(STEP_KEYS[event.key]).click();
  }

  /**
   * @param {Game} game
   * @returns {Picture} of the board at the ply that is shown; after a pass, with the move before
   */
  show(game) {
    this.game = game;
    const index = this.ply() - game.first;
    const step = game.steps[index];
    const moved = step.move === "pass" ? (game.steps[index - 1] ?? step) : step;
    this.drawButtons(game, step);
    this.drawMoves(game);
    drawChart(game.steps, index, game.reviewed_for);
    return {
      position: step.position,
      names: { white: game.white, black: game.black },
      last: moved.move
        ? { move: moved.move, side: moverOf(moved), better: step.better }
        : undefined,
      isFinal: game.over && this.isAtEnd(),
    };
  }

  /**
   * @param {Game} game
   * @param {Step} step
   */
  drawButtons(game, step) {
    const deed = step.move ? `${this.ply()}. ${game[moverOf(step)]}: ${step.move}.` : "The start.";
    const percent = Math.round(100 * (step.chance ?? 0));
    const player = game[game.reviewed_for ?? "white"];
    const chances = step.is_draw ? " A proven draw." : ` ${player}'s chances: ${percent}%.`;
    const [isAtStart, isAtEnd] = [this.ply() === game.first, this.isAtEnd()];
    const spent = { first: isAtStart, back: isAtStart, next: isAtEnd, last: isAtEnd };
    for (const [id, isSpent] of Object.entries(spent))
      byId(id).setAttribute("aria-disabled", String(isSpent));
    setText(byId("deed"), deed + (step.chance === undefined ? "" : chances), [
      game.white,
      game.black,
    ]);
    setText(byId("mistake"), step.mistake ?? "");
  }

  /**
   * @param {Step} step
   * @param {number} ply
   */
  makeMoveButton(step, ply) {
    const label = `${ply}. ${step.move}${step.mistake ? " ?" : ""}`;
    const classes = `by-${moverOf(step)}${step.mistake ? " mistake" : ""}`;
    const button = makeButton(label, () => this.goTo(ply), classes);
    button.id = `ply${ply}`;
    button.tabIndex = -1; /* the arrow keys reach them */
    return button;
  }

  /** @param {Game} game */
  drawMoves({ first, steps }) {
    const list = byId("moves");
    renew(list, [first, steps], () =>
      steps.flatMap((step, index) => (step.move ? [this.makeMoveButton(step, first + index)] : [])),
    );
    byId("history").hidden = byId("steps").hidden = list.childElementCount === 0;
    const [old, current] = [
      list.querySelector("[aria-current]"),
      list.querySelector(`#ply${this.ply()}`),
    ];
    if (old === current) return;
    old?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "step");
    list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
  }
}

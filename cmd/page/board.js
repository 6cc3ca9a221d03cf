/* The board, for playing, watching, the replay and the rules. Each six points are a row, so that
 * checkers travel down the screen, and "six ahead" is straight below. */
import { make, makeButton, setText } from "./dom.js";
import { SIDES, readPosition } from "./position.js";

/** @import { Position } from "./position.js" */
/** @import { Side } from "./types.js" */

/**
 * A place is "bar", "off" or a point's number, as in a move.
 * @typedef {object} Marks what the side to move can do
 * @property {string[]} [sources] places that it can move from
 * @property {string} [picked] one of those
 * @property {string[]} [targets] where that can go
 * @property {string} [planned] a move that is not played yet
 */

/**
 * @typedef {object} Picture
 * @property {string} position
 * @property {Record<Side, string>} names
 * @property {{move: string, side: Side, better?: string}} [last] and the move that a review prefers
 * @property {Side} [you]
 * @property {boolean} [isFinal] the game has ended on this board
 * @property {boolean} [hasActed] the side to move has a move, or the like, on its way
 * @property {Marks} [marks]
 */

/** @typedef {{place: string, side?: Side, button: HTMLButtonElement}} Cell */

/* As class names, and as a screen reader says them. */
const MARK_WORDS = {
  left: "the last move left here",
  reached: "the last move came here",
  "better-from": "the better move leaves here",
  "better-to": "the better move comes here",
  source: "can move",
  picked: "chosen",
  target: "move here",
  leaving: "your move leaves here",
  arriving: "your move comes here",
};

/**
 * @param {Cell} cell
 * @param {Picture} picture
 * @param {Side} turn
 * @returns {(keyof MARK_WORDS)[]}
 */
function marksOn({ place, side }, { last, marks = {} }, turn) {
  const { move, better } = last && (!side || side === last.side) ? last : {};
  const [left, reached] = move?.split("/") ?? [];
  const [betterFrom, betterTo] = better?.split("/") ?? [];
  const { sources, picked, targets, planned } = !side || side === turn ? marks : {};
  const [leaving, arriving] = planned?.split("/") ?? [];
  const applies = {
    left: place === left,
    reached: place === reached,
    "better-from": place === betterFrom,
    "better-to": place === betterTo,
    source: place !== picked && sources?.includes(place),
    picked: place === picked,
    target: place !== arriving && targets?.includes(place),
    leaving: place === leaving,
    arriving: place === arriving,
  };
  const names = /** @type {(keyof MARK_WORDS)[]} */ (Object.keys(applies));
  return names.filter((name) => applies[name]);
}

/**
 * @param {Cell} cell
 * @param {Position} position
 * @param {boolean} isArriving
 * @returns {string} what it shows
 */
function drawPoint({ place, button }, position, isArriving) {
  const stack = position.points[Number(place) - 1];
  const checkers = stack ? Array(stack.isWall ? 2 : 1).fill(`checker ${stack.side}`) : [];
  if (isArriving) checkers.push(`checker ${position.turn} ghost`);
  const pile = make("span", checkers.length > 1 ? "pile wall" : "pile");
  pile.append(...checkers.map((classes) => make("span", classes)));
  button.replaceChildren(make("span", "number", place), pile);
  return `Point ${place}, ${stack ? `${stack.side} ${stack.isWall ? "wall" : "single"}` : "empty"}`;
}

/**
 * @param {HTMLElement} button
 * @param {Side} side
 * @param {Position} position
 * @param {Picture} picture
 */
function drawBar(button, side, { bar, turn }, { names, you, isFinal, hasActed }) {
  const checker = make("span", `checker ${side}${bar[side] ? "" : " ghost"}`, String(bar[side]));
  const isToMove = side === turn && !isFinal && !hasActed;
  const note = `${side === you ? "you, " : ""}${isToMove ? "to move" : side}`;
  const words = make("span", "words", make("bdi", "", names[side]), " ", make("small", "", note));
  button.replaceChildren(make("span", "pile", checker), " ", words);
  return `On the ${side} bar: ${bar[side]}, ${names[side]}, ${note}`;
}

/**
 * @param {HTMLElement} button
 * @param {Side} side
 * @param {Position} position
 * @param {Picture} picture
 */
function drawScore(button, side, { score, scorer }, { names, isFinal }) {
  const threat = isFinal ? "scored last" : "next point wins";
  const note = side === scorer ? threat : `${side}'s score`;
  const points = make("span", `score ${side}${side === scorer ? " scorer" : ""}`);
  setText(points, String(score[side]));
  button.replaceChildren(make("span", "pile", points), " ", make("small", "words", note));
  return `Borne off by ${names[side]}: ${score[side]}, ${note}`;
}

export class Board {
  /**
   * @param {HTMLElement} root
   * @param {(place: string) => void} [tapped] with "" for a tray of the side that waits
   */
  constructor(root, tapped = () => {}) {
    /** @type {(place: string, side?: Side) => Cell} */
    const cellOf = (place, side) => {
      const press = () => tapped(!side || side === this.turn ? place : "");
      return { place, side, button: makeButton("", press) };
    };
    this.root = root;
    this.turn = "";
    this.drawn = "";
    this.cells = [
      ...SIDES.map((side) => cellOf("bar", side)),
      ...Array.from({ length: 24 }, (_, index) => cellOf(String(index + 1))),
      ...SIDES.map((side) => cellOf("off", side)),
    ];
    this.arrow = make("div", "arrow");
    root.append(...this.cells.map((cell) => cell.button), this.arrow);
    new ResizeObserver(() => this.drawArrow()).observe(root);
  }

  /** @param {Picture} picture */
  draw(picture) {
    const [drawn, before] = [JSON.stringify(picture), this.root.dataset.position];
    if (drawn === this.drawn) return;
    const position = readPosition(picture.position);
    this.drawn = drawn;
    this.turn = position.turn;
    this.root.dataset.position = picture.position;
    for (const cell of this.cells) this.drawCell(cell, position, picture);
    this.drawArrow();
    if (before && before !== picture.position) this.showLastMove();
  }

  /* Along the better move. */
  drawArrow() {
    const corner = this.root.getBoundingClientRect();
    const [from, to] = [".better-from .pile", ".better-to .pile"].map((selector) => {
      const box = this.root.querySelector(selector)?.getBoundingClientRect();
      return box && { x: box.x + box.width / 2 - corner.x, y: box.y + box.height / 2 - corner.y };
    });
    this.arrow.hidden = !from || !to;
    if (!from || !to) return;
    const [across, down] = [to.x - from.x, to.y - from.y];
    this.arrow.style.translate = `${from.x}px ${from.y}px`;
    this.arrow.style.width = `${Math.hypot(across, down)}px`;
    this.arrow.style.rotate = `${Math.atan2(down, across)}rad`;
  }

  /**
   * Tab stops only where there is something to do.
   * @param {Cell} cell
   * @param {Position} position
   * @param {Picture} picture
   */
  drawCell(cell, position, picture) {
    const { place, side, button } = cell;
    const marks = marksOn(cell, picture, position.turn);
    const isLive = marks.some((mark) => ["source", "picked", "target"].includes(mark));
    const drawTray = place === "bar" ? drawBar : drawScore;
    const content = side
      ? drawTray(button, side, position, picture)
      : drawPoint(cell, position, marks.includes("arriving"));
    button.className = [side ? `tray ${place}` : "point", ...marks].join(" ");
    button.dataset.place = side ? `${side} ${place}` : place;
    button.tabIndex = isLive ? 0 : -1;
    button.setAttribute("aria-disabled", String(!isLive));
    button.setAttribute("aria-label", [content, ...marks.map((m) => MARK_WORDS[m])].join("; "));
  }

  /* The checker hops from where it was. */
  showLastMove() {
    const from = this.root.querySelector(".left .pile")?.getBoundingClientRect();
    const checker = this.root.querySelector(".reached .checker:last-child");
    if (!from || !checker || matchMedia("(prefers-reduced-motion)").matches) return;
    const to = checker.getBoundingClientRect();
    const translate = [`${from.left - to.left}px ${from.top - to.top}px`, "0 0"];
    checker.animate(
      { translate, scale: [1, 1.2, 1], zIndex: [2, 2] },
      { duration: 320, easing: "ease" },
    );
  }
}

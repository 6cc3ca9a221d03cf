/* The page with a game or an event in it, as `export` writes it. */
import { Board } from "./board.js";
import { byId, make, makeButton, renew, setText, showTop } from "./dom.js";
import { drawEventTable } from "./event_table.js";
import { drawHeading } from "./heading.js";
import { GameHistory, lastPly } from "./history.js";
import { drawRemarks, drawTalk } from "./remarks.js";

/** @import { EventTable, Game, Pairing } from "./types.js" */

const ABOUT_THE_GAME = "Grasshopper, backgammon without dice: two scores running win.";

/**
 * The plies of the mistakes that mattered most.
 * @param {Game} game
 */
const keyPlies = ({ first, steps }) =>
  steps.flatMap((step, index) => (step.mattered ? [first + index] : []));

export class Replay {
  constructor() {
    this.board = new Board(byId("board"));
    this.history = new GameHistory(() => this.history.game && this.draw(this.history.game));
    byId("caption").setAttribute("aria-live", "polite");
  }

  /**
   * A review opens at a mistake that mattered, with its reason where no scrolling is needed.
   * @param {Game} game
   */
  show(game) {
    byId("match").hidden = false;
    drawHeading(game, game.standing, game.reviewed_for ? "" : ABOUT_THE_GAME);
    drawTalk(game, false);
    if (game.reviewed_for) byId("standing").append(byId("caption"));
    this.history.wanted = keyPlies(game)[0] ?? 0;
    this.draw(game);
  }

  /** @param {Game} game */
  draw(game) {
    this.board.draw(this.history.show(game));
    const said = game.remarks.filter(
      ({ ply }) => Math.min(ply, lastPly(game)) === this.history.ply(),
    );
    drawRemarks(byId("said-here"), game, said);
    this.drawMoments(keyPlies(game));
  }

  /** @param {number[]} plies */
  drawMoments(plies) {
    renew(byId("moments"), plies, () => {
      const buttons = plies.map((ply) => makeButton(`Move ${ply}`, () => this.history.goTo(ply)));
      return plies.length > 0 ? [make("span", "fine", "Mattered:"), ...buttons] : [];
    });
    for (const [index, button] of byId("moments").querySelectorAll("button").entries())
      button.ariaCurrent = plies[index] === this.history.ply() ? "step" : null;
  }
}

/**
 * The browser's history has the game that is open, so that Back and a reload work.
 * @param {EventTable} table
 */
export function showEvent(table) {
  const replay = new Replay();
  /** @type {Element | null} */
  let opener = null;
  /** @param {Pairing} game */
  const open = (game) => {
    opener = document.activeElement;
    history.pushState({ game: table.games.indexOf(game) }, "");
    draw();
    showTop();
  };
  const draw = () => {
    const game = table.games[history.state?.game]?.replay;
    byId("event").hidden = Boolean(game);
    byId("match").hidden = byId("home").hidden = !game;
    if (game) replay.show(game);
    else drawEventTable(table, open);
    if (!game && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  };
  setText(byId("home"), "\u2039 Table");
  byId("home").onclick = () => history.back();
  addEventListener("popstate", draw);
  draw();
}

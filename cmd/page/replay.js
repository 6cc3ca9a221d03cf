/* The page with a game in it, as `export` writes it. */
import { Board } from "./board.js";
import { byId, setText } from "./dom.js";
import { GameHistory, lastPly } from "./history.js";
import { drawRemarks, drawTalk } from "./remarks.js";

/** @import { Game } from "./types.js" */

/** @param {Game} game */
export function showReplay(game) {
  const draw = () => {
    board.draw(steps.show(game));
    const said = game.remarks.filter(({ ply }) => Math.min(ply, lastPly(game)) === steps.ply());
    drawRemarks(byId("said-here"), game, said);
  };
  const board = new Board(byId("board"));
  const steps = new GameHistory(draw);
  byId("match").hidden = false;
  byId("caption").setAttribute("aria-live", "polite");
  const names = [game.white, game.black];
  setText(byId("title"), names.join(" v "), names);
  setText(byId("context"), game.context ?? "", names);
  setText(byId("headline"), game.standing);
  setText(byId("news"), "Grasshopper, backgammon without dice: two scores running win.");
  drawTalk(game, false);
  steps.wanted = 0;
  draw();
}

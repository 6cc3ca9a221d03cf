/* What stands above a game's board. */
import { byId, setText } from "./dom.js";

/** @import { Game } from "./types.js" */

/**
 * @param {Game} game
 * @param {string} headline
 * @param {string} news
 */
export function drawHeading(game, headline, news) {
  const names = [game.white, game.black];
  setText(byId("title"), names.join(" v "), names);
  setText(byId("context"), game.context ?? "", names);
  setText(byId("headline"), headline, names);
  setText(byId("news"), news);
}

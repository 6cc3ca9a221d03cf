/* Showing remarks. */
import { byId, make, renew, setText } from "./dom.js";
import { counted } from "./time.js";

/** @import { Game, Remark, Side } from "./types.js" */

/**
 * @param {Game} game
 * @param {Remark} remark
 * @param {Side} [you]
 */
function makeRemark(game, remark, you) {
  const said = make("span", "", remark.text);
  said.dir = "auto";
  const speaker = make("b", "", make("bdi", "", game[remark.by]), ": ");
  return make("p", remark.by === you ? "remark own" : "remark", speaker, said);
}

/**
 * Puts some of the game's remarks in the element, and shows the last.
 * @param {HTMLElement} parent
 * @param {Game} game
 * @param {Remark[]} remarks
 * @param {Side} [you]
 */
export function drawRemarks(parent, game, remarks, you) {
  const last = parent.lastChild;
  renew(parent, [game.white, game.black, remarks, you], () =>
    remarks.map((remark) => makeRemark(game, remark, you)),
  );
  if (parent.lastChild !== last) parent.scrollTop = parent.scrollHeight;
}

/**
 * @param {Game} game
 * @param {boolean} maySpeak
 * @param {Side} [you]
 */
export function drawTalk(game, maySpeak, you) {
  const omitted = `No room for ${counted(game.omitted, "earlier remark")}.`;
  byId("talk").hidden = !maySpeak && game.remarks.length + game.omitted === 0;
  setText(byId("omitted"), game.omitted ? omitted : "");
  drawRemarks(byId("remarks"), game, game.remarks, you);
}

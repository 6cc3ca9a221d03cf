/* One match of a link, on the screen. */
import { Actions } from "./actions.js";
import { Board } from "./board.js";
import { choicesIn, moveOnItsWay } from "./choices.js";
import { byId, setText } from "./dom.js";
import { drawHeading } from "./heading.js";
import { GameHistory, lastPly } from "./history.js";
import { MovePicker } from "./move_picker.js";
import { drawReceipts } from "./receipts.js";
import { RemarkForm } from "./remark_form.js";
import { drawRemarks, drawTalk } from "./remarks.js";
import { clockWords, headlineWords } from "./words.js";

/** @import { Matches } from "./matches.js" */
/** @import { Delivery } from "./receipts.js" */
/** @import { State, Tap } from "./types.js" */

export class MatchView {
  /**
   * @param {Matches} matches
   * @param {() => void} changed
   * @param {(state: State, kind: string, value: string) => Promise<void>} tap
   */
  constructor(matches, changed, tap) {
    this.matches = matches;
    this.changed = changed;
    /** @type {State | null} */
    this.state = null;
    this.history = new GameHistory(changed);
    this.picker = new MovePicker(changed, async (move) => {
      if (this.state) await tap(this.state, "move", move);
      this.form.sendDraft();
    });
    this.board = new Board(byId("board"), (place) => this.picker.tap(place));
    this.actions = new Actions(matches.link.kind === "mine", tap);
    this.form = new RemarkForm(
      matches.drafts,
      changed,
      (text) => this.state && tap(this.state, "remark", text),
    );
  }

  /**
   * @param {State} state
   * @param {Delivery} delivery
   */
  draw(state, delivery) {
    const taps = this.matches.tapsIn(state.id);
    const choices = choicesIn(state, taps);
    if (state.id !== this.state?.id) this.history.wanted = Infinity;
    this.state = state;
    drawHeading(state, headlineWords(state, taps), state.news);
    setText(byId("clock"), clockWords(this.matches.link, state, taps));
    this.form.draw(state.id, choices.includes("remark"));
    this.drawBoard(state, taps, choices.includes("move"));
    this.drawSaid(state);
    drawTalk(state, choices.includes("remark"), state.seat?.side);
    this.actions.draw(state, choices);
    drawReceipts(state, taps, delivery, (tap) => this.discard(tap));
  }

  /**
   * A remark goes back into its field, so that no words are lost.
   * @param {Tap} tap
   */
  discard(tap) {
    if (tap.kind === "remark" && !this.form.field.value) this.form.setDraft(tap.value);
    this.matches.taps.remove(tap.nonce);
    this.changed();
  }

  /**
   * @param {State} state
   * @param {Tap[]} taps
   * @param {boolean} mayMove
   */
  drawBoard(state, taps, mayMove) {
    const picture = this.history.show(state);
    const isPresent = this.history.isAtEnd();
    const sent = moveOnItsWay(state, taps);
    this.picker.offer(
      `${state.id} ${picture.position}`,
      mayMove && isPresent ? state.seat : undefined,
    );
    this.picker.draw(this.form.hasDraft());
    const marks = sent && isPresent ? { planned: sent.value } : this.picker.marks();
    const hasActed = isPresent && !mayMove && Boolean(state.seat?.moves.length);
    this.board.draw({ ...picture, you: state.seat?.side, hasActed, marks });
    byId("earlier").hidden = isPresent;
    byId("caption").hidden = isPresent;
  }

  /**
   * The opponent's latest remark stands above the board too, where a phone shows it at once.
   * @param {State} state
   */
  drawSaid(state) {
    const you = state.seat?.side;
    const latest = state.remarks
      .slice(-1)
      .filter((r) => r.by !== you && r.ply >= lastPly(state) - 1);
    const here = state.remarks.filter((remark) => remark.ply === this.history.ply());
    drawRemarks(byId("said-last"), state, latest);
    drawRemarks(byId("said-here"), state, here, you);
  }
}

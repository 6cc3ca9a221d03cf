/* Writing a remark. Each match has its own draft. */
import { toBytes } from "./bytes.js";
import { byId } from "./dom.js";
import { MAX_REMARK_BYTES } from "./tap.js";

/** @import { Memory } from "./memory.js" */

export class RemarkForm {
  /**
   * @param {Memory<string>} drafts
   * @param {() => void} changed
   * @param {(text: string) => void} say
   */
  constructor(drafts, changed, say) {
    this.field = /** @type {HTMLInputElement} */ (byId("remark"));
    this.drafts = drafts;
    this.match = "";
    this.field.oninput = () => {
      this.noteDraft();
      changed();
    };
    byId("say").onsubmit = (event) => {
      const text = this.field.value.trim();
      event.preventDefault();
      this.setDraft("");
      if (text) say(text);
    };
  }

  /** Whether there are words that a move would take along. */
  hasDraft() {
    return !byId("say").hidden && this.field.value.trim() !== "" && this.field.validity.valid;
  }

  sendDraft() {
    if (this.hasDraft()) /** @type {HTMLFormElement} */ (byId("say")).requestSubmit();
  }

  /** @param {string} text */
  setDraft(text) {
    this.field.value = text;
    this.noteDraft();
  }

  noteDraft() {
    const { value } = this.field;
    const isTooLong = toBytes(value).length > MAX_REMARK_BYTES;
    this.field.setCustomValidity(isTooLong ? "That is too long for one remark." : "");
    if (value) this.drafts.set(this.match, value);
    else this.drafts.remove(this.match);
  }

  /**
   * @param {string} match
   * @param {boolean} isAllowed
   */
  draw(match, isAllowed) {
    byId("say").hidden = !isAllowed;
    if (match === this.match) return;
    this.match = match;
    this.setDraft(this.drafts.get(match) ?? "");
  }
}

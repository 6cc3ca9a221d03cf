/* The page as a link opens it: which screen it shows. */
import { hasBell, showBell } from "./bell.js";
import { Connection } from "./connection.js";
import { byId, makeButton, renew, setText, showTop } from "./dom.js";
import { drawEventTable } from "./event_table.js";
import { drawAge, drawNotices } from "./freshness.js";
import { drawList, sortedRows } from "./list.js";
import { MatchView } from "./match_view.js";
import { showTrouble } from "./trouble.js";
import { hostWords } from "./words.js";

/** @import { Row } from "./list.js" */
/** @import { Matches } from "./matches.js" */
/** @import { Delivery } from "./receipts.js" */
/** @import { State } from "./types.js" */

const EMPTY_TROUBLES = { trying: "fetching", live: "empty", down: "unreached", walled: "login" };

export class LinkPage {
  /** @param {Matches} matches */
  constructor(matches) {
    const draw = () => this.draw();
    this.matches = matches;
    this.link = matches.link;
    this.connection = this.link.relay ? new Connection(matches, draw) : null;
    this.view = new MatchView(matches, draw, (state, kind, value) => this.tap(state, kind, value));
  }

  start() {
    const draw = () => this.draw();
    const wake = () => document.hidden || this.connection?.wake();
    byId("home").onclick = () => this.open("");
    addEventListener("popstate", draw);
    addEventListener("storage", draw); /* from another tab */
    addEventListener("online", wake);
    document.addEventListener("visibilitychange", wake);
    setInterval(draw, 30000); /* for the clocks */
    if (hasBell(this.link)) showBell(this.link);
    draw();
    void this.connection?.run();
  }

  /**
   * @param {State} state
   * @param {string} kind
   * @param {string} value
   */
  async tap(state, kind, value) {
    await this.matches.addTap(state, kind, value);
    void this.connection?.sender.send();
    this.draw();
    byId("receipts").lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  /**
   * The browser's history has the choice, so that Back and a reload work.
   * @param {string} id of a match or a table, or "" for the list
   */
  open(id) {
    history.pushState({ match: id }, "");
    this.draw();
    showTop();
  }

  /** @param {number} count of matches and tables */
  trouble(count) {
    if (this.matches.isRevoked()) return "revoked";
    if (this.matches.needsNewerPage) return "old-page";
    return count > 0 ? "" : EMPTY_TROUBLES[this.connection?.status ?? "live"];
  }

  draw() {
    const rows = sortedRows(this.matches);
    const all = [...rows.map((row) => row.state), ...this.matches.tables.values()];
    const waiting = rows.filter((row) => row.waits);
    const trouble = this.trouble(all.length);
    document.title = waiting.length > 0 ? `(${waiting.length}) Grasshopper` : "Grasshopper";
    showTrouble(trouble);
    if (trouble) return;
    for (const row of rows) this.matches.shown.set(row.state.id, true);
    if (!history.state && all.length === 1) history.replaceState({ match: all[0].id }, "");
    const state = all.find(({ id }) => id === history.state?.match);
    const table = state && "table" in state ? state.table : undefined;
    const shown = rows.find((row) => row.state.id === state?.id);
    const others = waiting.filter((row) => row !== shown);
    byId("list").hidden = Boolean(state);
    byId("match").hidden = !shown;
    byId("event").hidden = !table;
    byId("home").hidden = !state || all.length === 1;
    byId("bell").hidden = !hasBell(this.link);
    setText(byId("waiting"), others.length > 0 ? String(others.length) : "");
    if (shown) this.drawMatch(shown, rows, others);
    else if (table) drawEventTable(table);
    else this.drawRows(rows);
    drawNotices(this.connection, state);
    drawAge(this.connection, state, (id) => this.hide(id));
  }

  /** @param {Row[]} rows */
  drawRows(rows) {
    setText(byId("title"), "Your matches");
    drawList(rows, this.matches.tables.values(), (id) => this.open(id));
  }

  /**
   * @param {Row} shown
   * @param {Row[]} rows
   * @param {Row[]} others which wait
   */
  drawMatch({ state, waits }, rows, others) {
    const rematch = rows.find((row) => row.state.follows === state.id);
    const next = waits ? undefined : (rematch ?? others[0])?.state;
    const sequel = state.series_goes_on ? "the next game" : "the rematch";
    const label = `Go to ${rematch ? sequel : "the next match that waits"}`;
    const can = state.seat?.can.filter((kind) => kind !== "rematch" || !rematch) ?? [];
    this.view.draw({ ...state, seat: state.seat && { ...state.seat, can } }, this.delivery(state));
    renew(byId("onward"), [next?.id, label], () =>
      next ? [makeButton(label, () => this.open(next.id), "primary")] : [],
    );
  }

  /**
   * @param {State} state
   * @returns {Delivery}
   */
  delivery(state) {
    const { connection } = this;
    return {
      host: hostWords(this.link, state),
      byHand: !connection,
      isFailing: Boolean(connection && (connection.isCutOff() || connection.sender.failures > 0)),
      isLost: Boolean(connection?.hasLost(state)),
      lacksStorage: this.matches.taps.unsaved.size > 0,
    };
  }

  /** @param {string} id */
  hide(id) {
    this.matches.forget(id);
    this.open("");
  }
}

/* Starts the page: as an export if it has one in it, and else by the link in its address. */
import { hasBell } from "./bell.js";
import { byId } from "./dom.js";
import { ignoreStrayTaps } from "./double_tap.js";
import { LinkTrouble, readLink } from "./link.js";
import { LinkPage } from "./link_page.js";
import { Matches, openedLinks } from "./matches.js";
import { Replay, showEvent } from "./replay.js";
import { showRules } from "./rules.js";
import { offerRemedies, showTrouble } from "./trouble.js";

/**
 * A ring on the phone leads here with only a link's name, since it passes through the relay.
 * @param {string} fragment
 */
function findLink(fragment) {
  const whole = /^[0-9a-f]{8}$/.test(fragment) ? openedLinks.get(fragment) : fragment;
  if (!whole) throw new LinkTrouble(fragment ? "unknown" : "bare");
  return readLink(whole);
}

async function openLink() {
  const link = await findLink(location.hash.slice(1));
  const matches = new Matches(link);
  if (hasBell(link) && !matches.isRevoked()) openedLinks.set(link.name, link.fragment);
  if (link.state) {
    const state = await matches.take(link.state);
    if (!state) throw new LinkTrouble("damaged");
    if (!history.state) history.replaceState({ match: state.id }, "");
  }
  new LinkPage(matches).start();
}

/** @param {unknown} error */
function explainFailure(error) {
  showTrouble(error instanceof LinkTrouble ? error.message : "old-browser");
  if (!(error instanceof LinkTrouble)) throw error;
}

const exported = JSON.parse(byId("game").textContent || "null");
ignoreStrayTaps();
byId("learn").onclick = showRules;
if (exported?.table) {
  showEvent(exported.table);
} else if (exported) {
  new Replay().show(exported);
} else {
  addEventListener("hashchange", () => location.reload());
  offerRemedies();
  openLink().catch(explainFailure);
}

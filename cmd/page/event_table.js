/* An event's standings, notes, cross-table and rounds. */
import { byId, isolated, make, makeButton, renew, setText } from "./dom.js";

/** @import { Entrant, EventTable, Pairing } from "./types.js" */

/** @typedef {(game: Pairing) => void} OpenReplay */

/* White's and Black's, by the result. */
const GAME_POINTS = {
  "1-0": "10",
  "0-1": "01",
  draw: "\u00bd\u00bd",
  "0-0": "00",
  "": "\u00b7\u00b7",
};

/* What the cross-table's key says of the marks that need it. */
const MARK_KEY = {
  "+": "won by forfeit",
  "\u2212": "lost by forfeit",
  "?": "disputed",
  "\u00b7": "to come",
};

/**
 * White's and Black's in the cross-table.
 * @param {Pairing} game
 */
function marksOf({ result, note }) {
  const points = GAME_POINTS[result];
  if (note === "forfeit") return points.replaceAll("1", "+").replaceAll("0", "\u2212");
  return note === "disputed" ? "??" : points;
}

/** @param {Pairing[]} games */
function keyWords(games) {
  const marks = games.map(marksOf).join("");
  const used = Object.entries(MARK_KEY).filter(([mark]) => marks.includes(mark));
  return ["1 won, \u00bd drawn, 0 lost", ...used.map((pair) => pair.join("\u00a0"))].join(", ");
}

/** @param {EventTable} table */
export const namesIn = (table) => table.players.map((player) => player.name);

/** @param {Entrant} player */
const makeName = (player) => make("bdi", "", player.name);

/**
 * @param {"col" | "row"} scope
 * @param {(Node | string)[]} children
 */
function makeHeading(scope, ...children) {
  const heading = make("th", "", ...children);
  heading.scope = scope;
  return heading;
}

/**
 * @param {string} caption
 * @param {(Node | string)[]} columns
 * @param {Node[]} rows
 */
function makeTable(caption, columns, rows) {
  const head = make("tr", "", ...columns.map((column) => makeHeading("col", column)));
  const parts = [make("thead", "", head), make("tbody", "", ...rows)];
  return make("table", "", make("caption", "", caption), ...parts);
}

/**
 * @param {string} label
 * @param {Pairing} game
 * @param {OpenReplay} open
 */
function makeResult(label, game, open) {
  return game.replay
    ? makeButton(label, () => open(game), "result")
    : make("span", "result", label);
}

/** @param {EventTable} table */
function makeStandings({ players }) {
  const rows = players.map((player) => {
    const name = makeHeading("row", makeName(player));
    if (player.withdrawn) name.append(" ", make("small", "withdrawn", "withdrawn"));
    const [rank, ...figures] = [player.rank, player.points, player.played, player.tiebreak].map(
      (figure) => make("td", "", String(figure)),
    );
    return make("tr", "", rank, name, ...figures);
  });
  return makeTable("Standings", ["Rank", "Player", "Points", "Played", "Tiebreak"], rows);
}

/**
 * @param {Pairing[]} games
 * @param {number} own
 * @param {number} other
 * @param {OpenReplay} open
 */
function makeMeetings(games, own, other, open) {
  const cell = make("td", own === other ? "self" : "");
  for (const game of games) {
    const side = game.white === own ? 0 : 1;
    const seats = [game.white, game.black];
    if (seats[side] !== own || seats[1 - side] !== other) continue;
    const result = makeResult(marksOf(game)[side], game, open);
    if (game.replay) result.tabIndex = -1; /* Tab reaches each game once, in its round */
    if (cell.firstChild) cell.append(" ");
    cell.append(result);
  }
  return cell;
}

/**
 * A column has room only for the number of its player's row.
 * @param {EventTable} table
 * @param {OpenReplay} open
 */
function makeCrossTable({ players, games }, open) {
  const columns = players.map((player, index) =>
    make("span", "", `${index + 1} `, make("bdi", "unseen", player.name)),
  );
  const rows = players.map((player, own) => {
    const name = make("div", "", make("small", "", `${own + 1} `), makeName(player));
    const cells = players.map((_, other) => makeMeetings(games, own, other, open));
    return make("tr", "", makeHeading("row", name), ...cells);
  });
  return makeTable("Cross-table", ["Player", ...columns], rows);
}

/**
 * @param {EventTable} table
 * @param {Pairing} game
 * @param {OpenReplay} open
 */
function makePairing(table, game, open) {
  const [white, black] = [table.players[game.white], table.players[game.black]];
  const score = game.result ? [...GAME_POINTS[game.result]].join("\u2013") : "v";
  const result = makeResult(score, game, open);
  const note = make("small", "", game.note);
  if (game.replay) result.ariaLabel = `${white.name} ${score} ${black.name}: replay`;
  const cells = [[makeName(white)], [result, note], [makeName(black)]];
  return make("tr", "", ...cells.map((cell) => make("td", "", ...cell)));
}

/**
 * @param {EventTable} table
 * @param {OpenReplay} open
 */
function makeRounds(table, open) {
  const rounds = [...new Set(table.games.map((game) => game.round))].sort((a, b) => a - b);
  return rounds.map((round) => {
    const games = table.games.filter((game) => game.round === round);
    const rows = games.map((game) => makePairing(table, game, open));
    return make("div", "card", makeTable(`Round ${round}`, ["White", "Result", "Black"], rows));
  });
}

/**
 * @param {EventTable} table
 * @param {OpenReplay} [open]
 */
export function drawEventTable(table, open = () => {}) {
  const { name, players, games, notes } = table;
  const names = namesIn(table);
  setText(byId("title"), name, [name]);
  setText(byId("event-standing"), table.standing, names);
  setText(byId("event-terms"), table.terms, names);
  setText(byId("cross-key"), keyWords(games));
  byId("event-notes").hidden = notes.length === 0;
  byId("event-hint").hidden = !games.some((game) => game.replay);
  renew(byId("notes"), notes, () => notes.map((note) => make("li", "", ...isolated(note, names))));
  renew(byId("standings"), players, () => [makeStandings(table)]);
  renew(byId("cross"), [names, games], () => [makeCrossTable(table, open)]);
  renew(byId("rounds"), [names, games], () => makeRounds(table, open));
}

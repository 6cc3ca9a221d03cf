#include "cmd/view/event_table.h"

#include "cmd/view/event_words.h"
#include "cmd/view/screen.h"
#include "core/text/columns.h"
#include "core/text/json.h"
#include "core/text/plain.h"
#include "core/text/text.h"

#define LONG_SILENCE (7 * DAY)

enum { NAME_COLUMNS = 24, CROSS_NAME_COLUMNS = 14, CELL_COLUMNS = 3 };

/* The tables */

static int name_width(const Event *event, int most) {
    int width = (int)strlen("Player");
    for (unsigned player = 0; player < event->roster.count; player++)
        if (text_width(event_player(event, player)) > width)
            width = text_width(event_player(event, player));
    return width < most ? width : most;
}

static void add_standings(Buffer *out, const Event *event, const Crosstable *table) {
    int width = name_width(event, NAME_COLUMNS);
    buffer_printf(out, "\nRank  %-*s  Points  Games  Tiebreak\n", width, "Player");
    for (const Placing *row = table->placings; row < table->placings + table->placing_count;
         row++) {
        buffer_printf(out, "%4u  ", row->rank);
        text_add_column(out, event_player(event, row->player), width);
        buffer_printf(out, "  %6.1f  %5u  %8.2f%s\n", row->points, row->played, row->tiebreak,
                      event_withdrawal(event, row->player) ? "  withdrawn" : "");
    }
}

static bool is_between(const Fixture *game, unsigned player, unsigned other) {
    return player != other && fixture_seat(game, player) != NOBODY &&
           fixture_seat(game, other) != NOBODY;
}

static const char *mark_of(const Fixture *game, unsigned player, Style style) {
    Score score = fixture_score(game);
    if (!score)
        return game->is_disputed ? "?" : ".";
    if (score == SCORE_DRAW)
        return style.unicode ? "\u00BD" : "=";
    bool has_won = score_points(score, fixture_seat(game, player)) > 0;
    return game->is_forfeit ? has_won ? "+" : "-" : has_won ? "1" : "0";
}

static void add_cell(Buffer *out, Style style, const Crosstable *table, unsigned player,
                     unsigned other) {
    const char *marks = "";
    if (player == other)
        marks = formatted("x");
    for (const Fixture *game = table->games; game < table->games + table->game_count; game++)
        if (is_between(game, player, other))
            marks = formatted("%s%s", marks, mark_of(game, player, style));
    buffer_printf(out, "%*s%s", CELL_COLUMNS - text_width(marks), "", marks);
}

static void add_key(Buffer *out, Style style, const Crosstable *table) {
    bool has_forfeit = false, has_dispute = false;
    for (const Fixture *game = table->games; game < table->games + table->game_count; game++) {
        has_forfeit |= game->is_forfeit;
        has_dispute |= game->is_disputed && !game->decided;
    }
    buffer_printf(out, "1 won, %s drawn, 0 lost%s%s%s\n", style.unicode ? "\u00BD" : "=",
                  has_forfeit ? ", + and - by forfeit" : "", has_dispute ? ", ? disputed" : "",
                  crosstable_count_open(table, MAX_ROUNDS) ? ", . to come" : "");
}

static void add_cross(Buffer *out, Style style, const Event *event, const Crosstable *table) {
    int width = name_width(event, CROSS_NAME_COLUMNS);
    buffer_printf(out, "\n%*s", 3 + width, "");
    for (unsigned column = 0; column < table->placing_count; column++)
        buffer_printf(out, "%*u", CELL_COLUMNS, column + 1);
    for (unsigned row = 0; row < table->placing_count; row++) {
        buffer_printf(out, "\n%2u ", row + 1);
        text_add_column(out, event_player(event, table->placings[row].player), width);
        for (unsigned column = 0; column < table->placing_count; column++)
            add_cell(out, style, table, table->placings[row].player,
                     table->placings[column].player);
    }
    buffer_add_char(out, '\n');
    add_key(out, style, table);
}

static const char *entrant_words(const StoredEvent *stored, unsigned player) {
    const Event *event = &stored->event;
    static const char *const kinds[] = {"has joined", "a guest, by mail", "a guest, by link",
                                        "the computer"};
    if (event_withdrawal(event, player))
        return "withdrawn";
    if (event_key(event, player))
        return kinds[event->roster.entrants[player].kind];
    return stored->seat == player + 1 ? "has asked to join" : "has not joined";
}

static void add_roster(Buffer *out, const StoredEvent *stored) {
    const Event *event = &stored->event;
    buffer_add_char(out, '\n');
    for (unsigned player = 0; player < event->roster.count; player++) {
        buffer_add(out, "  ");
        text_add_column(out, event_player(event, player), name_width(event, NAME_COLUMNS));
        buffer_printf(out, "  %s\n", entrant_words(stored, player));
    }
}

/* The rest */

bool event_awaits_answer(const StoredEvent *stored) {
    return !stored_event_takes_part(stored) && !stored->is_removed &&
           event_words_absent(&stored->event)[0];
}

static void add_invitation(Buffer *out, const StoredEvent *stored, const char *command) {
    Route route;
    if (route_from_spec(&route, stored->event.roster.route, IGNORED) &&
        route_type(&route)->target == TARGET_TOPIC)
        buffer_printf(out, "If you join, your turns will be sent to\n  %s\n",
                      stored->event.roster.route);
    buffer_printf(out, "To play: %s join %s\nTo put it away: %s remove %s\n", command, stored->name,
                  command, stored->name);
}

static const char *joined_words(const StoredEvent *stored) {
    const Event *event = &stored->event;
    bool is_confirmed = stored_event_own_player(stored) + 1 == stored->seat;
    return formatted("You have joined as %s%s. Once %s starts it, %s brings your games.",
                     event_player(event, stored->seat - 1),
                     is_confirmed ? "" : "; the organiser has yet to confirm that",
                     event->roster.organiser,
                     stored_event_route(stored) ? "'grasshopper play'" : "their next code");
}

void event_screen_add_advice(Buffer *out, Style style, const StoredEvent *stored) {
    const Event *event = &stored->event;
    const char *command = style.at_prompt ? "event" : "grasshopper event", *name = stored->name;
    if (event_awaits_answer(stored))
        add_invitation(out, stored, command);
    else if (!stored_event_takes_part(stored))
        buffer_printf(out, "%sThis store takes no part. If you do: %s join %s\n",
                      event_open_rounds(event) ? "It has begun. " : "", command, name);
    else if (stored_event_has_lost_seat(stored))
        screen_add_sentence(out, style,
                            formatted("Warning: you have no seat, since that of %s was taken or "
                                      "withdrawn first. Tell %s.",
                                      event_player(event, stored->seat - 1),
                                      event->roster.organiser));
    else if (event_open_rounds(event))
        return;
    else if (!stored_event_is_ours(stored) && stored->seat)
        screen_add_sentence(out, style, joined_words(stored));
    else if (event_words_absent(event)[0])
        buffer_printf(out, "The invitation: %s code %s\nOnce they have joined: %s start %s\n",
                      command, name, command, name);
    else
        buffer_printf(out, "To begin: %s start %s\n", command, name);
}

static void add_lost_games(Buffer *out, Style style, const Progress *progress) {
    unsigned lost = 0;
    for (unsigned i = 0; i < progress->table.game_count; i++)
        lost += progress->notes[i].is_lost;
    if (lost > 0)
        screen_add_sentence(
            out, style,
            formatted("Warning: this table lacks %u of the games. 'grasshopper sync' "
                      "makes those that are due, 'restore' lists any that were "
                      "removed, and 'verify' any that are damaged.",
                      lost));
}

static bool is_held_up(const GameNote *note, Time now) {
    return note->awaited != NOBODY &&
           now > (note->deadline ? note->deadline + CLAIM_GRACE : note->since + LONG_SILENCE);
}

void event_screen_add_rulings_due(Buffer *out, Style style, const StoredEvent *stored,
                                  const Progress *progress) {
    const char *command = style.at_prompt ? "event" : "grasshopper event";
    for (unsigned i = 0; stored_event_is_ours(stored) && i < progress->table.game_count; i++) {
        const Fixture *game = &progress->table.games[i];
        const char *name = progress->notes[i].name;
        if (game->is_disputed && !game->decided)
            buffer_printf(out, "To settle a dispute: %s rule %s %s RESULT\n", command, stored->name,
                          name);
        else if (game->is_forfeit && game->played && game->played != game->decided)
            buffer_printf(
                out,
                "%s counts as a forfeit, but ended %s. For that to count:\n  %s rule %s %s %s\n",
                name, score_name(game->played), command, stored->name, name,
                score_name(game->played));
    }
}

static void add_remedies(Buffer *out, Style style, const StoredEvent *stored,
                         const Progress *progress) {
    bool has_delay = false;
    for (unsigned i = 0; i < progress->table.game_count; i++)
        has_delay |= is_held_up(&progress->notes[i], time_now());
    if (has_delay && stored_event_is_ours(stored))
        screen_add_sentence(
            out, style,
            formatted("If a player stays silent, 'event withdraw' ends all their games, and 'event "
                      "rule' one of those that 'status --all' lists."));
    event_screen_add_rulings_due(out, style, stored, progress);
}

static void add_notes(Buffer *out, Style style, const StoredEvent *stored,
                      const Progress *progress) {
    AUTO(Names) notes = {0};
    event_words_add_delays(&notes, &stored->event, progress);
    event_words_add_decisions(&notes, &stored->event, progress);
    for (size_t i = 0; i < notes.count; i++)
        screen_add_sentence(out, style, formatted("%s", notes.items[i]));
    if (stored_event_takes_part(stored))
        add_lost_games(out, style, progress);
    for (const EventRoute *event_route = stored->routes;
         event_route < stored->routes + stored->route_count; event_route++)
        if (event_route->stopped)
            screen_add_sentence(out, style,
                                formatted("%s has asked for no more mail.",
                                          event_player(&stored->event, event_route->number)));
        else if (event_route->progress.problem[0])
            screen_add_sentence(out, style,
                                formatted("Not delivered: %s", event_route->progress.problem));
}

void event_screen_add(Buffer *out, Style style, const StoredEvent *stored,
                      const Progress *progress) {
    const Event *event = &stored->event;
    AUTO(Buffer) rest = {0};
    style_add(out, style, INK_BOLD, stored->name);
    buffer_add_char(out, '\n');
    screen_add_sentence(out, style, event_words_terms(event));
    if (progress->phase == PHASE_INVITED || !stored_event_takes_part(stored)) {
        add_roster(out, stored);
    } else {
        screen_add_sentence(out, style, event_words_standing(event, progress));
        add_standings(out, event, &progress->table);
        add_cross(out, style, event, &progress->table);
    }
    add_notes(&rest, style, stored, progress);
    add_remedies(&rest, style, stored, progress);
    event_screen_add_advice(&rest, style, stored);
    buffer_printf(out, "%s%s", rest.length ? "\n" : "", buffer_text(&rest));
}

/* CSV */

/* In any script's form, and after any blanks. */
static bool begins_formula(const char *text) {
    AUTO(Buffer) plain = {0};
    plain_add(&plain, text);
    const char *start = buffer_text(&plain) + strspn(buffer_text(&plain), " \"");
    return (*start && strchr("=+-@", *start));
}

/* An apostrophe makes text of a cell. A spreadsheet that splits at semicolons finds more cells than
 * were written, so each of those gets one too. */
static void add_csv_text(Buffer *out, const char *text) {
    buffer_add(out, ",\"");
    for (const char *at = text; *at; at++) {
        if ((at == text || strchr(";,", at[-1])) && begins_formula(at))
            buffer_add_char(out, '\'');
        buffer_add(out, *at == '"' ? "\"" : "");
        buffer_add_char(out, *at);
    }
    buffer_add_char(out, '"');
}

static void add_csv_points(Buffer *out, const Crosstable *table, unsigned player, unsigned other) {
    double points = 0;
    bool has_score = false;
    for (const Fixture *game = table->games; game < table->games + table->game_count; game++)
        if (is_between(game, player, other) && fixture_score(game)) {
            points += score_points(fixture_score(game), fixture_seat(game, player));
            has_score = true;
        }
    buffer_add(out, has_score ? formatted(",%g", points) : ",");
}

static bool has_only_ascii_names(const Roster *roster) {
    for (unsigned player = 0; player < roster->count; player++)
        for (const char *at = roster->entrants[player].name; *at; at++)
            if (*at & 0x80)
                return false;
    return true;
}

void event_add_csv(Buffer *out, const Event *event, const Crosstable *table) {
    const Placing *end = table->placings + table->placing_count;
    if (!has_only_ascii_names(&event->roster))
        buffer_add(out, "\uFEFF"); /* without which Excel does not read UTF-8 */
    buffer_add(out, "rank,name,points,played,tiebreak");
    for (const Placing *column = table->placings; column < end; column++)
        add_csv_text(out, event_player(event, column->player));
    for (const Placing *row = table->placings; row < end; row++) {
        buffer_printf(out, "\r\n%u", row->rank);
        add_csv_text(out, event_player(event, row->player));
        buffer_printf(out, ",%g,%u,%g", row->points, row->played, row->tiebreak);
        for (const Placing *column = table->placings; column < end; column++)
            add_csv_points(out, table, row->player, column->player);
    }
    buffer_add(out, "\r\n");
}

static cJSON *standings_json(const Event *event, const Crosstable *table) {
    cJSON *rows = cJSON_CreateArray();
    for (const Placing *row = table->placings; row < table->placings + table->placing_count;
         row++) {
        cJSON *item = cJSON_CreateObject();
        json_set_number(item, "rank", row->rank);
        json_set_text(item, "name", event_player(event, row->player));
        json_set(item, "points", cJSON_CreateNumber(row->points));
        json_set_number(item, "played", row->played);
        json_set(item, "tiebreak", cJSON_CreateNumber(row->tiebreak));
        json_set_bool(item, "withdrawn", event_withdrawal(event, row->player) != NULL);
        json_append(rows, item);
    }
    return rows;
}

/* For scripts */

static void set_or_null(cJSON *object, const char *key, const char *text) {
    json_set_text(object, key, text[0] ? text : NULL);
}

static cJSON *game_json(const Event *event, const Fixture *fixture, const GameNote *note) {
    const unsigned *players = fixture->pairing.players;
    cJSON *game = cJSON_CreateObject();
    json_set_number(game, "round", fixture->pairing.round);
    json_set_text(game, "white", event_player(event, players[WHITE]));
    json_set_text(game, "black", event_player(event, players[BLACK]));
    set_or_null(game, "match", note->name);
    set_or_null(game, "result", score_name(fixture_score(fixture)));
    set_or_null(game, "note", event_words_basis(fixture));
    json_set_text(game, "waiting_for",
                  note->awaited == NOBODY ? NULL : event_player(event, players[note->awaited]));
    return game;
}

static cJSON *players_json(const Event *event) {
    cJSON *players = cJSON_CreateArray();
    for (unsigned player = 0; player < event->roster.count; player++) {
        cJSON *item = cJSON_CreateObject();
        json_set_text(item, "name", event_player(event, player));
        json_set_text(item, "kind", entrant_kind_names[event->roster.entrants[player].kind]);
        json_set_bool(item, "joined", event_key(event, player) != NULL);
        json_set_bool(item, "withdrawn", event_withdrawal(event, player) != NULL);
        json_append(players, item);
    }
    return players;
}

cJSON *event_state(const StoredEvent *stored, const Progress *progress) {
    const Event *event = &stored->event;
    const Crosstable *table = &progress->table;
    cJSON *state = cJSON_CreateObject(), *games = cJSON_CreateArray();
    for (unsigned i = 0; progress->phase != PHASE_INVITED && i < table->game_count; i++)
        json_append(games, game_json(event, &table->games[i], &progress->notes[i]));
    json_set_text(state, "event", stored->name);
    json_set_text(state, "id", event->id.text);
    json_set_text(state, "phase", phase_name(progress->phase));
    json_set_text(state, "organiser", event->roster.organiser);
    json_set_number(state, "round", progress->open_rounds);
    json_set_number(state, "rounds", table->rounds);
    json_set(state, "players", players_json(event));
    json_set(state, "standings", standings_json(event, table));
    json_set(state, "games", games);
    return state;
}

/* For the page */

static unsigned place_of(const Crosstable *table, unsigned player) {
    unsigned place = 0;
    while (table->placings[place].player != player)
        place++;
    return place;
}

static cJSON *page_games(const Progress *progress, TableDetail detail) {
    const Crosstable *table = &progress->table;
    cJSON *games = cJSON_CreateArray();
    bool has_games = progress->phase != PHASE_INVITED && detail < TABLE_OF_STANDINGS;
    for (unsigned i = 0; has_games && i < table->game_count; i++) {
        const Fixture *fixture = &table->games[i];
        if (detail == TABLE_OF_RESULTS && !fixture_score(fixture))
            continue;
        cJSON *game = cJSON_CreateObject();
        json_set_number(game, "round", fixture->pairing.round);
        json_set_number(game, "white", place_of(table, fixture->pairing.players[WHITE]));
        json_set_number(game, "black", place_of(table, fixture->pairing.players[BLACK]));
        json_set_text(game, "result", score_name(fixture_score(fixture)));
        json_set_text(game, "note", event_words_basis(fixture));
        json_append(games, game);
    }
    return games;
}

static cJSON *page_notes(const Event *event, const Progress *progress, TableDetail detail) {
    AUTO(Names) notes = {0};
    bool ok = (detail > TABLE_WITH_DELAYS || event_words_add_delays(&notes, event, progress)) &&
              (detail > TABLE_WHOLE || event_words_add_decisions(&notes, event, progress));
    cJSON *array = ok ? cJSON_CreateArray() : NULL;
    for (size_t i = 0; ok && i < notes.count; i++)
        json_append(array, json_text(notes.items[i]));
    return array;
}

cJSON *event_page_table(const Event *event, const Progress *progress, TableDetail detail) {
    cJSON *root = cJSON_CreateObject();
    json_set_text(root, "name", event->roster.name);
    json_set_text(root, "standing", event_words_standing(event, progress));
    json_set_text(root, "terms", event_words_terms(event));
    json_set_bool(root, "over", progress->phase == PHASE_FINISHED);
    json_set(root, "players", standings_json(event, &progress->table));
    json_set(root, "games", page_games(progress, detail));
    json_set(root, "notes", page_notes(event, progress, detail));
    return root;
}

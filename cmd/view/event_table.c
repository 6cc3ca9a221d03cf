#include "cmd/view/event_table.h"

#include "cmd/view/state.h"
#include "store/event/seats.h"

enum { NAME_COLUMNS = 24, CROSS_NAME_COLUMNS = 14, CELL_COLUMNS = 3 };

static const char *mark_of(const Fixture *game, Side seat, const char *draw) {
    Score score = fixture_score(game);
    if (!score)
        return game->is_disputed ? "?" : ".";
    if (score == SCORE_DRAW)
        return draw;
    if (score_points(score, seat) > 0)
        return game->is_forfeit ? "+" : "1";
    return game->is_forfeit ? "-" : "0";
}

/* How a player has fared against another, as a cell of the cross-table. */
typedef struct {
    const char *marks;  /* one for each game */
    const char *points; /* their sum; empty until there is a result */
} Cell;

static Cell cell_of(const Crosstable *table, unsigned player, unsigned other, const char *draw) {
    if (player == other)
        return (Cell){"x", ""};
    Cell cell = {"", ""};
    double points = 0;
    for (unsigned i = 0; i < table->game_count; i++) {
        const Fixture *game = &table->games[i];
        Side seat = fixture_seat(game, player);
        if (seat == NOBODY || fixture_seat(game, other) == NOBODY)
            continue;
        cell.marks = formatted("%s%s", cell.marks, mark_of(game, seat, draw));
        points += score_points(fixture_score(game), seat);
        if (fixture_score(game))
            cell.points = formatted("%g", points);
    }
    return cell;
}

/* Tables on the terminal */

static int name_width(const Event *event, int most) {
    int width = text_width("Player");
    for (unsigned player = 0; player < event->roster.count; player++)
        if (text_width(event_player(event, player)) > width)
            width = text_width(event_player(event, player));
    return width < most ? width : most;
}

static const char *entrant_words(const StoredEvent *stored, unsigned player) {
    static const char *const kinds[] = {"has joined", "a guest, by mail", "a guest, by link",
                                        "the computer"};
    const Event *event = &stored->event;
    if (event_withdrawal(event, player))
        return "withdrawn";
    if (event_key(event, player))
        return kinds[event->roster.entrants[player].kind];
    return stored->seat == player + 1 ? "has asked to join" : "has not joined";
}

static void add_entrants(Buffer *out, const StoredEvent *stored) {
    const Event *event = &stored->event;
    for (unsigned player = 0; player < event->roster.count; player++) {
        if (!event_is_listed(event, player))
            continue;
        buffer_add(out, "  ");
        text_add_column(out, event_player(event, player), name_width(event, NAME_COLUMNS));
        buffer_printf(out, "  %s\n", entrant_words(stored, player));
    }
    if (event_takes_sign_ups(event))
        buffer_printf(out, "%sAnybody who has the event's code can sign up.\n",
                      event->roster.count ? "\n" : "");
}

static void add_standings(Buffer *out, const Event *event, const Crosstable *table) {
    int width = name_width(event, NAME_COLUMNS);
    buffer_printf(out, "\nRank  %-*s  Points  Games  Tiebreak\n", width, "Player");
    for (unsigned i = 0; i < table->placing_count; i++) {
        Placing row = table->placings[i];
        buffer_printf(out, "%4u  ", row.rank);
        text_add_column(out, event_player(event, row.player), width);
        buffer_printf(out, "  %6.1f  %5u  %8.2f%s\n", row.points, row.played, row.tiebreak,
                      event_withdrawal(event, row.player) ? "  withdrawn" : "");
    }
}

static void add_crosstable(Buffer *out, Style style, const Event *event, const Crosstable *table) {
    const char *draw = style.unicode ? "\u00BD" : "=";
    int width = name_width(event, CROSS_NAME_COLUMNS);
    unsigned count = table->placing_count;
    buffer_printf(out, "\n%*s", 3 + width, "");
    for (unsigned column = 1; column <= count; column++)
        buffer_printf(out, "%*u", CELL_COLUMNS, column);
    for (unsigned row = 0; row < count; row++) {
        unsigned player = table->placings[row].player;
        buffer_printf(out, "\n%2u ", row + 1);
        text_add_column(out, event_player(event, player), width);
        for (unsigned column = 0; column < count; column++) {
            const char *marks = cell_of(table, player, table->placings[column].player, draw).marks;
            buffer_printf(out, "%*s%s", CELL_COLUMNS - text_width(marks), "", marks);
        }
    }
    const char *forfeit = "", *dispute = "";
    for (unsigned i = 0; i < table->game_count; i++) {
        Fixture game = table->games[i];
        if (game.is_forfeit && !game.is_annulled)
            forfeit = ", + and - by forfeit";
        if (game.is_disputed && !game.decided)
            dispute = ", ? disputed";
    }
    buffer_printf(out, "\n1 won, %s drawn, 0 lost%s%s%s\n", draw, forfeit, dispute,
                  crosstable_count_open(table, MAX_ROUNDS) ? ", . to come" : "");
}

/* What stands below them */

bool event_awaits_answer(const StoredEvent *stored) {
    return !stored_event_takes_part(stored) && !stored->is_removed &&
           (event_words_absent(&stored->event)[0] || event_takes_sign_ups(&stored->event));
}

/* How the user would type that verb for this event. */
static const char *command(Style style, const char *verb, const StoredEvent *stored) {
    return formatted("%sevent %s %s", style.at_prompt ? "" : "grasshopper ", verb, stored->name);
}

void event_screen_add_advice(Buffer *out, Style style, const StoredEvent *stored) {
    const Event *event = &stored->event;
    const Roster *roster = &event->roster;
    const char *name = stored_event_asked_name(stored);
    Route route;
    Error why;
    if (event_awaits_answer(stored)) {
        if (route_from_spec(&route, roster->route, IGNORED) && route_is_shareable(&route))
            buffer_printf(out, "If you join, your turns will be sent to\n  %s\n", roster->route);
        buffer_printf(out, "To play: %s\nTo put it away: %s\n", command(style, "join", stored),
                      command(style, "remove", stored));
    } else if (!stored_event_takes_part(stored))
        buffer_printf(out, "%sThis device takes no part. If you do: %s\n",
                      event_open_rounds(event) ? "It has begun. " : "",
                      command(style, "join", stored));
    else if (seats_are_denied(stored, &why))
        style_add_sentence(out, style, "%s", event_words_denial(stored, &why));
    else if (event_open_rounds(event))
        return;
    else if (!stored_event_is_ours(stored) && name)
        style_add_sentence(
            out, style, "You have joined as %s%s. Once %s starts it, %s brings your games.", name,
            stored_event_own_player(stored) + 1 == stored->seat
                ? ""
                : "; the organiser has yet to confirm that",
            roster->organiser,
            stored_event_route(stored) ? "'grasshopper play'" : "their next code");
    else if (event_words_absent(event)[0] || event_takes_sign_ups(event))
        buffer_printf(out, "The invitation: %s\nOnce they have joined: %s\n",
                      command(style, "code", stored), command(style, "start", stored));
    else
        buffer_printf(out, "To begin: %s\n", command(style, "start", stored));
}

void event_screen_add_holdups(Buffer *out, Style style, const StoredEvent *stored,
                              const Progress *progress) {
    for (unsigned i = 0; i < progress->table.game_count; i++) {
        const GameNote *note = &progress->notes[i];
        const unsigned *players = progress->table.games[i].pairing.players;
        if (!note->holdup.kind)
            continue;
        HoldupWords words = event_words_holdup(note->holdup, stored->name, note->name,
                                               event_player(&stored->event, players[WHITE]),
                                               event_player(&stored->event, players[BLACK]));
        style_add_sentence(out, style, "%s", words.problem);
        buffer_printf(out, "  %s%s\n", style.at_prompt ? "" : "grasshopper ", words.remedy);
    }
}

void event_screen_add_rulings_due(Buffer *out, Style style, const StoredEvent *stored,
                                  const Progress *progress) {
    event_screen_add_holdups(out, style, stored, progress);
    for (unsigned i = 0; stored_event_is_ours(stored) && i < progress->table.game_count; i++) {
        Fixture game = progress->table.games[i];
        const char *name = progress->notes[i].name, *played = score_name(game.played);
        if (game.is_forfeit && game.played && game.played != game.decided)
            buffer_printf(out,
                          "%s counts as a forfeit, but ended %s. For that to count:\n  %s %s %s\n",
                          name, played, command(style, "rule", stored), name, played);
    }
}

/* Tells of lost games and failed deliveries. */
static void add_warnings(Buffer *out, Style style, const StoredEvent *stored,
                         const Progress *progress) {
    unsigned lost = 0;
    for (unsigned i = 0; i < progress->table.game_count; i++)
        lost += progress->notes[i].is_lost;
    if (lost > 0 && stored_event_takes_part(stored))
        style_add_sentence(out, style,
                           "Warning: this table lacks %u of the games. 'grasshopper sync' makes "
                           "those that are due, 'restore' lists any that were removed, and "
                           "'verify' any that are damaged.",
                           lost);
    for (size_t i = 0; i < stored->route_count; i++) {
        const EventRoute *route = &stored->routes[i];
        if (route->stopped)
            style_add_sentence(out, style, "%s has asked for no more mail.",
                               event_player(&stored->event, route->number));
        else if (route->progress.problem[0])
            style_add_sentence(out, style, "Not delivered: %s", route->progress.problem);
    }
}

void event_screen_add(Buffer *out, Style style, const StoredEvent *stored,
                      const Progress *progress) {
    const Event *event = &stored->event;
    AUTO(Names) notes = event_words_notes(event, progress, true);
    AUTO(Buffer) below = {0};
    buffer_printf(out, "%s\n", style_inked(style, INK_BOLD, stored->name));
    style_add_sentence(out, style, "%s", event_words_terms(event));
    if (progress->phase == PHASE_INVITED || !stored_event_takes_part(stored)) {
        buffer_add_char(out, '\n');
        add_entrants(out, stored);
    } else {
        style_add_sentence(out, style, "%s", event_words_standing(event, progress));
        add_standings(out, event, &progress->table);
        add_crosstable(out, style, event, &progress->table);
    }
    FOR_EACH_NAME (note, &notes)
        style_add_sentence(&below, style, "%s", note);
    add_warnings(&below, style, stored, progress);
    event_screen_add_rulings_due(&below, style, stored, progress);
    event_screen_add_advice(&below, style, stored);
    if (below.length > 0)
        buffer_printf(out, "\n%s", below.data);
}

/* CSV */

/* Whether a spreadsheet could take the text for a formula. Blanks and quotes before the sign do not
 * prevent that, nor does a sign from another script. */
static bool begins_formula(const char *text) {
    AUTO(Buffer) plain = {0};
    plain_add(&plain, text);
    const char *start = buffer_text(&plain);
    return strspn(start + strspn(start, " \""), "=+-@") > 0;
}

/* An apostrophe makes text of a cell. A spreadsheet that splits at semicolons finds more cells than
 * were written, so each of those gets one too. */
static void add_csv_text(Buffer *out, const char *text) {
    buffer_add(out, ",\"");
    for (const char *at = text; *at; at++) {
        if ((at == text || strchr(";,", at[-1])) && begins_formula(at))
            buffer_add_char(out, '\'');
        buffer_printf(out, *at == '"' ? "\"%c" : "%c", *at);
    }
    buffer_add_char(out, '"');
}

static bool has_only_ascii_names(const Event *event) {
    for (unsigned player = 0; player < event->roster.count; player++)
        for (const char *at = event_player(event, player); *at; at++)
            if (*at & 0x80)
                return false;
    return true;
}

/* The cells of points stay numbers, so that a spreadsheet can add them up. */
static const char *csv_note(const Event *event, const Crosstable *table, unsigned player) {
    const char *note = event_withdrawal(event, player) ? ". withdrawn" : "";
    for (const Fixture *game = table->games; game < table->games + table->game_count; game++) {
        Side seat = fixture_seat(game, player);
        if (seat != NOBODY && game->is_forfeit && !game->is_annulled)
            note = formatted("%s. %s by forfeit against %s", note,
                             score_points(game->decided, seat) > 0 ? "won" : "lost",
                             event_player(event, game->pairing.players[opponent(seat)]));
    }
    scan_text(&note, ". ");
    return note;
}

void event_add_csv(Buffer *out, const Event *event, const Crosstable *table) {
    const Placing *first = table->placings, *end = first + table->placing_count;
    if (!has_only_ascii_names(event))
        buffer_add(out, "\uFEFF"); /* without which Excel does not read UTF-8 */
    buffer_add(out, "rank,name,points,played,tiebreak");
    for (const Placing *column = first; column < end; column++)
        add_csv_text(out, event_player(event, column->player));
    buffer_add(out, ",note\r\n");
    for (const Placing *row = first; row < end; row++) {
        buffer_printf(out, "%u", row->rank);
        add_csv_text(out, event_player(event, row->player));
        buffer_printf(out, ",%g,%u,%g", row->points, row->played, row->tiebreak);
        for (const Placing *column = first; column < end; column++)
            buffer_printf(out, ",%s", cell_of(table, row->player, column->player, "").points);
        add_csv_text(out, csv_note(event, table, row->player));
        buffer_add(out, "\r\n");
    }
    for (unsigned player = 0; player < event->roster.count; player++) {
        if (!table->is_left_out[player])
            continue;
        add_csv_text(out, event_player(event, player));
        buffer_repeat(out, ",", (int)table->placing_count);
        buffer_add(out, ",,,,withdrawn early and not counted\r\n");
    }
}

/* JSON */

static cJSON *standings_json(const Event *event, const Crosstable *table) {
    cJSON *rows = cJSON_CreateArray();
    for (unsigned i = 0; i < table->placing_count; i++) {
        Placing row = table->placings[i];
        cJSON *item = cJSON_CreateObject();
        json_set_number(item, "rank", row.rank);
        json_set_text(item, "name", event_player(event, row.player));
        cJSON_AddNumberToObject(item, "points", row.points);
        json_set_number(item, "played", row.played);
        cJSON_AddNumberToObject(item, "tiebreak", row.tiebreak);
        json_set_bool(item, "withdrawn", event_withdrawal(event, row.player));
        json_append(rows, item);
    }
    return rows;
}

/* Empty where play has decided the game, or will. */
static const char *basis_of(const Fixture *game) {
    if (game->decided)
        return game->is_forfeit ? "forfeit" : "ruling";
    return game->is_disputed ? "disputed" : "";
}

cJSON *event_state(const StoredEvent *stored, const Progress *progress) {
    const Event *event = &stored->event;
    const Crosstable *table = &progress->table;
    cJSON *state = cJSON_CreateObject();
    json_set_text(state, "event", stored->name);
    json_set_text(state, "id", event->id.text);
    json_set_text(state, "phase", phase_name(progress->phase));
    json_set_text(state, "organiser", event->roster.organiser);
    json_set_bool(state, "open", event_takes_sign_ups(event));
    json_set_number(state, "round", progress->open_rounds);
    json_set_number(state, "rounds", table->rounds);
    cJSON *players = cJSON_AddArrayToObject(state, "players");
    for (unsigned player = 0; player < event->roster.count; player++) {
        if (!event_is_listed(event, player))
            continue;
        cJSON *item = cJSON_CreateObject();
        json_set_text(item, "name", event_player(event, player));
        json_set_text(item, "kind", entrant_kind_names[event->roster.entrants[player].kind]);
        json_set_bool(item, "joined", event_key(event, player));
        json_set_bool(item, "withdrawn", event_withdrawal(event, player));
        json_append(players, item);
    }
    json_set(state, "standings", standings_json(event, table));
    cJSON *games = cJSON_AddArrayToObject(state, "games");
    for (unsigned i = 0; progress->phase != PHASE_INVITED && i < table->game_count; i++) {
        const Fixture *game = &table->games[i];
        Side awaited = progress->notes[i].awaited;
        cJSON *item = cJSON_CreateObject();
        json_set_number(item, "round", game->pairing.round);
        FOR_EACH_SIDE (side)
            json_set_text(item, side_name(side), event_player(event, game->pairing.players[side]));
        state_set_optional(item, "match", progress->notes[i].name);
        state_set_optional(item, "result", score_name(fixture_score(game)));
        state_set_optional(item, "note", basis_of(game));
        json_set_bool(item, "annulled", game->is_annulled);
        json_set_text(item, "waiting_for",
                      awaited == NOBODY ? NULL : json_string(item, side_name(awaited)));
        json_append(games, item);
    }
    return state;
}

cJSON *event_page_table(const Event *event, const Progress *progress, TableDetail detail) {
    const Crosstable *table = &progress->table;
    cJSON *root = cJSON_CreateObject();
    json_set_text(root, "name", event->roster.name);
    json_set_text(root, "standing", event_words_standing(event, progress));
    json_set_text(root, "terms", event_words_terms(event));
    json_set_bool(root, "over", progress->phase == PHASE_FINISHED);
    json_set(root, "players", standings_json(event, table));
    cJSON *games = cJSON_AddArrayToObject(root, "games");
    bool has_games = progress->phase != PHASE_INVITED && detail < TABLE_OF_STANDINGS;
    for (unsigned i = 0; has_games && i < table->game_count; i++) {
        const Fixture *game = &table->games[i];
        if (game->is_annulled || (detail == TABLE_OF_RESULTS && !fixture_score(game)))
            continue;
        cJSON *item = cJSON_CreateObject();
        json_set_number(item, "round", game->pairing.round);
        FOR_EACH_SIDE (side) {
            unsigned place = 0; /* the page knows a player by their row in the standings */
            while (table->placings[place].player != game->pairing.players[side])
                place++;
            json_set_number(item, side_name(side), place);
        }
        json_set_text(item, "result", score_name(fixture_score(game)));
        bool is_on_time = !basis_of(game)[0] && progress->notes[i].is_won_on_time;
        json_set_text(item, "note", is_on_time ? "on time" : basis_of(game));
        json_append(games, item);
    }
    cJSON *array = cJSON_AddArrayToObject(root, "notes");
    if (detail < TABLE_WITHOUT_NOTES) {
        AUTO(Names) notes = event_words_notes(event, progress, detail == TABLE_WITH_DELAYS);
        FOR_EACH_NAME (note, &notes)
            json_append(array, json_text(note));
    }
    return root;
}

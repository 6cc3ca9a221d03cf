#include <math.h>

#include "cmd/commands.h"
#include "core/record/record.h"
#include "core/record/standings.h"
#include "store/match/identity.h"

enum { NAME_COLUMNS = 20 };

typedef struct {
    const char *player; /* or NULL */
    Time since, until;
    Standings *people, *computer;
    Identities *identities;
} Count;

/* Two matches with the same hash are the same game, whoever played it. */
static Id hash_game(const Game *game) {
    char moves[2 * MAX_PLIES + 1], *end = moves;
    for (const Ply *ply = game->plies; ply < game->plies + game->ply; ply++) {
        *end++ = (char)('a' + ply->move.from);
        *end++ = (char)('a' + ply->move.to);
    }
    *end = '\0';
    return id_of(formatted("%s %d%s", position_text(&game->line[0]).text, game->winner, moves));
}

/* An opponent answers to the user's name for them, and to the one that they have in the match. */
static bool is_called(const StoredMatch *match, Side seat, PlayerName player, const char *name) {
    bool is_labelled = !same_text(seat_label(match, seat), stored_player(match, seat));
    return text_equal_folded(name, player.name) ||
           (is_labelled && text_equal_folded(name, stored_player(match, seat)));
}

static bool count_match(App *app, StoredMatch *match, void *context) {
    (void)app;
    const Header *header = stored_header(match);
    const Game *game = &match->game;
    const Count *count = context;
    if (!stored_has_result(match) || game->ended > count->until)
        return true;
    Result result = {.winner = game->winner,
                     .ended = game->ended,
                     .is_imported = record_is_imported(&match->copy.log),
                     .has_moves = game_last_played(game)};
    FOR_EACH_SIDE (seat) {
        result.players[seat] = identity_of(count->identities, match, seat);
        result.is_chosen |=
            game->ended >= count->since &&
            (!count->player || is_called(match, seat, result.players[seat], count->player));
    }
    copy_text(result.id, ID_SIZE, stored_id(match));
    copy_text(result.game, ID_SIZE, hash_game(game).text);
    standings_add(header_has_computer(header) ? count->computer : count->people, result, header);
    return true;
}

/* Reads an option as a time, or as a length of time back from now. Leaves `*time` alone without the
 * option. A day without a time of day stands for the moment `into_day` after its start. */
static bool read_date(App *app, OptionId option, Time into_day, Time *time) {
    const char *text = app_value(app, option);
    if (!text || timestamp_parse(text, time))
        return true;
    if (parse_span(text, time)) {
        *time = time_now() - *time;
        return true;
    }
    if (!time_parse_local(text, time))
        return FAIL(&app->error, ERR_USAGE, "--%s takes %s; not '%.40s'", option_specs[option].name,
                    option_specs[OPT_UNTIL].summary, text);
    *time += strchr(text, ':') ? 0 : into_day;
    return true;
}

/* Each of the next three functions adds a part of the report to the text, and returns it as JSON.
 */

static cJSON *add_share(Buffer *out, const Standings *standings, Side winner, const char *title) {
    unsigned count = standings->wins[winner];
    double percent = standings->games ? round(10000.0 * count / standings->games) / 100 : 0;
    cJSON *share = cJSON_CreateObject();
    buffer_printf(out, "  %-*s %7u %7.2f%%\n", NAME_COLUMNS, title, count, percent);
    json_set_number(share, "count", count);
    json_set(share, "percent", cJSON_CreateNumber(percent));
    return share;
}

/* A table of players with their ratings, or of pairs. Those without a chosen game are left out. */
static cJSON *add_table(Buffer *out, StandingList list, bool has_ratings) {
    cJSON *rows = cJSON_CreateArray();
    buffer_printf(out, "\n  %-*s    Won   Lost  Drawn%s\n", NAME_COLUMNS,
                  has_ratings ? "Player" : "Head to head", has_ratings ? "    Elo" : "");
    FOR_EACH (standing, &list) {
        Record record = standing->record;
        if (record.won + record.lost + record.drawn == 0)
            continue;
        cJSON *row = cJSON_CreateObject();
        buffer_add(out, "  ");
        text_add_column(out, standing->player.name, NAME_COLUMNS);
        buffer_printf(out, " %6u %6u %6u", record.won, record.lost, record.drawn);
        json_set_number(row, "won", record.won);
        json_set_number(row, "lost", record.lost);
        json_set_number(row, "drawn", record.drawn);
        json_set_text(row, "name", standing->player.name);
        if (has_ratings) {
            buffer_printf(out, " %6ld", lround(standing->rating));
            json_set_number(row, "elo", lround(standing->rating));
        } else {
            buffer_add(out, "  against ");
            text_add_cut(out, standing->rival.name, NAME_COLUMNS);
            json_set_text(row, "against", standing->rival.name);
        }
        buffer_add_char(out, '\n');
        json_append(rows, row);
    }
    return rows;
}

/* Standings without games have all their keys in JSON, and no text. */
static cJSON *add_standings(App *app, Standings *standings, const char *title) {
    Buffer *out = &app->out;
    size_t start = out->length;
    cJSON *object = cJSON_CreateObject();
    standings_rank(standings);
    buffer_add(out, start ? "\n" : "");
    buffer_add(out, style_inked(app->style, INK_BOLD, title));
    buffer_printf(out, ": %u game%s\n\n", standings->games, plural(standings->games));
    json_set_count(object, "games", standings->games);
    json_set(object, "white", add_share(out, standings, WHITE, "Won by White"));
    json_set(object, "black", add_share(out, standings, BLACK, "Won by Black"));
    json_set(object, "draw", add_share(out, standings, NOBODY, "Drawn"));
    json_set(object, "players", add_table(out, standings->players, true));
    json_set(object, "head_to_head", add_table(out, standings->rivalries, false));
    if (standings->games == 0)
        buffer_truncate(out, start);
    return object;
}

bool cmd_stats(App *app) {
    AUTO(Standings) people = {0}, computer = {0};
    AUTO(Identities) identities = {0};
    Count count = {app_shift(app), .until = TIME_MAX, &people, &computer, &identities};
    bool is_narrowed = count.player || (app->args.given & (OPTION(SINCE) | OPTION(UNTIL)));
    if (!read_date(app, OPT_SINCE, 0, &count.since) ||
        !read_date(app, OPT_UNTIL, DAY - 1, &count.until))
        return false;
    if (count.since > count.until)
        return app_misused(app, "--since is later than --until");
    app_settings_or_defaults(app);
    if (!identities_load(&identities, &app->store, setup_own_name(app), &app->error) ||
        !pick_each(app, PICK_ALL, count_match, &count))
        return false;
    app_reply(app, add_standings(app, &people, "Between people"));
    json_set(app->reply, "computer", add_standings(app, &computer, "Against the computer"));
    if (app->out.length == 0)
        app_print(app, "No %smatch has been finished yet.\n", is_narrowed ? "such " : "");
    return true;
}

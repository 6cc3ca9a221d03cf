#include <math.h>

#include "cmd/commands.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/record/record.h"
#include "core/record/standings.h"
#include "core/text/columns.h"
#include "core/text/text.h"
#include "store/match/seat.h"

enum { PEOPLE, COMPUTER, NAME_COLUMNS = 20 };

typedef struct {
    const char *player; /* or NULL */
    Time since, until;
    Standings tables[2];
} Count;

static Id hash_game(const Game *game) {
    char moves[2 * MAX_PLIES + 1], *end = moves;
    for (const Ply *ply = game->plies; ply < game->plies + game->ply; ply++) {
        *end++ = (char)('a' + ply->move.from);
        *end++ = (char)('a' + ply->move.to);
    }
    *end = '\0';
    return id_of(formatted("%s %d%s", position_text(&game->line[0]).text, game->winner, moves));
}

static bool is_chosen(const Count *count, const StoredMatch *match) {
    const Header *header = &match->copy.log.header;
    return match->game.ended >= count->since &&
           (!count->player || seat_named(header, count->player) != NOBODY);
}

static bool count_match(App *app, StoredMatch *match, void *context) {
    (void)app;
    const Match *log = &match->copy.log;
    const Game *game = &match->game;
    Count *count = context;
    if (!stored_has_result(match) || game->ended > count->until)
        return true;
    Result result = {.winner = game->winner,
                     .ended = game->ended,
                     .is_imported = record_is_imported(log),
                     .is_chosen = is_chosen(count, match)};
    copy_text(result.id, sizeof result.id, match->copy.id.text);
    copy_text(result.game, sizeof result.game, hash_game(game).text);
    standings_add(&count->tables[header_has_computer(&log->header) ? COMPUTER : PEOPLE], result,
                  &log->header);
    return true;
}

/* Leaves `*time` alone without the option. A day without a time is taken from `into_day` on. */
static bool read_date(App *app, OptionId option, Time into_day, Time *time) {
    const char *text = args_value(&app->args, option);
    if (!text || timestamp_parse(text, time))
        return true;
    if (parse_span(text, time)) {
        *time = time_now() - *time;
        return true;
    }
    bool ok = time_parse_local(text, time);
    *time += strchr(text, ':') ? 0 : into_day;
    return ok || FAIL(&app->error, ERR_USAGE, "--%s takes %s; not '%.40s'",
                      option_specs[option].name, option_specs[OPT_UNTIL].summary, text);
}

static cJSON *add_share(Buffer *out, const Standings *standings, Side winner, const char *title) {
    unsigned count = standings->wins[winner];
    double percent = standings->games ? round(10000.0 * count / standings->games) / 100 : 0;
    cJSON *share = cJSON_CreateObject();
    buffer_printf(out, "  %-*s %7u %7.2f%%\n", NAME_COLUMNS, title, count, percent);
    json_set_number(share, "count", count);
    json_set(share, "percent", cJSON_CreateNumber(percent));
    return share;
}

static cJSON *add_record(Buffer *out, Record record) {
    cJSON *object = cJSON_CreateObject();
    buffer_printf(out, " %6u %6u %6u", record.won, record.lost, record.drawn);
    json_set_number(object, "won", record.won);
    json_set_number(object, "lost", record.lost);
    json_set_number(object, "drawn", record.drawn);
    return object;
}

static cJSON *add_players(Buffer *out, const Standings *standings) {
    cJSON *players = cJSON_CreateArray();
    buffer_printf(out, "\n  %-*s %6s %6s %6s %6s\n", NAME_COLUMNS, "Player", "Won", "Lost", "Drawn",
                  "Elo");
    for (size_t i = 0; i < standings->player_count; i++) {
        const Standing *player = &standings->players[i];
        if (record_games(player->record) == 0)
            continue;
        buffer_add(out, "  ");
        text_add_column(out, player->name, NAME_COLUMNS);
        cJSON *object = add_record(out, player->record);
        buffer_printf(out, " %6ld\n", lround(player->rating));
        json_set_text(object, "name", player->name);
        json_set_number(object, "elo", lround(player->rating));
        json_append(players, object);
    }
    return players;
}

static cJSON *add_rivalries(Buffer *out, const Standings *standings) {
    cJSON *rivalries = cJSON_CreateArray();
    buffer_printf(out, "\n  %-*s %6s %6s %6s\n", NAME_COLUMNS, "Head to head", "Won", "Lost",
                  "Drawn");
    for (size_t i = 0; i < standings->rivalry_count; i++) {
        const Rivalry *rivalry = &standings->rivalries[i];
        if (record_games(rivalry->record) == 0)
            continue;
        buffer_add(out, "  ");
        text_add_column(out, rivalry->names[0], NAME_COLUMNS);
        cJSON *object = add_record(out, rivalry->record);
        buffer_add(out, "  against ");
        text_add_cut(out, rivalry->names[1], NAME_COLUMNS);
        buffer_add_char(out, '\n');
        json_set_text(object, "name", rivalry->names[0]);
        json_set_text(object, "against", rivalry->names[1]);
        json_append(rivalries, object);
    }
    return rivalries;
}

/* Standings without games have all their keys, and no text. */
static cJSON *add_standings(App *app, const Standings *standings, const char *title) {
    Buffer *out = &app->out;
    size_t start = out->length;
    cJSON *object = cJSON_CreateObject();
    buffer_add(out, start ? "\n" : "");
    style_add(out, app->style, INK_BOLD, title);
    buffer_printf(out, ": %u game%s\n\n", standings->games, plural(standings->games));
    json_set_count(object, "games", standings->games);
    json_set(object, "white", add_share(out, standings, WHITE, "Won by White"));
    json_set(object, "black", add_share(out, standings, BLACK, "Won by Black"));
    json_set(object, "draw", add_share(out, standings, NOBODY, "Drawn"));
    json_set(object, "players", add_players(out, standings));
    json_set(object, "head_to_head", add_rivalries(out, standings));
    if (standings->games == 0)
        buffer_truncate(out, start);
    return object;
}

bool cmd_stats(App *app) {
    Count count = {args_shift(&app->args), .until = TIME_MAX};
    Standings *tables = count.tables;
    bool is_narrowed = count.player || (app->args.given & (OPTION(SINCE) | OPTION(UNTIL)));
    if (!read_date(app, OPT_SINCE, 0, &count.since) ||
        !read_date(app, OPT_UNTIL, DAY - 1, &count.until))
        return false;
    if (count.since > count.until)
        return app_misused(app, "--since is later than --until");
    bool ok = pick_each(app, PICK_ALL, count_match, &count);
    for (int kind = PEOPLE; ok && kind <= COMPUTER; kind++) {
        standings_rank(&tables[kind]);
        ok = true;
    }
    if (ok) {
        app_reply(app, add_standings(app, &tables[PEOPLE], "Between people"));
        json_set(app->reply, "computer",
                 add_standings(app, &tables[COMPUTER], "Against the computer"));
        if (app->out.length == 0)
            buffer_printf(&app->out, "No %smatch has been finished yet.\n",
                          is_narrowed ? "such " : "");
    }
    standings_release(&tables[PEOPLE]);
    standings_release(&tables[COMPUTER]);
    return ok;
}

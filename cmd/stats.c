#include <math.h>

#include "cmd/cli/pick.h"
#include "cmd/commands.h"
#include "cmd/view/words.h"
#include "core/record/standings.h"
#include "core/text/text.h"

enum { PEOPLE, COMPUTER, NAME_COLUMNS = 20 };

static bool count_match(App *app, void *context) {
    const MatchFile *file = &app->file;
    Tally *tallies = context;
    return file->game.phase != PHASE_FINISHED || file->ledger.superseded ||
           tally_add(&tallies[header_has_computer(&file->match.header) ? COMPUTER : PEOPLE], file,
                     &app->error);
}

static cJSON *add_share(Buffer *out, const Tally *tally, Side winner, const char *title) {
    unsigned count = tally->wins[winner];
    double percent = tally->count ? round(10000.0 * count / (double)tally->count) / 100 : 0;
    cJSON *share = cJSON_CreateObject();
    buffer_printf(out, "  %-*s %7u %7.2f%%\n", NAME_COLUMNS, title, count, percent);
    json_set_number(share, "count", count);
    json_set(share, "percent", cJSON_CreateNumber(percent));
    return share;
}

static cJSON *add_record(Buffer *out, Record record) {
    cJSON *object = cJSON_CreateObject();
    buffer_printf(out, " %7u %7u %7u", record.won, record.lost, record.drawn);
    json_set_number(object, "won", record.won);
    json_set_number(object, "lost", record.lost);
    json_set_number(object, "drawn", record.drawn);
    return object;
}

static cJSON *add_players(Buffer *out, const Tally *tally) {
    cJSON *players = cJSON_CreateArray();
    buffer_printf(out, "\n  %-*s %7s %7s %7s %7s\n", NAME_COLUMNS, "Player", "Won", "Lost", "Drawn",
                  "Elo");
    for (size_t i = 0; i < tally->player_count; i++) {
        const Standing *player = &tally->players[i];
        buffer_add(out, "  ");
        text_add_column(out, player->name, NAME_COLUMNS);
        cJSON *object = add_record(out, player->record);
        buffer_printf(out, " %7ld\n", lround(player->rating));
        json_set_text(object, "name", player->name);
        json_set_number(object, "elo", lround(player->rating));
        json_append(players, object);
    }
    return players;
}

static cJSON *add_rivalries(Buffer *out, const Tally *tally) {
    cJSON *rivalries = cJSON_CreateArray();
    buffer_printf(out, "\n  %-*s %7s %7s %7s\n", NAME_COLUMNS, "Head to head", "Won", "Lost",
                  "Drawn");
    for (size_t i = 0; i < tally->rivalry_count; i++) {
        const Rivalry *rivalry = &tally->rivalries[i];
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

/* A tally without games has all its keys, and no text. */
static cJSON *add_tally(App *app, const Tally *tally, const char *title) {
    Buffer *out = &app->out;
    size_t start = out->length;
    cJSON *object = cJSON_CreateObject();
    buffer_add(out, start ? "\n" : "");
    style_add(out, app->style, INK_BOLD, title);
    buffer_printf(out, ": %zu game%s\n\n", tally->count, plural(tally->count));
    json_set_count(object, "games", tally->count);
    json_set(object, "white", add_share(out, tally, WHITE, "Won by White"));
    json_set(object, "black", add_share(out, tally, BLACK, "Won by Black"));
    json_set(object, "draw", add_share(out, tally, NOBODY, "Drawn"));
    json_set(object, "players", add_players(out, tally));
    json_set(object, "head_to_head", add_rivalries(out, tally));
    if (tally->count == 0)
        buffer_truncate(out, start);
    return object;
}

bool cmd_stats(App *app) {
    Tally tallies[2] = {{0}};
    bool ok = pick_each(app, SHELF_ALL, count_match, tallies) &&
              tally_rank(&tallies[PEOPLE], &app->error) &&
              tally_rank(&tallies[COMPUTER], &app->error);
    if (ok) {
        app_reply(app, add_tally(app, &tallies[PEOPLE], "Between people"));
        json_set(app->reply, "computer",
                 add_tally(app, &tallies[COMPUTER], "Against the computer"));
        buffer_add(&app->out, app->out.length ? "" : "No match has been finished yet.\n");
    }
    tally_release(&tallies[PEOPLE]);
    tally_release(&tallies[COMPUTER]);
    return ok;
}

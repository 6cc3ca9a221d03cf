#include <math.h>

#include "cmd/commands.h"
#include "cmd/view/words.h"
#include "core/record/standings.h"
#include "core/text/text.h"

enum { PEOPLE, COMPUTER, NAME_COLUMNS = 20 };

static bool count_match(App *app, StoredMatch *match, void *context) {
    const SignedMatch *copy = &match->copy;
    Standings *tables = context;
    Standings *table = &tables[header_has_computer(&copy->log.header) ? COMPUTER : PEOPLE];
    return match->game.phase != PHASE_FINISHED || match->ledger.superseded ||
           standings_add(table, copy->id.text, &copy->log.header, &match->game, &app->error);
}

static cJSON *add_share(Buffer *out, const Standings *standings, Side winner, const char *title) {
    unsigned count = standings->wins[winner];
    double percent = standings->count ? round(10000.0 * count / (double)standings->count) / 100 : 0;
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

static cJSON *add_players(Buffer *out, const Standings *standings) {
    cJSON *players = cJSON_CreateArray();
    buffer_printf(out, "\n  %-*s %7s %7s %7s %7s\n", NAME_COLUMNS, "Player", "Won", "Lost", "Drawn",
                  "Elo");
    for (size_t i = 0; i < standings->player_count; i++) {
        const Standing *player = &standings->players[i];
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

static cJSON *add_rivalries(Buffer *out, const Standings *standings) {
    cJSON *rivalries = cJSON_CreateArray();
    buffer_printf(out, "\n  %-*s %7s %7s %7s\n", NAME_COLUMNS, "Head to head", "Won", "Lost",
                  "Drawn");
    for (size_t i = 0; i < standings->rivalry_count; i++) {
        const Rivalry *rivalry = &standings->rivalries[i];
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
    buffer_printf(out, ": %zu game%s\n\n", standings->count, plural(standings->count));
    json_set_count(object, "games", standings->count);
    json_set(object, "white", add_share(out, standings, WHITE, "Won by White"));
    json_set(object, "black", add_share(out, standings, BLACK, "Won by Black"));
    json_set(object, "draw", add_share(out, standings, NOBODY, "Drawn"));
    json_set(object, "players", add_players(out, standings));
    json_set(object, "head_to_head", add_rivalries(out, standings));
    if (standings->count == 0)
        buffer_truncate(out, start);
    return object;
}

bool cmd_stats(App *app) {
    Standings tables[2] = {{0}};
    bool ok = pick_each(app, PICK_ALL, count_match, tables);
    for (int kind = PEOPLE; ok && kind <= COMPUTER; kind++)
        ok = standings_rank(&tables[kind], &app->error);
    if (ok) {
        app_reply(app, add_standings(app, &tables[PEOPLE], "Between people"));
        json_set(app->reply, "computer",
                 add_standings(app, &tables[COMPUTER], "Against the computer"));
        buffer_add(&app->out, app->out.length ? "" : "No match has been finished yet.\n");
    }
    standings_release(&tables[PEOPLE]);
    standings_release(&tables[COMPUTER]);
    return ok;
}

#include "cmd/commands.h"
#include "cmd/pick.h"
#include "cmd/view/screen.h"
#include "cmd/view/state.h"
#include "cmd/view/words.h"
#include "core/notation.h"

#define INDENT "                       " /* under the sentences */

static cJSON *entry_json(const Entry *entry, unsigned ply, bool stands) {
    cJSON *item = cJSON_CreateObject();
    json_set_text(item, "time", timestamp_text(entry->time).text);
    json_set_text(item, "seat", side_name(entry->seat));
    json_set_text(item, "kind", entry_kind_name(entry->kind));
    json_set_number(item, "ply", ply);
    json_set_text(item, "move", entry->kind == ENTRY_MOVE ? move_text(entry->move).text : NULL);
    json_set_text(item, "text", entry->text);
    json_set_bool(item, "void", !stands);
    return item;
}

/* Puts the time and the ply in place of the first line's indent. */
static void add_dated(App *app, Time time, unsigned ply, Buffer *sentence) {
    Buffer lines = {0};
    screen_add_sentence(&lines, app->style, INDENT, sentence);
    const char *text = buffer_borrow(&app->out, &lines);
    buffer_printf(&app->out, "%s %4.0u%c %s", words_local_time(time).text, ply, ply ? '.' : ' ',
                  lines.length > sizeof INDENT ? text + sizeof INDENT - 1 : "\n");
    buffer_release(&lines);
}

static void add_entry(App *app, const Game *game, const Entry *entry, bool stands) {
    Buffer line = {0};
    words_add_event(&line, &app->file.match.header, game, entry, stands);
    add_dated(app, entry->time, entry->kind == ENTRY_MOVE && stands ? game->ply : 0, &line);
}

static bool show_history(App *app) {
    const Match *match = &app->file.match;
    cJSON *entries = cJSON_CreateArray();
    Buffer line = {0};
    Game game;
    game_start(&game, &match->header);
    words_add_start(&line, &match->header);
    add_dated(app, match->header.created, 0, &line);
    for (const Entry *entry;
         (entry = match_next(match, game_extent(&game), match_extent(match)));) {
        bool stands = game_take(&game, entry);
        add_entry(app, &game, entry, stands);
        json_append(entries, entry_json(entry, game.ply, stands));
    }
    words_add_standing(&line, &match->header, &game);
    screen_add_sentence(&app->out, app->style, "", &line);
    app_reply(app, state_full(&app->file));
    json_set(app->reply, "log", entries);
    return true;
}

static bool show_earlier_board(App *app, int64_t ply) {
    Game *game = &app->file.game;
    unsigned played = game->ply;
    if (ply > played)
        return FAIL(&app->error, ERR_WRONG_PLY, "%s has only reached ply %u", app->file.name,
                    played);
    game_rewind(game, (unsigned)ply);
    buffer_printf(&app->out, "%s, at ply %u of %u", app->file.name, game->ply, played);
    if (game->ply > 0)
        buffer_printf(&app->out, ", after %s", move_text(game->plies[game->ply - 1].move).text);
    buffer_add(&app->out, "\n\n");
    screen_add_board(&app->out, app->style, &app->file.match.header, game);
    buffer_printf(&app->out, "\n%s\n", position_text(game_position(game)).text);
    app_reply(app, state_public(&app->file, game));
    return true;
}

bool cmd_log(App *app) {
    int64_t ply = -1;
    return args_number(&app->args, OPT_AT, 0, INT32_MAX, &ply, &app->error) &&
           pick_match(app, args_shift(&app->args), matchfile_is_live) &&
           (ply < 0 ? show_history(app) : show_earlier_board(app, ply));
}

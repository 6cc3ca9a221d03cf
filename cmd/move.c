#include "cmd/cli/act.h"
#include "cmd/commands.h"
#include "cmd/view/screen.h"
#include "cmd/view/state.h"
#include "core/rules/notation.h"

static bool check_ply(App *app) {
    unsigned played = app->file.copy.game.ply;
    int64_t expected = played;
    if (!args_number(&app->args, OPT_PLY, 0, INT32_MAX, &expected, &app->error))
        return false;
    if (expected == played)
        return true;
    error_set(&app->error, ERR_WRONG_PLY, "%s is at ply %u, not %d", app->file.name, played,
              (int)expected);
    return FAIL_HINT(&app->error, "look again: grasshopper status %s", app->file.name);
}

static bool add_move(App *app, const char *text) {
    Entry entry = {.kind = ENTRY_MOVE};
    Position position = *game_position(&app->file.copy.game);
    if (!check_ply(app) || !act_seat(app, &entry.seat))
        return false;
    /* Out of turn, any move will do to let the rules say so, however it was typed. */
    if (stored_awaits_move(&app->file) && !move_parse(text, &position, &entry.move, &app->error))
        return false;
    return act_add(app, entry);
}

static bool show_dry_run(App *app) {
    screen_add_match(&app->out, app->style, &app->file);
    buffer_add_char(&app->out, '\n');
    style_add(&app->out, app->style, INK_HIGHLIGHT, "Dry run: this move has not been played.");
    buffer_add_char(&app->out, '\n');
    app_reply(app, state_public(&app->file, &app->file.copy.game, app->now));
    json_set_bool(app->reply, "dry_run", true);
    return true;
}

static bool confirm(App *app) {
    const StoredMatch *file = &app->file;
    Buffer question = {0};
    if (!app_is_interactive(app))
        return true;
    if (!app_load_settings(app))
        return false;
    if (!settings_is_on(&app->settings, SETTING_CONFIRM_MOVES))
        return true;
    MoveText move = move_text(game_last_played(&file->copy.game)->move);
    buffer_printf(&question, "%s would stand like this after %s:\n\n", file->name, move.text);
    screen_add_board(&question, app->style, &file->copy.log.header, &file->copy.game);
    buffer_printf(&question, "\nPlay %s?", move.text);
    return act_confirm(app, &question);
}

static bool play(App *app, const char *word, const char *text) {
    if (!word && store_has_match(&app->store, text))
        return command_misused(app, "move", "the move is missing");
    if (args_has(&app->args, OPT_DRY_RUN))
        return pick_match(app, word, stored_awaits_move) && add_move(app, text) &&
               show_dry_run(app);
    return act_begin(app, word, stored_awaits_move) && add_move(app, text) && confirm(app) &&
           act_finish(app);
}

bool cmd_move(App *app) {
    Buffer text = {0};
    app_join_words(app, &text);
    bool named = app->args.count > 1 && name_is_possible(app->args.words[0]) &&
                 !looks_like_move(buffer_text(&text));
    const char *word = named ? args_shift(&app->args) : NULL;
    buffer_truncate(&text, 0);
    app_join_words(app, &text);
    bool ok = buffer_check(&text, &app->error) && play(app, word, buffer_text(&text));
    buffer_release(&text);
    return ok;
}

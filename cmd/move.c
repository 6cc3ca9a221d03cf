/* move: playing a move, or with --dry-run showing what it would lead to. */
#include "cmd/commands.h"

static bool check_ply(App *app, const StoredMatch *match) {
    unsigned played = match->game.ply;
    int64_t expected = played;
    if (!args_number(&app->args, OPT_PLY, 0, INT32_MAX, &expected, &app->error))
        return false;
    if (expected == played)
        return true;
    return app_refuse(app, ERR_WRONG_PLY,
                      formatted("%s is at move %u, not %d", match->name, played, (int)expected),
                      formatted("look again: grasshopper status %s", match->name));
}

static bool has_remark(const char *text) {
    if (!scan_move(&text, &(Move){0}) || !strchr(" ,", *text))
        return false;
    text += strspn(text, " ,");
    return character_is_letter(text_next(&text));
}

static bool choose_move(App *app, const StoredMatch *match, Entry *entry) {
    const char *text = app_words(app);
    if (!check_ply(app, match) || !act_seat(app, match, entry))
        return false;
    if (!stored_awaits_move(match) || entry->seat != stored_turn(match))
        return true; /* out of turn, any move will do to let the rules say so */
    if (move_parse(text, game_position(&match->game), &entry->move, &app->error))
        return true;
    if (app->error.code == ERR_UNREADABLE_MOVE && has_remark(text))
        error_hint(&app->error, app->at_prompt ? "a remark goes after a comma: 3/9, good luck"
                                               : "a match's name goes before the move, and a "
                                                 "remark in an option: --say 'good luck'");
    return false;
}

/* After an interruption the user may think their move lost, and type it again. A move from a wall
 * can be legal twice running, so this refuses a repeat. */
static bool choose_other_move(App *app, const StoredMatch *match, Entry *entry) {
    const Game *game = &match->game;
    unsigned ply;
    if (!choose_move(app, match, entry))
        return false;
    if (!game_takeback_ply(game, entry->seat, &ply) ||
        !move_equal(game->plies[ply].move, entry->move))
        return true;
    return app_refuse(app, ERR_WRONG_PLY,
                      formatted("%s was saved the first time", move_text(entry->move).text),
                      formatted("see the answer: grasshopper status %s", match->name));
}

static bool ask(App *app, const StoredMatch *after) {
    AUTO(Buffer) board = {0};
    MoveText move = move_text(game_last_played(&after->game)->move);
    board_add_game(&board, app->style, stored_header(after), &after->game);
    return app_ask_below(app, formatted("%s would stand like this after %s:\n\n%s\nPlay %s?",
                                        after->name, move.text, board.data, move.text));
}

static bool show_dry_run(App *app, StoredMatch *match, Act act) {
    if (!act_preview(app, match, act))
        return false;
    screen_add_match(&app->out, app->style, match);
    app_print(app, "\n%s\n",
              style_inked(app->style, INK_HIGHLIGHT, "Dry run: this move has not been played."));
    app_reply(app, state_public(match, &match->game, time_now()));
    json_set_bool(app->reply, "dry_run", true);
    return true;
}

static bool is_ours_to_move(const StoredMatch *match) {
    return stored_awaits_move(match) ||
           (match_awaited_computer(match) != NOBODY && match->role != ROLE_OBSERVER);
}

/* A move may be several words, and "enter 3" may also be a match and a move. */
static bool begins_with_match(App *app, const char *all) {
    const char *first = app->args.words[0];
    if (app->args.count == 1 || !name_is_possible(first))
        return false;
    return !looks_like_move(all) ||
           (looks_like_move(all + strlen(first)) && pick_knows(app, first));
}

bool cmd_move(App *app) {
    const char *word = NULL;
    AUTO(StoredMatch) match = {0};
    const char *text = app_words(app);
    if (begins_with_match(app, text))
        word = app_shift(app);
    else if (store_has_match(&app->store, text))
        return app_misused(app, "the move is missing");
    if (!intent_pick(app, word, is_ours_to_move, ENTRY_MOVE, &match))
        return false;
    /* An interrupted computer is about to answer, and the user has not seen that board. */
    bool unseen_board = match_awaited_computer(&match) != NOBODY && !app_has(app, OPT_PLY);
    Act act = {{.kind = ENTRY_MOVE}, unseen_board ? choose_other_move : choose_move};
    if (!advance_if_interrupted(app, &match))
        return false;
    if (app_has(app, OPT_DRY_RUN))
        return show_dry_run(app, &match, act);
    if (app_is_interactive(app) && !app_load_settings(app))
        return false;
    if (unseen_board || settings_is_on(&app->settings, SETTING_CONFIRM_MOVES))
        act.question = ask;
    return loop_change(app, &match, act);
}

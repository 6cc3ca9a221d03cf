#include "cmd/play/session.h"

#include <limits.h>

#include "cmd/view/board.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/guest/reply.h"
#include "core/record/list_parser.h"

void session_show_ply(Session *session, int64_t ply) {
    if (ply >= session->match.game.ply) {
        session_show(session);
        if (ply > session->match.game.ply)
            app_say(session->app, "The game has gone no further.");
        return;
    }
    session->shown = ply < 0 ? 0 : (int)ply;
    session->board = session->match.game.line[session->shown];
    session_run(session, (const char *[]){"log", session->name, "--at",
                                          formatted("%d", session->shown), NULL});
}

static bool play_line(Game *game, const char *text, Error *error) {
    AUTO_FREE MoveList *list = xcalloc(1, sizeof *list);
    ParsedMoves parsed;
    bool ok = movelist_add(list, text, 1, error);
    ok = ok && table_read_rows(&(Table){0}, list, error);
    if (ok && list->count == 0)
        ok = FAIL(error, ERR_UNREADABLE_MOVE, "name the moves, as in: try bar/3 bar/4");
    ok = ok && movelist_parse(&parsed, list, game_position(game), false, error);
    game->auto_pass = false; /* the parser has added the passes */
    game->phase = PHASE_PLAYING;
    for (unsigned i = 0; ok && i < parsed.count; i++)
        game_take(game, &(Entry){game_turn(game), 1, UINT_MAX, .kind = ENTRY_MOVE,
                                 .move = parsed.moves[i]});
    return ok;
}

bool session_preview(Session *session, const char *text) {
    App *app = session->app;
    Game game = session->match.game;
    const Header *header = &session->match.copy.log.header;
    const char *line = "Not played; the board would stand like this after";
    if (session->shown >= 0)
        game_rewind(&game, (unsigned)session->shown);
    unsigned start = game.ply;
    if (!play_line(&game, text, &app->error))
        return false;
    for (unsigned i = start; i < game.ply; i++)
        line = formatted("%s %s", line, move_text(game.plies[i].move).text);
    app_clear_screen(app);
    app_say(app, "%s:", line);
    buffer_add_char(&app->out, '\n');
    screen_add_board(&app->out, app->style, header, &game);
    buffer_add_char(&app->out, '\n');
    app_say(app, "Then: %s", words_standing(header, &game));
    if (!game_is_over(&game))
        board_add_moves(&app->out, app->style, game_position(&game));
    session->shown = session->shown >= 0 ? session->shown : A_PREVIEW;
    session->board = *game_position(&game);
    return true;
}

/* The rule for a guest's reply holds here too. The comma marks a remark as a new sentence does
 * there, but not after a lone number, which begins too many other things: "6, Orchard Way". */
static bool read_as_reply(const Session *session, const char *move, const char *remark,
                          GuestReply *reply) {
    Game game = session->match.game;
    game.host = opponent(game_position(&game)->turn);
    ReplyContext context = {&game, {session->match.copy.log.header.players[game.host], ""}, ""};
    bool is_number = move[strspn(move, ASCII_DIGITS ". ")] == '\0' && !strchr(move, ' ');
    char *text = formatted("%s%s%s", move, is_number ? "," : ".\n", remark);
    return guest_reply_read(reply, text, &context);
}

static bool check_meant(const Session *session, const char *move, const char *remark) {
    App *app = session->app;
    GuestReply reply = {0};
    bool ok = read_as_reply(session, move, remark, &reply);
    guest_reply_release(&reply);
    if (!ok || reply.certainty != REPLY_PROBABLE || args_has(&app->args, OPT_YES))
        return ok;
    if (!app_is_interactive(app)) {
        error_set(&app->error, ERR_AMBIGUOUS_MOVE, "'%.60s,%.200s' may not be meant as a move",
                  move, remark);
        return FAIL_HINT(&app->error, "type the move alone, and then 'say' and the remark");
    }
    return app_ask(app, "Play %s, and say \"%s\"?", move, remark + strspn(remark, " "));
}

bool session_move(Session *session, char *text) {
    App *app = session->app;
    char *remark = strchr(text, ',');
    if (session->shown >= 0) {
        error_set(&app->error, ERR_WRONG_PLY, "this is an earlier board");
        return FAIL_HINT(&app->error,
                         "Enter returns to the match, and 'try' shows what a move would have done");
    }
    if (remark)
        *remark++ = '\0';
    if (remark && looks_like_move(text) && stored_awaits_move(&session->match) &&
        !check_meant(session, text, remark))
        return false;
    const char *ply = formatted("--ply=%u", session->match.game.ply),
               *say = formatted("--say=%s", remark ? remark : "");
    if (session_run(session, (const char *[]){"move", ply, say, "--", session->name, text, NULL}))
        session->shown = PRESENT;
    return true;
}

/* What is typed about the open match's board: a move, a line to try, a step through its history. */
#include "cmd/play/session.h"

#include <limits.h>

#include "core/guest/reply.h"
#include "core/record/movelist.h"

bool board_step(Session *session, const char *word, const char *rest) {
    const Game *game = &session->match.game;
    int64_t ply = session->shown >= 0 ? session->shown : (int)game->ply, steps = 1;
    if (is_among(word, "board")) {
        ply = game->ply;
    } else if (!is_among(word, "at")) {
        scan_number(&rest, MAX_PLIES, &steps);
        ply += is_among(word, "back b <") ? -steps : steps;
    } else if (!parse_number(rest, INT32_MAX, &ply)) {
        return FAIL(&session->app->error, ERR_USAGE, "give the move's number, as in: at 12");
    }

    if (ply >= game->ply) {
        session_show(session);
        if (ply > game->ply)
            app_say(session->app, "The game has gone no further.");
        return true;
    }
    session->shown = ply < 0 ? 0 : (int)ply;
    session->board = game->line[session->shown];
    session_run(session,
                (Words){"log", session->name, "--at", formatted("%d", session->shown), NULL});
    return true;
}

/* Reads moves as `import` reads a list, which adds the forced passes. */
static bool parse_line(ParsedMoves *parsed, const char *text, const Position *start, Error *error) {
    AUTO_FREE MoveList *list = xcalloc(1, sizeof *list);
    if (!movelist_add(list, text, 1, error) || !table_read_rows(&(Table){0}, list, error))
        return false;
    if (list->count == 0)
        return FAIL(error, ERR_UNREADABLE_MOVE, "name the moves, as in: try bar/3 bar/4");
    return movelist_parse(parsed, list, start, false, error);
}

bool board_preview(Session *session, const char *text) {
    App *app = session->app;
    Game game = session->match.game;
    const Header *header = stored_header(&session->match);
    AUTO(Buffer) moves = {0};
    ParsedMoves parsed;
    if (session->shown >= 0)
        game_rewind(&game, (unsigned)session->shown);
    if (!parse_line(&parsed, text, game_position(&game), &app->error))
        return false;
    unsigned start = game.ply;
    game.auto_pass = false; /* the parser has added the passes */
    game.phase = PHASE_PLAYING;
    for (unsigned i = 0; i < parsed.count; i++)
        game_take(&game, &(Entry){.seat = game_turn(&game),
                                  .number = 1,
                                  .seen = UINT_MAX,
                                  .kind = ENTRY_MOVE,
                                  .move = parsed.moves[i]});
    for (unsigned i = start; i < game.ply; i++)
        buffer_printf(&moves, " %s", move_text(game.plies[i].move).text);
    session->board = *game_position(&game);
    if (session->shown == PRESENT)
        session->shown = A_PREVIEW;

    app_clear_screen(app);
    app_say(app, "Not played; the board would stand like this after%s:", buffer_text(&moves));
    app_print(app, "\n");
    board_add_game(&app->out, app->style, header, &game);
    app_print(app, "\n");
    app_say(app, "Then: %s", words_standing(header, &game));
    if (!game_is_over(&game))
        board_add_moves(&app->out, app->style, &session->board);
    return true;
}

/* A remark may take its move back, as in "3/9, or rather not". So the line is read like a guest's
 * reply, and the user is asked where a guest would be. There a new sentence marks a remark, so the
 * comma becomes one; but not after a lone number, which begins much else: "6, Orchard Way". */
static bool check_move_is_meant(const Session *session, const char *move, const char *remark) {
    Game game = session->match.game;
    game.host = opponent(game_position(&game)->turn);
    ReplyContext context = {&game, {stored_player(&session->match, game.host), ""}, ""};
    bool is_number = !move[strspn(move, ASCII_DIGITS ".")];
    GuestReply reply =
        reply_read(formatted("%s%s%s", move, is_number ? "," : ".\n", remark), &context);
    if (reply.certainty != REPLY_PROBABLE)
        return true;
    return app_confirm(
        session->app, formatted("Play %s, and say \"%s\"?", move, remark + strspn(remark, " ")),
        ERR_AMBIGUOUS_MOVE, formatted("'%.60s,%.200s' may not be meant as a move", move, remark),
        "type the move alone, and then 'say' and the remark");
}

bool board_move(Session *session, const char *text) {
    if (session->shown >= 0)
        return app_refuse(
            session->app, ERR_WRONG_PLY, "this is an earlier board",
            "Enter returns to the match, and 'try' shows what a move would have done");
    char *move = formatted("%s", text), *remark = strchr(move, ',');
    if (remark) {
        *remark++ = '\0';
        if (looks_like_move(move) && stored_awaits_move(&session->match) &&
            !check_move_is_meant(session, move, remark))
            return false;
    }
    /* With --ply, the move is refused if the match has changed since its board was shown. */
    if (session_run(session, (Words){"move", formatted("--ply=%u", session->match.game.ply),
                                     formatted("--say=%s", remark ? remark : ""), "--",
                                     session->name, move, NULL}))
        session->shown = PRESENT;
    return true;
}

/* A prompt at which all of a day's play is done. Its lines are run as the commands that they stand
 * for. */
#include "cmd/cli/think.h"
#include "cmd/play/session.h"
#include "core/text/text.h"

static const char *advice_between_matches(Session *session) {
    if (round_has_next(session))
        return "Enter goes on";
    return session->has_sources ? "Enter fetches; paste a turn, help or quit"
                                : "paste a turn, help or quit";
}

static const char *advice_in_match(const Session *session) {
    const StoredMatch *match = &session->match;
    if (session->shown != PRESENT && think_is_allowed(match))
        return "Enter returns; hint, or computer to play on";
    if (session->shown != PRESENT)
        return "Enter returns to the match";
    if (match->ledger.next.game.text[0])
        return "Enter opens the next game";
    if (!stored_awaits_us(match) && !session->stays)
        return "Enter goes on";
    if (!stored_is_live(match))
        return "analyze, practice, rematch, back or quit";
    if (stored_is_deadlocked(match))
        return "rematch --continue, resign or next";
    if (stored_awaits_move(match))
        return game_has_offer_for(&match->game, game_turn(&match->game))
                   ? "accept, decline or a move"
                   : "a move, or help";
    if (stored_awaits_us(match))
        return "accept, decline or next";
    return stored_has_source(match) || ledger_has_two_way_route(&match->ledger) ||
                   (match->ledger.routes.count > 0 && session->has_sources)
               ? "sync, help or quit"
               : "paste their turn, help or quit";
}

/* On a narrow terminal, the advice goes above the prompt, to leave room for typing. */
static const char *prompt_of(Session *session) {
    enum { ROOM_TO_TYPE = 8 };
    App *app = session->app;
    const char *subject = formatted("%s ", session->name), *advice;
    if (session->offers_game) {
        subject = formatted("Play the computer? ");
        advice = formatted("(Enter, 1 to 6, friend, rules or quit)");
    } else if (session->name[0]) {
        advice = formatted("(%s)", advice_in_match(session));
    } else {
        subject = formatted("%s", "");
        advice = formatted("(%s)", advice_between_matches(session));
    }
    const char *prompt = formatted("%s%s > ", subject, advice);
    if (!app->style.narrow || text_width(prompt) + ROOM_TO_TYPE <= app->style.columns)
        return prompt;
    app_say(app, "%s%s", subject, advice);
    return formatted("> ");
}

static bool take_input(Session *session, Buffer *text) {
    App *app = session->app;
    buffer_release(text);
    Reading reading = reader_next(prompt_of(session), text);
    session->keeps_screen = false;
    session->is_over = reading == READ_END || reading == READ_TOO_MUCH;
    if (reading == READ_TOO_MUCH)
        return FAIL(&app->error, ERR_LIMIT,
                    "a paste has a limit of 32 MB, so none of it is played");
    if (reading != READ_LINE)
        return reading == READ_END || round_take_paste(session, text);
    if (text->length > MAX_LINE_BYTES)
        return FAIL(&app->error, ERR_LIMIT, "a line has a limit of %d bytes", MAX_LINE_BYTES);
    return line_run(session, text->data ? text->data : (char[]){""});
}

/* A slip at the prompt is no failure of the session. */
static bool take_inputs(Session *session) {
    App *app = session->app;
    AUTO(Buffer) text = {0};
    bool ok = true;
    while (ok && !session->is_over) {
        ok = !session->name[0] ||
             store_load_match(&app->store, session->name, &session->match, &app->error);
        session->has_sources |= stored_has_source(&session->match);
        Status status = app->status;
        if (ok && !take_input(session, &text)) {
            app_complain(app);
            app->status = status;
        }
    }
    return ok;
}

/* The match may be an invitation that has yet to be fetched. */
static bool open_named(Session *session, const char *word) {
    App *app = session->app;
    char name[NAME_SIZE];
    bool is_local = pick_quietly(app, word, stored_is_live, &session->match) &&
                    session->match.copy.log.header.kind == MATCH_LOCAL;
    if (!is_local)
        round_fetch(session);
    if (!pick_name(app, word, stored_is_live, name))
        return false;
    session->stays = true;
    session->keeps_screen = !is_local;
    session_open(session, name);
    return true;
}

bool cmd_play(App *app) {
    const char *word = args_shift(&app->args);
    Session session = {app};
    if (app->json)
        return app_misused(app, "play is for a person, and has no --json");
    app->at_prompt = app->clears = app->style.at_prompt = true;
    session.is_terminal = reader_open(app, line_complete, &session);
    if (!word)
        round_fetch(&session);
    bool ok = (word ? open_named(&session, word) : round_begin(&session)) && take_inputs(&session);
    reader_close();
    stored_release(&session.match);
    names_release(&session.passed);
    return ok;
}

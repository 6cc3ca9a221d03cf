/* A prompt at which all of a day's play is done. Its lines are run as the commands that they stand
 * for. */
#include "cmd/cli/think.h"
#include "cmd/play/paste.h"
#include "cmd/play/reader.h"
#include "cmd/play/session.h"
#include "core/text/text.h"

/* What the prompt suggests typing. */
static const char *advice(Session *session) {
    const StoredMatch *match = &session->match;
    if (session->offers_game)
        return "Enter, 1 to 6, friend, rules or quit";
    if (!*session->name && round_has_next(session))
        return "Enter goes on";
    if (!*session->name)
        return session->has_sources ? "Enter fetches; paste a turn, help or quit"
                                    : "paste a turn, help or quit";
    if (session->shown != PRESENT)
        return think_is_allowed(match) ? "Enter returns; hint, or computer to play on"
                                       : "Enter returns to the match";
    if (match->ledger.next.game.text[0])
        return "Enter opens the next game";
    if (!stored_awaits_us(match) && !session->stays)
        return "Enter goes on";
    if (!stored_is_live(match))
        return "analyze, practice, rematch, back or quit";
    if (stored_is_deadlocked(match))
        return stored_is_in_event(match) ? "resign, or next" : "rematch --continue, resign or next";
    if (stored_awaits_move(match))
        return game_has_offer_for(&match->game, stored_turn(match)) ? "accept, decline or a move"
                                                                    : "a move, or help";
    if (stored_awaits_us(match))
        return "accept, decline or next";
    bool can_fetch = stored_has_source(match) || ledger_has_two_way_route(&match->ledger) ||
                     (match->ledger.routes.count > 0 && session->has_sources);
    return can_fetch ? "sync, help or quit" : "paste their turn, help or quit";
}

/* On a narrow terminal, the advice goes above the prompt, to leave room for typing. */
static const char *prompt_of(Session *session) {
    enum { ROOM_TO_TYPE = 11 }; /* columns, with those of " > " */
    App *app = session->app;
    const char *subject = session->offers_game ? "Play the computer?" : session->name;
    const char *text = formatted("%s%s(%s)", subject, *subject ? " " : "", advice(session));
    if (!app->style.narrow || text_width(text) + ROOM_TO_TYPE <= app->style.columns)
        return formatted("%s > ", text);
    app_say(app, "%s", text);
    return "> ";
}

/* The Completer for Tab. It knows the first word of a line, and the one after it. */
static void complete(void *context, const char *before, Names *words) {
    Session *session = context;
    AUTO(Names) typed = {0};
    names_add_words(&typed, before);
    if (typed.count > 1)
        return;
    const char *word = typed.count ? *typed.items : "";
    const Command *command = command_named(word);
    if ((!*word || is_among(word, "try move")) && stored_awaits_move(&session->match))
        complete_add_moves(words, &session->match);
    if (!*word) {
        names_add_words(words, PROMPT_WORDS " play");
        complete_add_commands(words, SHELL_ONLY);
    } else if (is_among(word, "play")) {
        (void)store_list_matches(&session->app->store, LIVE_MATCHES, words, IGNORED);
    } else if (command) {
        names_add_words(words, command->verbs);
    }
}

static bool take_input(Session *session) {
    Error *error = &session->app->error;
    AUTO(Buffer) text = {0};
    Reading reading = reader_next(prompt_of(session), &text);
    session->keeps_screen = false;
    session->is_over = reading == READ_END || reading == READ_TOO_MUCH;
    if (reading == READ_END)
        return true;
    if (reading == READ_TOO_MUCH)
        return FAIL(error, ERR_LIMIT, "a paste has a limit of 32 MB, so none of it is played");
    if (reading == READ_PASTE)
        return round_take_paste(session, &text);
    if (text.length > MAX_LINE_BYTES)
        return FAIL(error, ERR_LIMIT, "a line has a limit of %d bytes", MAX_LINE_BYTES);
    return line_run(session, text.data);
}

/* Fetches, and opens the match that `word` names, or with NULL begins the round. */
static bool begin(Session *session, const char *word) {
    App *app = session->app;
    if (!word) {
        round_fetch(session);
        return round_begin(session, true);
    }
    /* A local match needs no fetch. Any other may be an invitation that has yet to come. */
    if (!pick_quietly(app, word, stored_is_live, &session->match) ||
        !stored_is_local(&session->match)) {
        round_fetch(session);
        session->keeps_screen = true;
    }
    const char *name = pick_match_name(app, word, stored_is_live);
    if (!name)
        return false;
    session->stays = true;
    session_open(session, name);
    return true;
}

static bool take_inputs(Session *session) {
    App *app = session->app;
    while (!session->is_over) {
        STRING_SCOPE;
        if (*session->name &&
            !store_load_match(&app->store, session->name, &session->match, &app->error))
            return false;
        session->has_sources |= stored_has_source(&session->match);
        Status status = app->status;
        if (!take_input(session)) {
            app_complain(app);
            app->status = status; /* a slip at the prompt is no failure of the session */
        }
    }
    return true;
}

bool cmd_play(App *app) {
    Session session = {app, .shown = PRESENT};
    if (app->json)
        return app_misused(app, "play is for a person, and has no --json");
    app->at_prompt = app->clears = app->style.at_prompt = true;
    session.is_terminal = reader_open(app, complete, &session);
    bool ok = begin(&session, app_shift(app)) && take_inputs(&session);
    reader_close();
    stored_release(&session.match);
    names_release(&session.passed);
    return ok;
}

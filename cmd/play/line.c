/* What a line that is typed at the prompt means: one of the prompt's own words, or a command. */
#include "cmd/play/session.h"

#include <histedit.h>

#include "cmd/cli/think.h"
#include "cmd/play/paste.h"

static const char help[] =
    "  3/9, bar/3, 20/off     play that move; after a comma may come a remark\n"
    "  try 3/9 bar/4 ...      look at a line without playing it\n"
    "  back, forward, at N    step through the history; also < and >\n"
    "  hint, analyze, undo    ask the engine; take your move back\n"
    "  practice               try your mistakes again\n"
    "  accept, decline        answer an invitation or an offer\n"
    "  say, draw, plan, ...   the match's commands; also rules, sync and invite\n"
    "  friend, computer [N]   start a game; at an earlier board, from there\n"
    "  list, play MATCH       your matches; open one\n"
    "  Enter, next, quit      the board, or go on; the next match; leave\n"
    "Paste a turn code, chat post or mail at any time. Tab completes a move.\n";

/* Returns the first word of `*text`, and moves past it and the spaces that follow. */
static const char *take_word(const char **text) {
    size_t length = strcspn(*text, " ");
    const char *word = formatted("%.*s", (int)length, *text);
    *text += length + strspn(*text + length, " ");
    return word;
}

/* Commands */

/* Splits as a shell would. Where a quote is not closed, as in "it's", quotes are letters. */
static void add_arguments(Names *words, const char *text) {
    Tokenizer *tokenizer = memory_check(tok_init(NULL));
    const char **quoted;
    int count;
    if (tok_str(tokenizer, text, &count, &quoted) != 0)
        names_add_words(words, text);
    else
        for (int i = 0; i < count; i++)
            names_add(words, quoted[i]);
    tok_end(tokenizer);
}

/* A command that names a match opens it, so that the board on the screen is the prompt's. Returns
 * the words after that name. Inside a match, the first word of a remark is never a name. */
static const char *open_if_named(Session *session, const Command *command, const char *text) {
    const char *rest = text, *name = take_word(&rest);
    if (command->args >= ARG_OTHER || (command->args == ARG_MATCH_AND_TEXT && *session->name) ||
        !store_has_match(&session->app->store, name))
        return text;
    if (!same_text(name, session->name))
        session_open(session, name);
    return rest;
}

/* To the other commands that have --all, it means all of one match. */
static bool means_all_matches(const Command *command, const char *rest) {
    return is_among(command->name, "status pause resume") && strstr(rest, "--all");
}

static bool run_command(Session *session, const Command *command, const char *rest) {
    Error *error = &session->app->error;
    AUTO(Names) words = {0};
    bool takes_text = command->args == ARG_MATCH_AND_TEXT;
    if (command->run == cmd_receive)
        return FAIL(error, ERR_USAGE, "paste it straight at this prompt");
    if (command->flags & SHELL_ONLY)
        return FAIL(error, ERR_USAGE, "'%s' is a command for the shell; 'quit' goes there",
                    command->name);
    if (!takes_text && (strstr(rest, " > ") || strstr(rest, " | ")))
        return FAIL(error, ERR_USAGE, "that line is for the shell; 'quit' goes there");
    rest = open_if_named(session, command, rest);
    if (!*rest && command->verbs && command->min_words > 0)
        return FAIL(error, ERR_USAGE, "after '%s' comes one of: %s", command->name, command->verbs);

    names_add(&words, command->name);
    if (session->shown != PRESENT && (command->run == cmd_hint || command->run == cmd_solve)) {
        /* The engine is asked about the board on the screen, which stays there. */
        if (!think_check_allowed(session->app, &session->match))
            return false;
        names_add(&words, formatted("--position=%s", position_text(&session->board).text));
    } else if (*session->name) {
        /* Any other command is about the present board. */
        if (session->shown != PRESENT)
            session_show(session);
        if (command->args < ARG_OTHER && !means_all_matches(command, rest))
            names_add(&words, session->name);
    }
    if (takes_text) {
        names_add(&words, "--");
        names_add(&words, rest);
    } else {
        add_arguments(&words, rest);
    }
    ARRAY_APPEND(&words, NULL);

    if (command->flags & STARTS_MATCH)
        return session_run_start(session, (const char **)words.items);
    if (session_run(session, (const char **)words.items) && command->run == cmd_accept)
        session->offers_game = false; /* the user has a first game now */
    return command->run != cmd_sync || round_refresh(session);
}

static bool run_named(Session *session, const char *word, const char *rest) {
    Error *error = &session->app->error;
    if (is_among(word, "undo")) {
        if (*rest)
            return FAIL(error, ERR_USAGE, "'undo' takes back one move, and stands alone");
        return run_command(session, command_named("takeback"), "ask");
    }
    /* In a match that has begun, these two answer the offer, if there is only one. */
    bool has_draw = stored_has_offer(&session->match, OFFER_DRAW);
    if (is_among(word, "accept decline") && !*rest &&
        has_draw != stored_has_offer(&session->match, OFFER_TAKEBACK))
        return run_command(session, command_named(has_draw ? "draw" : "takeback"), word);
    const Command *command = command_find(word, error);
    if (command)
        return run_command(session, command, rest);

    if (is_among(word, "yes y ok sure no") && !*rest && stored_awaits_us(&session->match))
        error_hint(error, "to answer an invitation or an offer, type accept or decline");
    else if (*session->name && *rest)
        error_hint(error, "'say' and the words makes a remark; 'help' lists the rest");
    else if (!command_suggest(word))
        error_hint(error, "'help' lists what can be typed here");
    return false;
}

/* The prompt's own words */

static bool open_match(Session *session, const char *word) {
    const char *name = pick_match_name(session->app, *word ? word : NULL, stored_awaits_us);
    if (!name)
        return false;
    session_open(session, name);
    return true;
}

/* play.c words the prompt by the same cases, to say what Enter will do. */
static bool take_enter(Session *session) {
    App *app = session->app;
    const char *next_id = session->match.ledger.next.game.text;
    if (session->offers_game)
        return first_game_with_computer(session, "");
    if (!*session->name) {
        if (round_has_next(session))
            return round_go_on(session);
        round_fetch(session);
        return round_refresh(session);
    }
    if (session->shown == PRESENT && *next_id) {
        AUTO(StoredMatch) next = {0};
        if (!store_load_by_id(&app->store, next_id, &next, &app->error))
            return false;
        session_open(session, next.name);
        return true;
    }
    if (session->shown == PRESENT && !session->stays && !stored_awaits_us(&session->match))
        return round_go_on(session);
    session_show(session);
    return true;
}

/* Declining the first game ends the session. So does "next" in a script that named its match, which
 * must not be given another. */
static bool take_next(Session *session) {
    session->is_over = session->offers_game || (session->stays && !session->is_terminal);
    return session->is_over || round_go_on(session);
}

bool line_run(Session *session, const char *text) {
    App *app = session->app;
    scan_text(&text, "grasshopper "); /* as when the line is copied from a hint */
    const char *rest = text, *word = take_word(&rest);
    if (!*text || (session->offers_game && is_among(text, "y yes")))
        return take_enter(session);
    if (session->offers_game && is_digit(*text))
        return first_game_with_computer(session, text);
    bool is_move = line_kind(text) == LINE_MOVE || is_digit(*text);
    if (is_move || is_among(word, "board back b < forward f > at try")) {
        if (!*session->name)
            return app_refuse(app, ERR_NO_MATCH, "no match is open",
                              "Enter opens the next that waits, and 'play MATCH' any");
        if (is_move)
            return board_move(session, text);
        if (is_among(word, "try"))
            return board_preview(session, rest);
        return board_step(session, word, rest);
    }
    if (is_among(word, "next n") || (session->offers_game && is_among(text, "no")))
        return take_next(session);
    if (is_among(word, "computer"))
        return session->shown == PRESENT ? first_game_with_computer(session, rest)
                                         : first_game_from_board(session, rest);
    if (is_among(text, "friend invite"))
        return first_game_with_friend(session);
    if (is_among(word, "play"))
        return open_match(session, rest);
    if (!*rest && !command_named(word) && store_has_match(&app->store, word))
        return open_match(session, word);
    if (is_among(word, "quit q exit"))
        session->is_over = true;
    else if (is_among(word, "list"))
        session_run(session, (Words){"status", NULL});
    else if (is_among(word, "help ?") && !command_named(rest))
        buffer_add(&app->out, help);
    else
        return run_named(session, word, rest);
    return true;
}

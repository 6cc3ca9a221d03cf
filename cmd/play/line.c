#include "cmd/play/session.h"

#include <histedit.h>

#include "cmd/cli/think.h"
#include "cmd/play/paste.h"
#include "cmd/play/session.h"
#include "core/base/scan.h"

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

/* Commands */

/* As a shell would, but that a lone quote, as in "it's", is a letter. The words are the
 * tokenizer's, or point into `text`. */
static size_t split(Tokenizer *tokenizer, char *text, const char **words, size_t room) {
    const char **quoted;
    int count = 0;
    size_t found = 0;
    bool is_balanced = tokenizer && tok_str(tokenizer, text, &count, &quoted) == 0;
    for (; is_balanced && found < room && found < (size_t)count; found++)
        words[found] = quoted[found];
    while (!is_balanced && found < room && (words[found] = strtok_r(text, " ", &text)))
        found++;
    return found;
}

/* A command that names a match opens it, so that the board on the screen is the prompt's. */
static void open_if_named(Session *session, const Command *command, char **rest) {
    char name[NAME_SIZE];
    const char *after = *rest;
    bool may_name =
        command->args < ARG_OTHER && (command->args != ARG_MATCH_AND_TEXT || !session->name[0]);
    if (!may_name || !scan_until(&after, " ", name, sizeof name) ||
        !store_has_match(&session->app->store, name))
        return;
    *rest += after - *rest + (ptrdiff_t)strspn(after, " ");
    if (strcmp(name, session->name) != 0)
        session_open(session, name);
}

static bool is_off_present(const Session *session) {
    return session->name[0] && session->shown != PRESENT;
}

/* The engine is asked about the board on the screen, which stays there. */
static bool ask_of_board(Session *session, const char **words) {
    const char *option = formatted("--position=%s", position_text(&session->board).text);
    if (!think_check_allowed(session->app, &session->match))
        return false;
    words[1] = option; /* in place of the match */
    session_run(session, words);
    return true;
}

static bool run_words(Session *session, const Command *command, const char **words) {
    if (is_off_present(session) && (command->run == cmd_hint || command->run == cmd_solve))
        return ask_of_board(session, words);
    if (is_off_present(session))
        session_show(session); /* which is what the command is about */
    if (command->flags & STARTS_MATCH)
        return session_run_start(session, words);
    session_run(session, words);
    return command->run != cmd_sync || round_refresh(session);
}

static bool run_command(Session *session, const Command *command, char *rest) {
    const char *words[MAX_WORDS + 1] = {command->name};
    size_t count = 1;
    if (command->run == cmd_receive)
        return FAIL(&session->app->error, ERR_USAGE, "paste it straight at this prompt");
    if (command->flags & SHELL_ONLY)
        return FAIL(&session->app->error, ERR_USAGE,
                    "'%s' is a command for the shell; 'quit' goes there", command->name);
    if (command->args != ARG_MATCH_AND_TEXT && (strstr(rest, " > ") || strstr(rest, " | ")))
        return FAIL(&session->app->error, ERR_USAGE,
                    "that line is for the shell; 'quit' goes there");
    open_if_named(session, command, &rest);
    if (!rest[0] && command->verbs && command->min_words > 0)
        return FAIL(&session->app->error, ERR_USAGE, "after '%s' comes one of: %s", command->name,
                    command->verbs);
    bool is_for_all = strcmp(rest, "--all") == 0 && command->run != cmd_code;
    if (command->args < ARG_OTHER && session->name[0] && !is_for_all)
        words[count++] = session->name;
    Tokenizer *tokenizer = tok_init(NULL);
    if (command->args == ARG_MATCH_AND_TEXT) {
        words[count++] = "--";
        words[count] = rest;
    } else {
        split(tokenizer, rest, words + count, MAX_WORDS - count);
    }
    bool ok = run_words(session, command, words);
    if (tokenizer)
        tok_end(tokenizer);
    return ok;
}

/* The command that "accept" and "decline" stand for in a match that has begun; or NULL. */
static const char *find_only_offer(const Session *session) {
    bool draw = session->name[0] && stored_has_offer(&session->match, OFFER_DRAW);
    bool takeback = session->name[0] && stored_has_offer(&session->match, OFFER_TAKEBACK);
    return draw == takeback ? NULL : offer_name(draw ? OFFER_DRAW : OFFER_TAKEBACK);
}

static bool run_named(Session *session, char *word, char *rest) {
    App *app = session->app;
    char undo[] = "ask";
    if (is_among(word, "undo") && rest[0])
        return FAIL(&app->error, ERR_USAGE, "'undo' takes back one move, and stands alone");
    if (is_among(word, "undo"))
        return run_command(session, command_find("takeback", &app->error), undo);
    if (is_among(word, "accept decline") && !rest[0] && find_only_offer(session))
        return run_command(session, command_find(find_only_offer(session), &app->error), word);
    const Command *command = command_find(word, &app->error);
    if (command)
        return run_command(session, command, rest);
    if (is_among(word, "yes y ok sure no") && session->name[0] &&
        stored_awaits_us(&session->match) && !rest[0])
        return FAIL_HINT(&app->error,
                         "to answer an invitation or an offer, type accept or decline");
    if (session->name[0] && rest[0])
        return FAIL_HINT(&app->error, "'say' and the words makes a remark; 'help' lists the rest");
    if (command_suggest(word))
        return false;
    return FAIL_HINT(&app->error, "'help' lists what can be typed here");
}

/* The prompt's own words */

static bool open_match(Session *session, const char *word) {
    char name[NAME_SIZE];
    if (!pick_name(session->app, word[0] ? word : NULL, stored_awaits_us, name))
        return false;
    session_open(session, name);
    return true;
}

static bool open_next_game(Session *session) {
    App *app = session->app;
    AUTO(StoredMatch) next = {0};
    bool ok =
        store_load_by_id(&app->store, session->match.ledger.next.game.text, &next, &app->error);
    if (ok)
        session_open(session, next.name);
    return ok;
}

static bool take_enter(Session *session) {
    if (session->offers_game)
        return first_game_with_computer(session, "");
    if (!session->name[0])
        return round_resume(session);
    if (session->shown == PRESENT && session->match.ledger.next.game.text[0])
        return open_next_game(session);
    if (!session->stays && session->shown == PRESENT && !stored_awaits_us(&session->match))
        return round_go_on(session);
    session_show(session);
    return true;
}

/* A script that named its match gets no other. */
static bool take_next(Session *session) {
    session->is_over = session->offers_game || (session->stays && !session->is_terminal);
    return session->is_over || round_go_on(session);
}

static bool is_move(const char *text) {
    return line_kind(text) == LINE_MOVE || is_digit(text[0]);
}

static bool is_about_board(const char *text, const char *word) {
    return is_move(text) || is_among(word, "board back b < forward f > at try");
}

static bool run_at_board(Session *session, char *text, const char *word, const char *rest) {
    App *app = session->app;
    int64_t ply = session->shown >= 0 ? session->shown : (int64_t)session->match.game.ply,
            steps = 1;
    if (!session->name[0]) {
        error_set(&app->error, ERR_NO_MATCH, "no match is open");
        return FAIL_HINT(&app->error, "Enter opens the next that waits, and 'play MATCH' any");
    }
    if (is_move(text))
        return session_move(session, text);
    if (is_among(word, "try"))
        return session_preview(session, rest);
    scan_number(&(const char *){rest}, MAX_PLIES, &steps);
    if (is_among(word, "board"))
        session_show(session);
    else if (!is_among(word, "at"))
        session_show_ply(session, ply + (is_among(word, "back b <") ? -steps : steps));
    else if (parse_number(rest, INT32_MAX, &ply))
        session_show_ply(session, ply);
    else
        return FAIL(&app->error, ERR_USAGE, "name the ply, as in: at 12");
    return true;
}

bool line_run(Session *session, char *text) {
    App *app = session->app;
    char word[NAME_SIZE] = "";
    if (strncmp(text, "grasshopper ", strlen("grasshopper ")) == 0) /* copied from a hint */
        text += strlen("grasshopper ");
    const char *after = text;
    scan_until(&after, " ", word, sizeof word);
    char *rest = text + (after - text) + strspn(after, " ");
    if (!text[0] || (session->offers_game && is_among(text, "y yes")))
        return take_enter(session);
    if (session->offers_game && is_digit(text[0]))
        return first_game_with_computer(session, text);
    if (is_about_board(text, word))
        return run_at_board(session, text, word, rest);
    if (is_among(word, "next n") || (session->offers_game && is_among(text, "no")))
        return take_next(session);
    if (is_among(word, "computer"))
        return is_off_present(session) ? first_game_from_board(session, rest)
                                       : first_game_with_computer(session, rest);
    if (is_among(text, "friend invite"))
        return first_game_with_friend(session);
    if (is_among(word, "play") ||
        (!rest[0] && !command_named(word) && store_has_match(&app->store, word)))
        return open_match(session, is_among(word, "play") ? rest : word);
    if (is_among(word, "quit q exit"))
        session->is_over = true;
    else if (is_among(word, "list"))
        session_run(session, (const char *[]){"status", NULL});
    else if (is_among(word, "help ?") && !command_named(rest))
        buffer_add(&app->out, help);
    else
        return run_named(session, word, rest);
    return true;
}

/* Completion. It is only a help, so it makes do with what memory there is. */

static void add_each(Names *words, const char *list) {
    for (char word[24]; list && scan_until(&list, " ", word, sizeof word); scan_text(&list, " "))
        names_include(words, word);
}

static void add_moves(const Session *session, Names *words) {
    Move moves[MAX_MOVES];
    int count = session->name[0] && stored_awaits_move(&session->match)
                    ? position_moves(game_position(&session->match.game), moves)
                    : 0;
    for (int i = 0; i < count; i++)
        names_include(words, move_text(moves[i]).text);
}

void line_complete(void *session, const char *before, Names *words) {
    App *app = ((Session *)session)->app;
    char word[24] = "";
    scan_until(&before, " ", word, sizeof word);
    const Command *command = command_named(word);
    if (before[strspn(before, " ")])
        return;
    if (!word[0] || is_among(word, "try move"))
        add_moves(session, words);
    if (!word[0])
        add_each(words, PROMPT_WORDS " play");
    for (size_t i = 0; !word[0] && i < command_count; i++)
        if (!(commands[i].flags & SHELL_ONLY))
            add_each(words, commands[i].name);
    if (is_among(word, "play"))
        (void)store_list_matches(&app->store, LIVE_MATCHES, words, IGNORED);
    add_each(words, command ? command->verbs : NULL);
}

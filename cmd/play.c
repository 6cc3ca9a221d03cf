/* A prompt whose lines are run as the commands that they stand for. */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/view/board.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/guest/reply.h"
#include "core/record/list_parser.h"
#include "core/text/text.h"

enum { MAX_WORDS = 64, LINE_SIZE = 2 * MAX_REMARK_BYTES };

typedef enum { STAYING, NEXT_MATCH, QUITTING } Parting;

static const char help[] =
    "  3/9, bar/3, 20/off     play that move; after a comma may come a remark\n"
    "  try 3/9 bar/4 ...      look at a line without playing it\n"
    "  back, forward, at N    step through the history; also < and >\n"
    "  hint, analyze, undo    ask the engine; take your move back\n"
    "  say, draw, plan, ...   the match's commands; also rules and sync\n"
    "  Enter, next, quit      the board as it stands; the next match; leave\n";

static void note_interrupt(int number) {
    (void)number; /* it only has to break off the wait */
}

/* False at Ctrl-C or the end of the input. */
static bool read_line(App *app, const char *prompt, char line[static LINE_SIZE]) {
    buffer_add(&app->out, prompt);
    app_flush(app);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt}, NULL);
    bool read = input_line(line, LINE_SIZE);
    if (!read || !isatty(STDIN_FILENO))
        buffer_add_char(&app->out, '\n');
    return read;
}

/* Runs a command line that ends with NULL, and returns whether it was done. It gets a process of
 * its own, so that Ctrl-C or the helper can end the command and not the session. */
static bool run_words(App *app, const char *const *words) {
    char *argv[MAX_WORDS + 8] = {app->args.argv[0]};
    size_t count = 1;
    int result = 0;
    if (args_has(&app->args, OPT_YES))
        argv[count++] = (char *)"--yes";
    if (args_has(&app->args, OPT_COLOR))
        argv[count++] = (char *)(app->style.colour ? "--color=always" : "--color=never");
    for (; *words; words++)
        argv[count++] = (char *)*words;
    app_flush(app);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        exit((int)command_line_run(argv, true));
    }
    if (child < 0)
        app_warn(app, "cannot run the command: %s", strerror(errno));
    while (child > 0 && waitpid(child, &result, 0) < 0 && errno == EINTR)
        continue;
    return child > 0 && WIFEXITED(result) &&
           (WEXITSTATUS(result) == STATUS_DONE || WEXITSTATUS(result) == STATUS_UNDELIVERED);
}

typedef struct {
    App *app;
    char name[NAME_SIZE];
    StoredMatch match; /* as it stood when the prompt was shown */
    Time began;        /* when the last command did */
    bool in_passing;
    int shown; /* the ply of an earlier board that is on the screen; or one of these two */
    Parting end;
} Session;

enum { PRESENT = -1, A_PREVIEW = -2 };

static void show_present(Session *session) {
    session->shown = PRESENT;
    run_words(session->app, (const char *[]){"status", session->name, NULL});
}

static void show_ply(Session *session, int64_t ply) {
    if (ply >= session->match.game.ply) {
        show_present(session);
        return;
    }
    session->shown = ply < 0 ? 0 : (int)ply;
    run_words(session->app, (const char *[]){"log", session->name, "--at",
                                             formatted("%d", session->shown).text, NULL});
}

static bool play_line(Game *game, const char *text, Error *error) {
    MoveList *list = calloc(1, sizeof *list);
    ParsedMoves parsed;
    bool ok = list ? movelist_add(list, text, 1, error) : FAIL_MEMORY(error);
    if (ok && list->count == 0)
        ok = FAIL(error, ERR_UNREADABLE_MOVE, "name the moves, as in: try bar/3 bar/4");
    ok = ok && movelist_parse(&parsed, list, game_position(game), false, error);
    free(list);
    game->auto_pass = false; /* the parser has added the passes */
    game->phase = PHASE_PLAYING;
    for (unsigned i = 0; ok && i < parsed.count; i++)
        game_take(game, &(Entry){game_turn(game), 1, UINT_MAX, .kind = ENTRY_MOVE,
                                 .move = parsed.moves[i]});
    return ok;
}

/* From the board that is shown, or after an earlier preview from the present one. */
static bool show_preview(Session *session, const char *text) {
    App *app = session->app;
    Game game = session->match.game;
    const Header *header = &session->match.copy.log.header;
    Formatted line = {"Not played; the board would stand like this after"};
    if (session->shown >= 0)
        game_rewind(&game, (unsigned)session->shown);
    unsigned start = game.ply;
    if (!play_line(&game, text, &app->error))
        return false;
    for (unsigned i = start; i < game.ply; i++)
        line = formatted("%s %s", line.text, move_text(game.plies[i].move).text);
    app_clear_screen(app);
    screen_add_sentence(&app->out, app->style, formatted("%s:", line.text));
    buffer_add_char(&app->out, '\n');
    screen_add_board(&app->out, app->style, header, &game);
    buffer_add_char(&app->out, '\n');
    screen_add_sentence(&app->out, app->style,
                        formatted("Then: %s", words_standing(header, &game).text));
    if (!game_is_over(&game))
        board_add_moves(&app->out, app->style, game_position(&game));
    session->shown = session->shown >= 0 ? session->shown : A_PREVIEW;
    return true;
}

/* The rule for a guest's reply holds here too. The comma marks a remark as a new line does there,
 * but not after a lone number, which begins too many other things: "6, Orchard Way". */
static bool read_as_reply(const Session *session, const char *move, const char *remark,
                          GuestReply *reply) {
    Game game = session->match.game;
    game.host = opponent(game_position(&game)->turn);
    ReplyContext context = {&game, {session->match.copy.log.header.players[game.host], ""}, ""};
    bool is_number = move[strspn(move, ASCII_DIGITS ". ")] == '\0' && !strchr(move, ' ');
    Formatted text = formatted("%s%s%s", move, is_number ? "," : "\n", remark);
    return guest_reply_read(reply, text.text, &context, &session->app->error);
}

static bool check_meant(const Session *session, const char *move, const char *remark) {
    App *app = session->app;
    GuestReply reply = {0};
    Buffer question = {0};
    bool ok = read_as_reply(session, move, remark, &reply);
    guest_reply_release(&reply);
    if (!ok || reply.certainty != REPLY_PROBABLE || args_has(&app->args, OPT_YES))
        return ok;
    if (!app_is_interactive(app)) {
        error_set(&app->error, ERR_AMBIGUOUS_MOVE, "'%.60s,%.200s' may not be meant as a move",
                  move, remark);
        return FAIL_HINT(&app->error, "type the move alone, and then 'say' and the remark");
    }
    text_add_clean(&question,
                   formatted("Play %s, and say \"%s\"?", move, remark + strspn(remark, " ")).text);
    ok = app_ask(app, &question);
    buffer_release(&question);
    return ok;
}

static bool play_move(Session *session, char *text) {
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
    Formatted ply = formatted("--ply=%u", session->match.game.ply),
              say = formatted("--say=%s", remark ? remark : "");
    if (run_words(app,
                  (const char *[]){"move", ply.text, say.text, "--", session->name, text, NULL}))
        session->shown = PRESENT;
    return true;
}

/* The match may have had other rematches before, and this one may be over already. */
static bool follow_rematch(App *app, StoredMatch *next, void *context) {
    (void)app;
    Session *session = context;
    const Header *header = &next->copy.log.header;
    if (strcmp(header->follows, session->match.copy.id.text) == 0 &&
        header->created >= session->began)
        memcpy(session->name, next->name, NAME_SIZE);
    return true;
}

static bool run_command(Session *session, const Command *command, char *rest) {
    App *app = session->app;
    const char *words[MAX_WORDS + 1] = {command->name};
    size_t count = 1;
    if (!(command->flags & AT_PROMPT))
        return FAIL(&app->error, ERR_USAGE, "'%s' is a command for the shell; 'quit' goes there",
                    command->name);
    if (command->args & ARG_ANY_MATCH)
        words[count++] = session->name;
    if (command->args & ARG_TEXT) {
        words[count++] = "--";
        words[count++] = rest;
    } else {
        while (count < MAX_WORDS && (words[count] = strtok_r(rest, " ", &rest)))
            count++;
    }
    if (session->shown != PRESENT)
        show_present(session); /* which is what the command is about */
    session->began = time_now();
    if (!run_words(app, words))
        return true;
    if (command->flags & FETCHES)
        show_present(session);
    return !(command->flags & STARTS_NEXT) || pick_each(app, PICK_ALL, follow_rematch, session);
}

static bool run_line(Session *session, char *text) {
    App *app = session->app;
    int64_t ply = session->shown >= 0 ? session->shown : (int64_t)session->match.game.ply;
    char word[24] = "", undo[] = "ask";
    const char *after = text;
    scan_until(&after, " ", word, sizeof word);
    char *rest = text + (after - text) + strspn(after, " ");
    int64_t steps = 1;
    scan_number(&(const char *){rest}, MAX_PLIES, &steps);
    if (looks_like_move(formatted("%.*s", (int)strcspn(text, ","), text).text) || is_digit(text[0]))
        return play_move(session, text);
    if (is_among(word, "quit q exit"))
        session->end = QUITTING;
    else if (is_among(word, "next n") ||
             (!text[0] && session->in_passing && session->shown == PRESENT &&
              !stored_awaits_us(&session->match)))
        session->end = NEXT_MATCH;
    else if (!text[0] || is_among(word, "board"))
        show_present(session);
    else if (is_among(word, "help ?") && !command_find(rest, &app->error))
        buffer_add(&app->out, help);
    else if (is_among(word, "back b < forward f >"))
        show_ply(session, ply + (is_among(word, "back b <") ? -steps : steps));
    else if (is_among(word, "at") && parse_number(rest, INT32_MAX, &ply))
        show_ply(session, ply);
    else if (is_among(word, "try"))
        return show_preview(session, rest);
    else {
        bool undoes = is_among(word, "undo");
        if (undoes && rest[0])
            return FAIL(&app->error, ERR_USAGE, "'undo' takes back one move, and stands alone");
        const Command *command = command_find(undoes ? "takeback" : word, &app->error);
        return command ? run_command(session, command, undoes ? undo : rest)
                       : FAIL_HINT(&app->error, "'help' lists what can be typed here");
    }
    return true;
}

static const char *advice(const Session *session) {
    const StoredMatch *match = &session->match;
    if (session->shown != PRESENT)
        return "Enter returns to the match";
    if (session->in_passing && !stored_awaits_us(match))
        return "Enter goes on";
    return !stored_is_live(match)      ? "analyze, rematch, back or quit"
           : stored_awaits_move(match) ? "a move, or help"
                                       : "sync, help or quit";
}

/* With `in_passing`, an empty line leaves a match that no longer waits for the player. */
static bool hold_session(App *app, const char *name, bool in_passing, Parting *end) {
    Session session = {.app = app, .in_passing = in_passing};
    char line[LINE_SIZE];
    copy_text(session.name, sizeof session.name, name);
    show_present(&session);
    while (session.end == STAYING &&
           store_load_match(&app->store, session.name, &session.match, &app->error)) {
        if (!read_line(app, formatted("(%s) > ", advice(&session)).text, line)) {
            session.end = QUITTING;
        } else if (!run_line(&session, line)) {
            app_complain(app);
            app->status = STATUS_DONE; /* a slip at the prompt is no failure of the session */
        }
    }
    *end = session.end;
    stored_release(&session.match);
    return session.end != STAYING;
}

static bool note_if_waiting(App *app, StoredMatch *match, void *names) {
    return !stored_awaits_us(match) ||
           names_add(names, match->name, strlen(match->name), &app->error);
}

/* False for a no. */
static bool ask_level(App *app, int64_t *level) {
    char line[LINE_SIZE];
    buffer_add(&app->out, "No match waits for you. If the game is new to you, type 'rules'.\n");
    while (
        read_line(app, "Play the computer? Enter for level 1, a level up to 6, or quit: ", line)) {
        const char *answer = line;
        if (!*answer || scan_word(&answer, "y") ||
            (parse_number(answer, MAX_LEVEL, level) && *level > 0))
            return true;
        if (scan_word(&answer, "q") || scan_word(&answer, "n"))
            return false;
        *level = 1;
        if (scan_word(&answer, "rules"))
            run_words(app, (const char *[]){"rules", NULL});
    }
    return false;
}

static bool offer_computer(App *app) {
    char stem[NAME_SIZE], name[NAME_SIZE];
    int64_t level = 1;
    Parting end;
    if (!app_load_settings(app))
        return false;
    if (!ask_level(app, &level))
        return true;
    const char *own = setup_own_name(app)[0] ? setup_own_name(app) : "you";
    name_from_players(stem, own, "computer");
    store_choose_name(&app->store, stem, name);
    if (run_words(app, (const char *[]){"new", "--name", name, "--", own,
                                        formatted("computer:%d", (int)level).text, NULL}))
        return hold_session(app, name, false, &end);
    app_raise(app, STATUS_REFUSED);
    return true;
}

static bool visit_waiting(App *app) {
    Names waiting = {0};
    Parting end = NEXT_MATCH;
    bool ok = pick_each(app, PICK_LIVE, note_if_waiting, &waiting);
    if (ok && waiting.count == 0)
        ok = offer_computer(app);
    for (size_t i = 0; ok && end == NEXT_MATCH && i < waiting.count; i++)
        ok = hold_session(app, waiting.items[i], true, &end);
    if (ok && end == NEXT_MATCH && waiting.count > 0)
        buffer_add(&app->out, "That was the last match that waited for you.\n");
    names_release(&waiting);
    return ok;
}

bool cmd_play(App *app) {
    const char *word = args_shift(&app->args);
    char name[NAME_SIZE];
    Parting end;
    if (app->json)
        return app_misused(app, "play is for a person, and has no --json");
    app->at_prompt = true;
    return word ? pick_name(app, word, stored_is_live, name) && hold_session(app, name, false, &end)
                : visit_waiting(app);
}

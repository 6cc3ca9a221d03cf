#include "cmd/sitting.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/cli/pick.h"
#include "cmd/commands.h"
#include "cmd/view/board.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/record/list_parser.h"
#include "core/rules/notation.h"

enum { MAX_WORDS = 64 };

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

bool sitting_read(App *app, const char *prompt, Line *line) {
    buffer_add(&app->out, prompt);
    app_flush(app);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt}, NULL);
    bool read = input_line(line->text, sizeof line->text);
    if (!read || !isatty(STDIN_FILENO))
        buffer_add_char(&app->out, '\n');
    return read;
}

/* In a process of its own, so that Ctrl-C or the helper can end the command and not the sitting. */
bool sitting_run(App *app, const char *const *words) {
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
    bool in_passing;
    int shown; /* the ply of an earlier board that is on the screen; or one of these two */
    SitEnd end;
} Sitting;

enum { PRESENT = -1, A_PREVIEW = -2 };

static void show_present(Sitting *sitting) {
    sitting->shown = PRESENT;
    sitting_run(sitting->app, (const char *[]){"status", sitting->name, NULL});
}

static void show_ply(Sitting *sitting, int64_t ply) {
    if (ply >= sitting->match.copy.game.ply) {
        show_present(sitting);
        return;
    }
    sitting->shown = ply < 0 ? 0 : (int)ply;
    sitting_run(sitting->app, (const char *[]){"log", sitting->name, "--at",
                                               formatted("%d", sitting->shown).text, NULL});
}

static bool play_line(Game *game, const char *text, Error *error) {
    MoveList *list = calloc(1, sizeof *list);
    ParsedMoves parsed;
    bool ok = (list || FAIL_MEMORY(error)) && movelist_add(list, text, 1, error) &&
              (list->count > 0 ||
               FAIL(error, ERR_UNREADABLE_MOVE, "name the moves, as in: try bar/3 bar/4")) &&
              movelist_parse(&parsed, list, game_position(game), false, error);
    free(list);
    game->auto_pass = false; /* the reading has the passes */
    game->phase = PHASE_PLAYING;
    for (unsigned i = 0; ok && i < parsed.count; i++)
        game_take(game, &(Entry){game_turn(game), 1, UINT_MAX, .kind = ENTRY_MOVE,
                                 .move = parsed.moves[i]});
    return ok;
}

/* From the board that is shown, or after an earlier trial from the present one. */
static bool show_preview(Sitting *sitting, const char *text) {
    App *app = sitting->app;
    Game game = sitting->match.copy.game;
    Buffer line = {0};
    if (sitting->shown >= 0)
        game_rewind(&game, (unsigned)sitting->shown);
    unsigned start = game.ply;
    if (!play_line(&game, text, &app->error))
        return false;
    buffer_add(&line, "Not played; the board would stand like this after");
    for (unsigned i = start; i < game.ply; i++)
        buffer_printf(&line, " %s", move_text(game.plies[i].move).text);
    buffer_add(&line, ":");
    app_clear_screen(app);
    screen_add_sentence(&app->out, app->style, "", &line);
    buffer_add_char(&app->out, '\n');
    screen_add_board(&app->out, app->style, &sitting->match.copy.log.header, &game);
    buffer_add(&line, "Then: ");
    words_add_standing(&line, &sitting->match.copy.log.header, &game);
    buffer_add_char(&app->out, '\n');
    screen_add_sentence(&app->out, app->style, "", &line);
    if (!game_is_over(&game))
        board_add_moves(&app->out, app->style, game_position(&game));
    sitting->shown = sitting->shown >= 0 ? sitting->shown : A_PREVIEW;
    return true;
}

static bool play_move(Sitting *sitting, char *text) {
    App *app = sitting->app;
    char *remark = strchr(text, ',');
    if (sitting->shown >= 0) {
        error_set(&app->error, ERR_WRONG_PLY, "this is an earlier board");
        return FAIL_HINT(&app->error,
                         "Enter returns to the match, and 'try' shows what a move would have done");
    }
    if (remark)
        *remark++ = '\0';
    Formatted ply = formatted("--ply=%u", sitting->match.copy.game.ply),
              say = formatted("--say=%s", remark ? remark : "");
    if (sitting_run(app,
                    (const char *[]){"move", ply.text, say.text, "--", sitting->name, text, NULL}))
        sitting->shown = PRESENT;
    return true;
}

static bool follow_rematch(App *app, StoredMatch *next, void *context) {
    (void)app;
    Sitting *sitting = context;
    if (strcmp(next->copy.log.header.follows, sitting->match.copy.id.text) == 0)
        memcpy(sitting->name, next->name, NAME_SIZE);
    return true;
}

static bool run_command(Sitting *sitting, const Command *command, char *rest) {
    App *app = sitting->app;
    const char *words[MAX_WORDS + 1] = {command->name};
    size_t count = 1;
    if (strncmp(command->usage, "[MATCH", strlen("[MATCH")) == 0 && command->run != cmd_play &&
        command->run != cmd_restore)
        words[count++] = sitting->name;
    else if (command->run != cmd_rules && command->run != cmd_sync && command->run != cmd_help &&
             command->run != cmd_stats)
        return FAIL(&app->error, ERR_USAGE, "'%s' is a command for the shell; 'quit' goes there",
                    command->name);
    if (command->run == cmd_say) {
        words[count++] = "--";
        words[count++] = rest;
    }
    while (command->run != cmd_say && count < MAX_WORDS &&
           (words[count] = strtok_r(rest, " ", &rest)))
        count++;
    if (sitting->shown != PRESENT)
        show_present(sitting); /* which is what the command is about */
    if (!sitting_run(app, words))
        return true;
    if (command->run == cmd_sync)
        show_present(sitting);
    return command->run != cmd_rematch || pick_each(app, PICK_LIVE, follow_rematch, sitting);
}

static bool is_one_of(const char *word, const char *words) {
    return strstr(words, formatted(" %s ", word).text);
}

static bool obey(Sitting *sitting, char *text) {
    App *app = sitting->app;
    int64_t ply = sitting->shown >= 0 ? sitting->shown : (int64_t)sitting->match.copy.game.ply;
    char word[24] = "", undo[] = "ask";
    const char *after = text;
    scan_until(&after, " ", word, sizeof word);
    char *rest = text + (after - text) + strspn(after, " ");
    int64_t steps = 1;
    scan_number(&(const char *){rest}, MAX_PLIES, &steps);
    if (looks_like_move(formatted("%.*s", (int)strcspn(text, ","), text).text) || is_digit(text[0]))
        return play_move(sitting, text);
    if (is_one_of(word, " quit q exit "))
        sitting->end = SIT_QUIT;
    else if (is_one_of(word, " next n ") ||
             (!text[0] && sitting->in_passing && sitting->shown == PRESENT &&
              !stored_awaits_us(&sitting->match)))
        sitting->end = SIT_NEXT;
    else if (!text[0] || is_one_of(word, " board "))
        show_present(sitting);
    else if (is_one_of(word, " help ? ") && !command_find(rest, &app->error))
        buffer_add(&app->out, help);
    else if (is_one_of(word, " back b < forward f > "))
        show_ply(sitting, ply + (strchr("b<", word[0]) ? -steps : steps));
    else if (is_one_of(word, " at ") && parse_number(rest, INT32_MAX, &ply))
        show_ply(sitting, ply);
    else if (is_one_of(word, " try "))
        return show_preview(sitting, rest);
    else {
        bool undoes = is_one_of(word, " undo ");
        const Command *command = command_find(undoes ? "takeback" : word, &app->error);
        return command ? run_command(sitting, command, undoes ? undo : rest)
                       : FAIL_HINT(&app->error, "'help' lists what can be typed here");
    }
    return true;
}

static const char *advice(const Sitting *sitting) {
    const StoredMatch *match = &sitting->match;
    if (sitting->shown != PRESENT)
        return "Enter returns to the match";
    if (sitting->in_passing && !stored_awaits_us(match))
        return "Enter goes on";
    return !stored_is_live(match)      ? "analyze, rematch, back or quit"
           : stored_awaits_move(match) ? "a move, or help"
                                       : "sync, help or quit";
}

bool sitting_hold(App *app, const char *name, bool in_passing, SitEnd *end) {
    Sitting sitting = {.app = app, .in_passing = in_passing};
    Line line;
    copy_text(sitting.name, sizeof sitting.name, name);
    show_present(&sitting);
    bool ok = true;
    while (sitting.end == SIT_ON) {
        ok = store_load_match(&app->store, sitting.name, &sitting.match, &app->error);
        if (!ok)
            break;
        if (!sitting_read(app, formatted("(%s) > ", advice(&sitting)).text, &line)) {
            sitting.end = SIT_QUIT;
        } else if (!obey(&sitting, line.text)) {
            app_complain(app);
            app->status = STATUS_DONE; /* a slip at the prompt is no failure of the sitting */
        }
    }
    *end = sitting.end;
    stored_release(&sitting.match);
    return ok;
}

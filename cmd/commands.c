#include "cmd/commands.h"

#include <string.h>

#include "core/text/text.h"

const Command commands[] = {
    {
        .group = "Play",
        .name = "rules",
        .run = cmd_rules,
        .usage = "",
        .summary = "learn the game in two screens",
        .example = "rules",
        .storeless = true,
    },
    {
        .name = "play",
        .run = cmd_play,
        .usage = "[MATCH]",
        .summary = "sit down at your matches, or against the computer",
        .example = "play alice-bob",
        .max_words = 1,
    },
    {
        .name = "new",
        .run = cmd_new,
        .usage = "WHITE BLACK [SETUP] [ROUTE...]",
        .summary = "start a match here; a seat may be computer:1 to computer:6",
        .example = "new alice bob --checkers 8 --webhook https://example.org/hook",
        .options = SETUP_OPTIONS | ROUTE_OPTIONS,
        .min_words = 2,
        .max_words = 2,
    },
    {
        .name = "move",
        .run = cmd_move,
        .usage = "[MATCH] MOVE",
        .summary = "play a move: bar/3, 3/9, 20/off or pass",
        .example = "move alice-bob 3/9 --say 'your turn'",
        .options = OPTION(PLY) | OPTION(DRY_RUN) | OPTION(SAY),
        .min_words = 1,
        .max_words = ANY_NUMBER,
    },
    {
        .name = "status",
        .run = cmd_status,
        .usage = "[MATCH]",
        .summary = "show a match's board, or list the live matches",
        .example = "status alice-bob",
        .options = OPTION(ALL) | OPTION(WAITING),
        .max_words = 1,
    },
    {
        .name = "moves",
        .run = cmd_moves,
        .usage = "[MATCH | --position POS]",
        .summary = "list the legal moves",
        .example = "moves --position ..w.../..w.../....../......:w:12-14:0-0:-",
        .options = OPTION(POSITION),
        .max_words = 1,
        .storeless = true,
    },
    {
        .name = "log",
        .run = cmd_log,
        .usage = "[MATCH]",
        .summary = "show the dated history, or an earlier board",
        .example = "log alice-bob --at 1",
        .options = OPTION(AT),
        .max_words = 1,
    },
    {
        .group = "Customs",
        .name = "resign",
        .run = cmd_resign,
        .usage = "[MATCH]",
        .summary = "give up the match",
        .example = "resign alice-bob --as black",
        .options = OPTION(AS) | OPTION(SAY),
        .max_words = 1,
    },
    {
        .name = "draw",
        .run = cmd_draw,
        .usage = "[MATCH] offer | accept | decline",
        .summary = "offer a draw, or answer an offer",
        .example = "draw alice-bob offer",
        .options = OPTION(AS) | OPTION(SAY),
        .min_words = 1,
        .max_words = 2,
    },
    {
        .name = "takeback",
        .run = cmd_takeback,
        .usage = "[MATCH] ask | accept | decline",
        .summary = "ask to take back your last move, or answer",
        .example = "takeback alice-bob ask --as white",
        .options = OPTION(AS) | OPTION(SAY),
        .min_words = 1,
        .max_words = 2,
    },
    {
        .name = "plan",
        .run = cmd_plan,
        .usage = "[MATCH] THEIRS MINE ... | list | clear [N]",
        .summary = "answer the opponent's next moves in advance",
        .example = "plan alice-bob bar/4 3/9 any bar/1",
        .options = OPTION(AS),
        .max_words = ANY_NUMBER,
    },
    {
        .name = "pause",
        .run = cmd_pause,
        .usage = "[MATCH | --all] [--until DATE]",
        .summary = "stop the clocks for a holiday",
        .example = "pause --all --until 10d",
        .options = OPTION(ALL) | OPTION(UNTIL) | OPTION(AS) | OPTION(SAY),
        .max_words = 1,
    },
    {
        .name = "resume",
        .run = cmd_resume,
        .usage = "[MATCH | --all]",
        .summary = "come back from a pause",
        .example = "resume --all",
        .options = OPTION(ALL) | OPTION(AS) | OPTION(SAY),
        .max_words = 1,
    },
    {
        .name = "claim",
        .run = cmd_claim,
        .usage = "[MATCH]",
        .summary = "win on time, a day after the opponent's deadline",
        .example = "claim alice-bob",
        .options = OPTION(AS) | OPTION(SAY),
        .max_words = 1,
    },
    {
        .name = "say",
        .run = cmd_say,
        .usage = "[MATCH] TEXT",
        .summary = "make a remark",
        .example = "say alice-bob 'well played'",
        .options = OPTION(AS),
        .min_words = 1,
        .max_words = ANY_NUMBER,
    },
    {
        .name = "rematch",
        .run = cmd_rematch,
        .usage = "[MATCH]",
        .summary = "play again with colours swapped, or mend a fork",
        .example = "rematch alice-bob",
        .options = OPTION(NAME) | OPTION(CONTINUE),
        .max_words = 1,
    },
    {
        .group = "From two machines",
        .name = "invite",
        .run = cmd_invite,
        .usage = "OPPONENT [SETUP] [ROUTE...]",
        .summary = "start a match with someone elsewhere",
        .example = "invite bob --as white --webhook ntfy+https://ntfy.sh",
        .options = SETUP_OPTIONS | ROUTE_OPTIONS | OPTION(AS) | OPTION(GUEST) | OPTION(REPLY_TO),
        .min_words = 1,
        .max_words = 1,
    },
    {
        .name = "accept",
        .run = cmd_accept,
        .usage = "[MATCH] [ROUTE...]",
        .summary = "accept an invitation",
        .example = "accept alice-bob --say 'good luck'",
        .options = ROUTE_OPTIONS | OPTION(SAY) | OPTION(REPLY_TO) | OPTION(NO_REPLY_ROUTE),
        .max_words = 1,
    },
    {
        .name = "decline",
        .run = cmd_decline,
        .usage = "[MATCH]",
        .summary = "decline an invitation, or withdraw your own",
        .example = "decline alice-bob",
        .options = OPTION(SAY),
        .max_words = 1,
    },
    {
        .name = "code",
        .run = cmd_code,
        .usage = "[MATCH]",
        .summary = "print the turn code, for pasting anywhere",
        .example = "code alice-bob --all",
        .options = OPTION(ALL),
        .max_words = 1,
    },
    {
        .name = "receive",
        .run = cmd_receive,
        .usage = "[FILE...]",
        .summary = "take in turns: a code, a webhook body, a mail, a match file",
        .example = "receive turn.txt",
        .max_words = ANY_NUMBER,
    },
    {
        .name = "sync",
        .run = cmd_sync,
        .usage = "[--watch]",
        .summary = "fetch, play plans, remind and deliver; made for cron",
        .example = "sync",
        .options = OPTION(WATCH) | OPTION(INTERVAL),
    },
    {
        .name = "route",
        .run = cmd_route,
        .usage = "[MATCH | --default] list | add ROUTE... | remove N | test [N]",
        .summary = "choose where a match's turns go",
        .example = "route alice-bob add --webhook slack+https://example.org/hook",
        .options = ROUTE_OPTIONS | OPTION(DEFAULT) | OPTION(OFFERED) | OPTION(GUEST),
        .max_words = ANY_NUMBER,
    },
    {
        .name = "send",
        .run = cmd_send,
        .usage = "[MATCH]",
        .summary = "deliver now whatever is undelivered",
        .example = "send alice-bob --again",
        .options = OPTION(AGAIN) | OPTION(QUIET),
        .max_words = 1,
    },
    {
        .group = "Study",
        .name = "hint",
        .run = cmd_hint,
        .usage = "[MATCH | --position POS]",
        .summary = "show the best moves, with their chances",
        .example = "hint alice-computer --time 5000 --threads 2",
        .options = OPTION(POSITION) | ENGINE_OPTIONS | OPTION(DEPTH) | OPTION(LEVEL),
        .max_words = 1,
        .storeless = true,
    },
    {
        .name = "analyze",
        .run = cmd_analyze,
        .usage = "[MATCH]",
        .summary = "review a game: its mistakes, and where it turned",
        .example = "analyze alice-bob --time 500",
        .options = ENGINE_OPTIONS,
        .max_words = 1,
    },
    {
        .name = "solve",
        .run = cmd_solve,
        .usage = "[MATCH | --position POS]",
        .summary = "prove a win, draw or loss",
        .example = "solve --position ....../....../....../......:w:4-4:0-0:-",
        .options = OPTION(POSITION) | ENGINE_OPTIONS,
        .max_words = 1,
        .storeless = true,
    },
    {
        .name = "stats",
        .run = cmd_stats,
        .usage = "",
        .summary = "show results, head-to-head records and ratings",
        .example = "stats",
    },
    {
        .name = "export",
        .run = cmd_export,
        .usage = "[MATCH] --format FORMAT [-o FILE]",
        .summary = "write a record, a picture or a replay page",
        .example = "export alice-bob --format html -o game.html",
        .options = OPTION(FORMAT) | OPTION(OUTPUT) | OPTION(AT) | OPTION(REVIEW) | ENGINE_OPTIONS,
        .max_words = 1,
    },
    {
        .name = "import",
        .run = cmd_import,
        .usage = "FILE",
        .summary = "read a record, or a list of moves",
        .example = "import moves.txt --name final",
        .options = OPTION(NAME) | OPTION(CHECKERS) | OPTION(POSITION),
        .min_words = 1,
        .max_words = 1,
    },
    {
        .name = "perft",
        .run = cmd_perft,
        .usage = "DEPTH",
        .summary = "count the move sequences of a given length",
        .example = "perft 3",
        .options = OPTION(POSITION),
        .min_words = 1,
        .max_words = 1,
        .storeless = true,
    },
    {
        .group = "Upkeep",
        .name = "rename",
        .run = cmd_rename,
        .usage = "MATCH NAME",
        .summary = "give a match another name",
        .example = "rename alice-bob winter",
        .min_words = 2,
        .max_words = 2,
    },
    {
        .name = "remove",
        .run = cmd_remove,
        .usage = "MATCH",
        .summary = "put a match away; restore undoes it",
        .example = "remove alice-bob",
        .min_words = 1,
        .max_words = 1,
    },
    {
        .name = "restore",
        .run = cmd_restore,
        .usage = "[MATCH]",
        .summary = "bring back a removed match, or list them",
        .example = "restore alice-bob",
        .options = OPTION(NAME),
        .max_words = 1,
    },
    {
        .name = "verify",
        .run = cmd_verify,
        .usage = "[MATCH]",
        .summary = "check every move and signature in the store",
        .example = "verify",
        .max_words = 1,
    },
    {
        .name = "config",
        .run = cmd_config,
        .usage = "list | get KEY | set KEY VALUE | unset KEY",
        .summary = "show or change settings",
        .example = "config set name alice",
        .max_words = 3,
    },
    {
        .name = "complete",
        .run = cmd_complete,
        .usage = "-- WORD...",
        .summary = "list what the last word could be, for the shell",
        .example = "complete -- move alice-bob bar",
        .max_words = ANY_NUMBER,
        .storeless = true,
    },
    {
        .name = "help",
        .run = cmd_help,
        .usage = "[COMMAND]",
        .summary = "explain a command",
        .example = "help move",
        .max_words = 1,
        .storeless = true,
    },
};

const size_t command_count = COUNT_OF(commands);

const Command *command_find(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < command_count; i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    for (size_t i = 0; i < command_count; i++)
        suggestion_consider(&suggestion, commands[i].name);
    error_set(error, ERR_USAGE, "there is no command '%.60s'", name);
    if (suggestion.best[0])
        error_hint(error, "did you mean '%s'?", suggestion.best);
    else
        error_hint(error, "'grasshopper help' lists the commands");
    return NULL;
}

bool command_misused(App *app, const char *name, const char *problem) {
    const Command *command = command_find(name, &app->error);
    error_set(&app->error, ERR_USAGE, "%s", problem);
    return FAIL_HINT(&app->error, "usage: grasshopper %s %s", name, command ? command->usage : "");
}

static bool check_args(App *app, const Command *command) {
    OptionSet stray = app->args.given & ~(command->options | COMMON_OPTIONS);
    if (stray) {
        error_set(&app->error, ERR_USAGE, "'%s' has no option --%s", command->name,
                  option_specs[__builtin_ctzll(stray)].name);
        return FAIL_HINT(&app->error, "'grasshopper help %s' lists its options", command->name);
    }
    if (app->args.count < command->min_words)
        return command_misused(app, command->name, "an argument is missing");
    if (app->args.count > command->max_words)
        return command_misused(app, command->name, "there are too many arguments");
    return true;
}

bool commands_dispatch(App *app) {
    const char *name = args_shift(&app->args);
    if (args_has(&app->args, OPT_VERSION))
        return cmd_version(app);
    if (!name && args_has(&app->args, OPT_HELP))
        return cmd_help(app);
    const Command *command = command_find(name ? name : "status", &app->error);
    if (command && args_has(&app->args, OPT_HELP))
        return help_command(app, command);
    return command && check_args(app, command) &&
           (command->storeless || store_open(&app->store, &app->error)) && command->run(app);
}

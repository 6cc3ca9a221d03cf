#include "cmd/commands.h"

#include "cmd/sync/brief_sync.h"
#include "core/base/scan.h"
#include "core/text/suggestion.h"

/* This file is compiled once for each of the two programs; see cli/helper.h. */
#ifdef LIGHT_PROGRAM
#define HEAVY(run) NULL
#else
#define HEAVY(run) run
#endif

/* Name and function; usage, summary and example; flags; arguments, options and verbs. */
const Command commands[] = {
    {"rules", cmd_rules, "[strategy]", "learn the game in two screens, or how to play well",
     "rules strategy", DAILY | NO_STORE | AT_PROMPT, NO_ARGS, 0, 1, .verbs = "strategy",
     .group = "Play"},
    {"play", HEAVY(cmd_play), "[MATCH]",
     "fetch, see what is new and answer it; or start a first game", "play alice-bob", DAILY,
     ARG_MATCH, 0, 1},
    {"new", cmd_new, "WHITE BLACK [SETUP] [ROUTE...]",
     "start a match here; a seat may be computer:1 to computer:6",
     "new alice bob --checkers 8 --webhook https://example.org/hook",
     DAILY | AT_PROMPT | STARTS_NEXT, ARG_PLAYERS, 2, 2, SETUP_OPTIONS | ROUTE_OPTIONS},
    {"move", cmd_move, "[MATCH] MOVE", "play a move: bar/3, 3/9, 20/off or pass",
     "move alice-bob 3/9 --say 'your turn'", DAILY | AT_PROMPT, ARG_LIVE_MATCH | ARG_OWN_MOVE, 1,
     ANY_NUMBER, OPTION(PLY) | OPTION(DRY_RUN) | OPTION(SAY) | OPTION(AS)},
    {"status", cmd_status, "[MATCH]", "fetch, and show a match's board or list the matches",
     "status alice-bob", DAILY | AT_PROMPT, ARG_MATCH, 0, 1,
     OPTION(ALL) | OPTION(WAITING) | OPTION(FETCH) | OPTION(OFFLINE)},
    {"moves", cmd_moves, "[MATCH | --position POS]", "list the legal moves",
     "moves --position ..w.../..w.../....../......:w:12-14:0-0:-", NO_STORE | AT_PROMPT, ARG_MATCH,
     0, 1, OPTION(POSITION)},
    {"log", cmd_log, "[MATCH]", "show the dated history, or an earlier board",
     "log alice-bob --at 1", AT_PROMPT, ARG_MATCH, 0, 1, OPTION(AT)},
    {"resign", cmd_resign, "[MATCH]", "give up the match, or its series",
     "resign alice-bob --as black", AT_PROMPT, ARG_MATCH, 0, 1,
     OPTION(AS) | OPTION(SAY) | OPTION(SERIES), .group = "Between moves"},
    {"draw", cmd_draw, "[MATCH] offer | accept | decline", "offer a draw, or answer an offer",
     "draw alice-bob offer", AT_PROMPT, ARG_MATCH, 1, 2, OPTION(AS) | OPTION(SAY),
     "offer accept decline"},
    {"takeback", cmd_takeback, "[MATCH] ask | accept | decline",
     "ask to take back your last move, or answer", "takeback alice-bob ask --as white", AT_PROMPT,
     ARG_MATCH, 1, 2, OPTION(AS) | OPTION(SAY), "ask accept decline"},
    {"plan", cmd_plan, "[MATCH] THEIRS MINE ... | list | clear [N]",
     "answer the opponent's next moves in advance", "plan alice-bob bar/4 3/9 any bar/1", AT_PROMPT,
     ARG_MATCH | ARG_MOVE, 0, ANY_NUMBER, OPTION(AS), "list clear"},
    {"pause", cmd_pause, "[MATCH | --all] [--until DATE]", "stop the clocks for a holiday",
     "pause --all --until 10d", AT_PROMPT, ARG_MATCH, 0, 1,
     OPTION(ALL) | OPTION(UNTIL) | OPTION(AS) | OPTION(SAY)},
    {"resume", cmd_resume, "[MATCH | --all]", "come back from a pause", "resume --all", AT_PROMPT,
     ARG_MATCH, 0, 1, OPTION(ALL) | OPTION(AS) | OPTION(SAY)},
    {"claim", HEAVY(cmd_claim), "[MATCH]", "win on time, a day after the opponent's deadline",
     "claim alice-bob", AT_PROMPT, ARG_MATCH, 0, 1, OPTION(AS) | OPTION(SAY)},
    {"say", cmd_say, "[MATCH] TEXT", "make a remark", "say alice-bob 'well played'", AT_PROMPT,
     ARG_MATCH | ARG_TEXT, 1, ANY_NUMBER, OPTION(AS)},
    {"rematch", cmd_rematch, "[MATCH]", "play again with colours swapped, or mend a fork",
     "rematch alice-bob", AT_PROMPT | STARTS_NEXT, ARG_MATCH, 0, 1,
     OPTION(NAME) | OPTION(CONTINUE)},
    {"invite", cmd_invite, "OPPONENT [SETUP] [ROUTE...]", "start a match with someone elsewhere",
     "invite bob --as white --webhook ntfy+https://ntfy.sh", DAILY | AT_PROMPT | STARTS_NEXT,
     ARG_OTHER, 1, 1,
     SETUP_OPTIONS | ROUTE_OPTIONS | OPTION(AS) | OPTION(GUEST) | OPTION(REPLY_TO) |
         OPTION(NEW_KEY) | OPTION(LINK) | OPTION(QR),
     .group = "Elsewhere"},
    {"link", HEAVY(cmd_link), "[MATCH] [--mine | --watch] [--qr | --revoke] | --page",
     "give a link for playing from a phone, or for watching", "link alice-bob --watch --qr",
     AT_PROMPT, ARG_MATCH, 0, 1,
     OPTION(MINE) | OPTION(WATCH) | OPTION(QR) | OPTION(REVOKE) | OPTION(PAGE)},
    {"accept", cmd_accept, "[MATCH] [ROUTE...]", "accept an invitation",
     "accept alice-bob --say 'good luck'", DAILY | AT_PROMPT, ARG_MATCH, 0, 1,
     ROUTE_OPTIONS | OPTION(SAY) | OPTION(REPLY_TO) | OPTION(NO_REPLY_ROUTE) | OPTION(NEW_KEY)},
    {"decline", cmd_decline, "[MATCH]", "decline an invitation, or withdraw your own",
     "decline alice-bob", AT_PROMPT, ARG_MATCH, 0, 1, OPTION(SAY)},
    {"code", cmd_code, "[MATCH]", "print the turn code, for pasting anywhere",
     "code alice-bob --all", AT_PROMPT | VERBATIM, ARG_MATCH, 0, 1, OPTION(ALL)},
    {"receive", HEAVY(cmd_receive), "[FILE | DIR...]",
     "take in turns: a code, a mail, a match file, a shared folder", "receive turn.txt", DAILY,
     ARG_OTHER, 0, ANY_NUMBER, OPTION(OBSERVE)},
    {"sync", HEAVY(cmd_sync), "[--watch | MATCH]",
     "fetch, play plans, remind and deliver; made for cron", "sync", DAILY | AT_PROMPT | FETCHES,
     ARG_OTHER, 0, 1,
     OPTION(WATCH) | OPTION(INTERVAL) | OPTION(OFFERED) | OPTION(TIMEOUT) | OPTION(QUIET)},
    {"route", HEAVY(cmd_route), "[MATCH | --default] list | add ROUTE... | remove N | test [N]",
     "choose where a match's turns go",
     "route alice-bob add --webhook slack+https://example.org/hook", AT_PROMPT, ARG_MATCH, 0,
     ANY_NUMBER, ROUTE_OPTIONS | OPTION(DEFAULT) | OPTION(OFFERED) | OPTION(GUEST),
     "list add remove test"},
    {"contact", cmd_contact, "list | show NAME | add NAME ROUTE... | remove NAME [N]",
     "list the people you play, and change their routes", "contact add bob --mail bob@example.org",
     AT_PROMPT, ARG_CONTACT, 0, ANY_NUMBER, ROUTE_OPTIONS | OPTION(GUEST), "list show add remove"},
    {"event", HEAVY(cmd_event),
     "new NAME PLAYER... [SETUP] [ROUTE...] | code NAME | join NAME [ROUTE...] | start NAME | "
     "status [NAME] | export NAME -o FILE | link NAME | withdraw NAME PLAYER | "
     "reopen NAME PLAYER | "
     "rule NAME MATCH RESULT | remove NAME",
     "run a round robin, or play in one: man grasshopper-events",
     "event new cup amy ben computer:3 --webhook ntfy+https://ntfy.sh", AT_PROMPT, ARG_EVENT, 0,
     ANY_NUMBER,
     (SETUP_OPTIONS & ~(OPTION(NAME) | OPTION(SERIES))) | ROUTE_OPTIONS | OPTION(DOUBLE) |
         OPTION(ROUNDS) | OPTION(AS) | OPTION(NEW_KEY) | OPTION(OUTPUT) | OPTION(FORMAT) |
         OPTION(QR) | OPTION(REVOKE),
     "new code join start status export link withdraw reopen rule remove"},
    {"send", HEAVY(cmd_send), "[MATCH]", "deliver now whatever is undelivered",
     "send alice-bob --again", AT_PROMPT, ARG_MATCH, 0, 1, OPTION(AGAIN) | OPTION(QUIET)},
    {"hint", cmd_hint, "[MATCH | --position POS]", "show the best moves, their chances, and why",
     "hint alice-computer --time 5000 --threads 2", DAILY | NO_STORE | AT_PROMPT, ARG_MATCH, 0, 1,
     OPTION(POSITION) | ENGINE_OPTIONS | OPTION(DEPTH) | OPTION(LEVEL), .group = "Study"},
    {"analyze", cmd_analyze, "[MATCH]", "review a game: its mistakes, and where it turned",
     "analyze alice-bob --time 500", AT_PROMPT, ARG_MATCH, 0, 1, ENGINE_OPTIONS | OPTION(ALL)},
    {"practice", cmd_practice, "[MATCH]", "try your own mistakes again, or find wins",
     "practice alice-bob", AT_PROMPT, ARG_MATCH, 0, 1},
    {"solve", cmd_solve, "[MATCH | --position POS]", "prove a win, draw or loss",
     "solve --position ....../....../....../......:w:4-4:0-0:-", NO_STORE | AT_PROMPT, ARG_MATCH, 0,
     1, OPTION(POSITION) | ENGINE_OPTIONS},
    {"stats", cmd_stats, "[PLAYER]", "show results, head-to-head records and ratings",
     "stats bob --since 30d", AT_PROMPT, ARG_OTHER, 0, 1, OPTION(SINCE) | OPTION(UNTIL)},
    {"export", HEAVY(cmd_export), "[MATCH] --format FORMAT [-o FILE]",
     "write a record, a picture or a replay page", "export alice-bob --format html -o game.html",
     AT_PROMPT | VERBATIM, ARG_MATCH, 0, 1,
     OPTION(FORMAT) | OPTION(OUTPUT) | OPTION(AT) | OPTION(REVIEW) | ENGINE_OPTIONS},
    {"import", cmd_import, "FILE", "read a record, or a list of moves",
     "import moves.txt --name final", PLAIN, ARG_OTHER, 1, 1,
     OPTION(NAME) | OPTION(CHECKERS) | OPTION(POSITION)},
    {"perft", cmd_perft, "DEPTH", "count the move sequences of a given length", "perft 3", NO_STORE,
     ARG_OTHER, 1, 1, OPTION(POSITION)},
    {"rename", cmd_rename, "MATCH NAME", "give a match another name", "rename alice-bob winter",
     PLAIN, ARG_MATCH, 2, 2, .group = "The store"},
    {"remove", HEAVY(cmd_remove), "MATCH", "put a match away; restore undoes it",
     "remove alice-bob", PLAIN, ARG_MATCH, 1, 1},
    {"restore", cmd_restore, "[MATCH]", "bring back a removed match, or list them",
     "restore alice-bob", PLAIN, ARG_REMOVED_MATCH, 0, 1, OPTION(NAME)},
    {"backup", cmd_backup, "save FILE | load FILE", "copy everything to one file, or in from one",
     "backup save games.backup", AT_PROMPT, ARG_OTHER, 2, 2, 0, "save load"},
    {"verify", cmd_verify, "[MATCH]", "check every move and signature in the store", "verify",
     AT_PROMPT, ARG_MATCH, 0, 1},
    {"config", cmd_config, "list | get KEY | set KEY VALUE | unset KEY", "show or change settings",
     "config set name alice", AT_PROMPT, ARG_SETTING, 0, ANY_NUMBER, 0, "list get set unset"},
    {"complete", cmd_complete, "-- WORD...", "list what the last word could be, for the shell",
     "complete -- move alice-bob bar", NO_STORE | VERBATIM, ARG_OTHER, 0, ANY_NUMBER},
    {"help", cmd_help, "[COMMAND | --all]", "explain a command, or all", "help move",
     NO_STORE | AT_PROMPT, ARG_COMMAND, 0, 1, OPTION(ALL)},
};

LinkShower *const link_shower = HEAVY(link_show);
const Fetching *const fetching = HEAVY(&brief_sync);

const size_t command_count = COUNT_OF(commands);

/* What other programs call them. These are suggested, and never run. */
static const char *const other_names[][2] = {
    {"status", "list ls show board games matches"},
    {"takeback", "undo"},
    {"log", "history"},
    {"say", "chat message tell comment"},
    {"analyze", "review"},
    {"sync", "fetch pull update"},
    {"new", "start"},
    {"remove", "delete rm"},
};

const char *command_suggest(const char *name) {
    Suggestion suggestion = {.typed = name};
    const char *nearest = NULL;
    for (size_t i = 0; i < COUNT_OF(other_names); i++)
        if (is_among(name, other_names[i][1]))
            return other_names[i][0];
    for (size_t i = 0; i < command_count; i++) {
        suggestion_consider(&suggestion, commands[i].name);
        nearest = strcmp(suggestion.best, commands[i].name) == 0 ? commands[i].name : nearest;
    }
    return nearest;
}

const Command *command_named(const char *name) {
    for (size_t i = 0; i < command_count; i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

const Command *command_find(const char *name, Error *error) {
    for (size_t i = 0; i < command_count; i++)
        if (is_among(name, commands[i].name))
            return &commands[i];
    const char *meant = command_suggest(name);
    error_set(error, ERR_USAGE, "there is no command '%.60s'", name);
    if (meant)
        error_hint(error, "did you mean '%s'?", meant);
    else
        error_hint(error, "'grasshopper help' lists the commands");
    return NULL;
}

#include "cmd/commands.h"

/* This file is compiled once for each of the two programs; see cmd/cli/app.h. */
#ifdef LIGHT_PROGRAM
#define HEAVY(run) NULL
#else
#define HEAVY(run) run
#endif

/* Each row opens with the name, the function, the usage, the summary and an example. Unless it says
 * otherwise, a command's first word is a match, which may be left out, and `play` takes it. */
const Command commands[] = {
    {"rules", cmd_rules, "[strategy]", "learn the game in two screens, or how to play well",
     "rules strategy", .flags = DAILY | NO_STORE, .args = ARG_OTHER, .max_words = 1,
     .verbs = "strategy", .group = "Play"},
    {"play", HEAVY(cmd_play), "[MATCH]",
     "fetch, see what is new and answer it; or start a first game", "play alice-bob",
     .flags = DAILY | SHELL_ONLY, .max_words = 1},
    {"new", cmd_new, "WHITE BLACK [SETUP] [ROUTE...]",
     "start a match here; a seat may be computer:1 to computer:6",
     "new alice bob --checkers 8 --webhook https://example.org/hook", .flags = DAILY | STARTS_MATCH,
     .args = ARG_PLAYERS, .min_words = 2, .max_words = 2, .options = SETUP_OPTIONS | ROUTE_OPTIONS},
    {"move", cmd_move, "[MATCH] MOVE", "play a move: bar/3, 3/9, 20/off or pass",
     "move alice-bob 3/9 --say 'your turn'", .flags = DAILY, .args = ARG_MATCH_AND_MOVE,
     .min_words = 1, .max_words = ANY_NUMBER,
     .options = OPTION(PLY) | OPTION(DRY_RUN) | OPTION(SAY) | OPTION(AS)},
    {"status", cmd_status, "[MATCH]", "fetch, and show a match's board or list the matches",
     "status alice-bob", .flags = DAILY, .max_words = 1,
     .options = OPTION(ALL) | OPTION(WAITING) | OPTION(FETCH) | OPTION(OFFLINE)},
    {"moves", cmd_moves, "[MATCH | --position POS]", "list the legal moves",
     "moves --position ..w.../..w.../....../......:w:12-14:0-0:-", .flags = NO_STORE,
     .max_words = 1, .options = OPTION(POSITION)},
    {"log", cmd_log, "[MATCH]", "show the dated history, or an earlier board",
     "log alice-bob --at 1", .max_words = 1, .options = OPTION(AT)},

    {"resign", cmd_resign, "[MATCH]", "give up the match, or its series",
     "resign alice-bob --as black", .max_words = 1,
     .options = OPTION(AS) | OPTION(SAY) | OPTION(SERIES), .group = "Between moves"},
    {"draw", cmd_draw, "[MATCH] offer | accept | decline", "offer a draw, or answer an offer",
     "draw alice-bob offer", .min_words = 1, .max_words = 2, .options = OPTION(AS) | OPTION(SAY),
     .verbs = "offer accept decline"},
    {"takeback", cmd_takeback, "[MATCH] ask | accept | decline",
     "ask to take back your last move, or answer", "takeback alice-bob ask --as white",
     .min_words = 1, .max_words = 2, .options = OPTION(AS) | OPTION(SAY),
     .verbs = "ask accept decline"},
    {"plan", cmd_plan, "[MATCH] THEIRS MINE ... | list | clear [N]",
     "answer the opponent's next moves in advance", "plan alice-bob bar/4 3/9 any bar/1",
     .args = ARG_MATCH_AND_PLAN, .max_words = ANY_NUMBER, .options = OPTION(AS),
     .verbs = "list clear"},
    {"pause", cmd_pause, "[MATCH | --all] [--until DATE]", "stop the clocks for a holiday",
     "pause --all --until 10d", .max_words = 1,
     .options = OPTION(ALL) | OPTION(UNTIL) | OPTION(AS) | OPTION(SAY)},
    {"resume", cmd_resume, "[MATCH | --all]", "come back from a pause", "resume --all",
     .max_words = 1, .options = OPTION(ALL) | OPTION(AS) | OPTION(SAY)},
    {"claim", HEAVY(cmd_claim), "[MATCH]", "win on time, a day after the opponent's deadline",
     "claim alice-bob", .max_words = 1, .options = OPTION(AS) | OPTION(SAY)},
    {"say", cmd_say, "[MATCH] TEXT", "make a remark", "say alice-bob 'well played'",
     .args = ARG_MATCH_AND_TEXT, .min_words = 1, .max_words = ANY_NUMBER, .options = OPTION(AS)},
    {"rematch", cmd_rematch, "[MATCH]", "play again with colours swapped, or mend a fork",
     "rematch alice-bob", .flags = STARTS_MATCH, .max_words = 1,
     .options = OPTION(NAME) | OPTION(CONTINUE)},

    {"invite", cmd_invite, "OPPONENT [SETUP] [ROUTE...]", "start a match with someone elsewhere",
     "invite bob --as white --webhook ntfy+https://ntfy.sh", .flags = DAILY | STARTS_MATCH,
     .args = ARG_OTHER, .min_words = 1, .max_words = 1,
     .options = SETUP_OPTIONS | ROUTE_OPTIONS | OPTION(AS) | OPTION(GUEST) | OPTION(REPLY_TO) |
                OPTION(NEW_KEY) | OPTION(LINK) | OPTION(QR),
     .group = "Elsewhere"},
    {"link", HEAVY(cmd_link), "[MATCH] [--mine | --watch] [--qr | --revoke] | --page",
     "give a link for playing from a phone, or for watching", "link alice-bob --watch --qr",
     .max_words = 1,
     .options = OPTION(MINE) | OPTION(WATCH) | OPTION(QR) | OPTION(REVOKE) | OPTION(PAGE)},
    {"accept", cmd_accept, "[MATCH] [ROUTE...]", "accept an invitation",
     "accept alice-bob --say 'good luck'", .flags = DAILY, .max_words = 1,
     .options =
         ROUTE_OPTIONS | OPTION(SAY) | OPTION(REPLY_TO) | OPTION(NO_REPLY_ROUTE) | OPTION(NEW_KEY)},
    {"decline", cmd_decline, "[MATCH]", "decline an invitation, or withdraw your own",
     "decline alice-bob", .max_words = 1, .options = OPTION(SAY)},
    {"code", cmd_code, "[MATCH]", "print the turn code, for pasting anywhere",
     "code alice-bob --all", .flags = VERBATIM, .max_words = 1, .options = OPTION(ALL)},
    {"receive", HEAVY(cmd_receive), "[FILE | DIR...]",
     "take in turns: a code, a mail, a match file, a shared folder", "receive turn.txt",
     .flags = DAILY | SHELL_ONLY, .args = ARG_OTHER, .max_words = ANY_NUMBER,
     .options = OPTION(OBSERVE)},
    {"sync", HEAVY(cmd_sync), "[--watch | MATCH]",
     "fetch, play plans, remind and deliver; made for cron", "sync", .flags = DAILY,
     .args = ARG_OTHER, .max_words = 1,
     .options =
         OPTION(WATCH) | OPTION(INTERVAL) | OPTION(OFFERED) | OPTION(TIMEOUT) | OPTION(QUIET)},
    {"route", HEAVY(cmd_route), "[MATCH | --default] list | add ROUTE... | remove N | test [N]",
     "choose where a match's turns go",
     "route alice-bob add --webhook slack+https://example.org/hook", .max_words = ANY_NUMBER,
     .options = ROUTE_OPTIONS | OPTION(DEFAULT) | OPTION(OFFERED) | OPTION(GUEST),
     .verbs = "list add remove test"},
    {"contact", cmd_contact,
     "list | show NAME | add NAME ROUTE... | remove NAME [N] | rename OLD NEW | block NAME | "
     "unblock NAME",
     "list the people you play; change their routes or names",
     "contact add bob --mail bob@example.org", .args = ARG_CONTACT, .max_words = ANY_NUMBER,
     .options = ROUTE_OPTIONS | OPTION(GUEST),
     .verbs = "list show add remove rename block unblock"},
    {"event", HEAVY(cmd_event),
     "new NAME PLAYER... [SETUP] [ROUTE...] | add NAME PLAYER... | code NAME | "
     "join NAME [ROUTE...] | start NAME | "
     "status [NAME] | export NAME -o FILE | link NAME | withdraw NAME PLAYER | "
     "reopen NAME PLAYER | "
     "rule NAME MATCH RESULT | remove NAME",
     "run a round robin, or play in one: man grasshopper-events",
     "event new cup amy ben computer:3 --webhook ntfy+https://ntfy.sh", .args = ARG_EVENT,
     .max_words = ANY_NUMBER,
     .options = (SETUP_OPTIONS & ~(OPTION(NAME) | OPTION(SERIES))) | ROUTE_OPTIONS |
                OPTION(DOUBLE) | OPTION(ROUNDS) | OPTION(OPEN) | OPTION(AS) | OPTION(NEW_KEY) |
                OPTION(OUTPUT) | OPTION(FORMAT) | OPTION(REMARKS) | OPTION(QR) | OPTION(REVOKE) |
                OPTION(FETCH) | OPTION(OFFLINE),
     .verbs = "new add code join start status export link withdraw reopen rule remove"},
    {"send", HEAVY(cmd_send), "[MATCH]", "deliver now whatever is undelivered",
     "send alice-bob --again", .max_words = 1, .options = OPTION(AGAIN) | OPTION(QUIET)},

    {"hint", cmd_hint, "[MATCH | --position POS]", "show the best moves, their chances, and why",
     "hint alice-computer --time 5000 --threads 2", .flags = DAILY | NO_STORE, .max_words = 1,
     .options = OPTION(POSITION) | ENGINE_OPTIONS | OPTION(DEPTH) | OPTION(LEVEL),
     .group = "Study"},
    {"analyze", cmd_analyze, "[MATCH]", "review a game: its mistakes, and where it turned",
     "analyze alice-bob --time 500", .max_words = 1, .options = ENGINE_OPTIONS | OPTION(ALL)},
    {"practice", cmd_practice, "[MATCH]", "try your own mistakes again, or find wins",
     "practice alice-bob", .max_words = 1},
    {"solve", cmd_solve, "[MATCH | --position POS]", "prove a win, draw or loss",
     "solve --position ....../....../....../......:w:4-4:0-0:-", .flags = NO_STORE, .max_words = 1,
     .options = OPTION(POSITION) | ENGINE_OPTIONS},
    {"stats", cmd_stats, "[PLAYER]", "show results, head-to-head records and ratings",
     "stats bob --since 30d", .args = ARG_OTHER, .max_words = 1,
     .options = OPTION(SINCE) | OPTION(UNTIL)},
    {"export", HEAVY(cmd_export), "[MATCH] --format FORMAT [-o FILE]",
     "write a record, a picture or a replay page", "export alice-bob --format html -o game.html",
     .flags = VERBATIM, .max_words = 1,
     .options = OPTION(FORMAT) | OPTION(OUTPUT) | OPTION(AT) | OPTION(REVIEW) | OPTION(REMARKS) |
                ENGINE_OPTIONS},
    {"import", cmd_import, "FILE", "read a record, or a list of moves",
     "import moves.txt --name final", .flags = SHELL_ONLY, .args = ARG_OTHER, .min_words = 1,
     .max_words = 1, .options = OPTION(NAME) | OPTION(CHECKERS) | OPTION(POSITION)},
    {"perft", cmd_perft, "DEPTH", "count the move sequences of a given length", "perft 3",
     .flags = NO_STORE | SHELL_ONLY, .args = ARG_OTHER, .min_words = 1, .max_words = 1,
     .options = OPTION(POSITION)},

    {"rename", cmd_rename, "MATCH NAME", "give a match another name", "rename alice-bob winter",
     .flags = SHELL_ONLY, .min_words = 2, .max_words = 2, .group = "The store"},
    {"remove", HEAVY(cmd_remove), "MATCH", "put a match away; restore undoes it",
     "remove alice-bob", .flags = SHELL_ONLY, .min_words = 1, .max_words = 1},
    {"restore", cmd_restore, "[MATCH]", "bring back a removed match, or list them",
     "restore alice-bob", .flags = SHELL_ONLY, .args = ARG_REMOVED_MATCH, .max_words = 1,
     .options = OPTION(NAME)},
    {"backup", cmd_backup, "save FILE | load FILE", "copy everything to one file, or in from one",
     "backup save games.backup", .args = ARG_OTHER, .min_words = 2, .max_words = 2,
     .verbs = "save load"},
    {"verify", cmd_verify, "[MATCH]", "check every move and signature in the store", "verify",
     .max_words = 1},
    {"config", cmd_config, "list | get KEY | set KEY VALUE | unset KEY", "show or change settings",
     "config set name alice", .args = ARG_SETTING, .max_words = ANY_NUMBER,
     .verbs = "list get set unset"},
    {"complete", cmd_complete, "-- WORD...", "list what the last word could be, for the shell",
     "complete -- move alice-bob bar", .flags = NO_STORE | VERBATIM | SHELL_ONLY, .args = ARG_OTHER,
     .max_words = ANY_NUMBER},
    {"help", cmd_help, "[COMMAND | --all]", "explain a command, or all", "help move",
     .flags = NO_STORE, .args = ARG_COMMAND, .max_words = 1, .options = OPTION(ALL)},
};

LinkShower *const link_shower = HEAVY(link_show);
const NetworkCalls *const network_calls = HEAVY(&real_network);

const size_t command_count = COUNT_OF(commands);

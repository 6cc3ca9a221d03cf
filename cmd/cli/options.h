/* The command line: one table of options, which parsing and help both read. */
#ifndef CMD_CLI_OPTIONS_H
#define CMD_CLI_OPTIONS_H

#include "core/base/duration.h"
#include "core/base/error.h"

/* Each option's constant, and then its OptionSpec. */
#define OPTIONS(X)                                                                                 \
    X(OPT_NAME, "name", 0, "MATCH", "what to call the match here")                                 \
    X(OPT_CHECKERS, "checkers", 0, "N", "checkers a side: an even number from 4 to 14")            \
    X(OPT_POSITION, "position", 0, "POS", "a position, as BOARD:TURN:BAR:SCORE:LAST")              \
    X(OPT_CLOCK, "clock", 0, "SPEC", "3d a move, or a bank and an increment: 10d+1d")              \
    X(OPT_LEAVE, "leave", 0, "DAYS", "how long each player may pause in all (21)")                 \
    X(OPT_AUTO_PASS, "auto-pass", 0, NULL, "record forced passes without waiting for them")        \
    X(OPT_ENGINE_ALLOWED, "engine-allowed", 0, NULL,                                               \
      "let both players ask the engine while they play")                                           \
    X(OPT_SERIES, "series", 0, "[N]", "first to N wins, or 4games, 3points")                       \
    X(OPT_DOUBLE, "double", 0, NULL, "everybody plays everybody twice, once with each colour")     \
    X(OPT_ROUNDS, "rounds", 0, NULL, "one round after another, not all games at once")             \
    X(OPT_WEBHOOK, "webhook", 0, "URL", "post turns to a team chat, to ntfy+URL, or as JSON")      \
    X(OPT_MAIL, "mail", 0, "ADDRESS", "mail turns there")                                          \
    X(OPT_FOLDER, "folder", 0, "DIR", "exchange turns through a shared folder")                    \
    X(OPT_GUEST, "guest", 0, NULL, "the opponent has no program: the first --mail, or --link")     \
    X(OPT_LINK, "link", 0, NULL, "give the guest a link to play by")                               \
    X(OPT_QR, "qr", 0, NULL, "draw the link as a QR code too")                                     \
    X(OPT_MINE, "mine", 0, NULL, "the link that plays your own seats")                             \
    X(OPT_REVOKE, "revoke", 0, NULL, "make the link worthless")                                    \
    X(OPT_PAGE, "page", 0, NULL, "print the page that links open")                                 \
    X(OPT_MENTION, "mention", 0, "NAME=ID", "ping that user of the chat on that player's turn")    \
    X(OPT_REPLY_TO, "reply-to", 0, "URL",                                                          \
      "ask the opponent to send turns there, or to an address")                                    \
    X(OPT_NO_REPLY_ROUTE, "no-reply-route", 0, NULL,                                               \
      "do not use the route that the inviter asks for")                                            \
    X(OPT_NEW_KEY, "new-key", 0, NULL, "make a signing key in place of one that is lost")          \
    X(OPT_OBSERVE, "observe", 0, NULL, "keep a read-only copy of other people's match")            \
    X(OPT_OFFERED, "offered", 0, NULL, "the reply route that the opponent asks for")               \
    X(OPT_DEFAULT, "default", 0, NULL, "the routes that every new match starts with")              \
    X(OPT_AS, "as", 0, "COLOUR", "who acts, if both seats are played here", "white black")         \
    X(OPT_PLY, "ply", 0, "N", "refuse unless exactly N plies have been played")                    \
    X(OPT_DRY_RUN, "dry-run", 'n', NULL, "show what would come of it, and save nothing")           \
    X(OPT_SAY, "say", 0, "TEXT", "add a remark")                                                   \
    X(OPT_ALL, "all", 'a', NULL, "everything, not only what is current")                           \
    X(OPT_WAITING, "waiting", 0, NULL, "only the names of the matches that wait for you")          \
    X(OPT_FETCH, "fetch", 0, NULL, "fetch first, even with --json or --waiting")                   \
    X(OPT_OFFLINE, "offline", 0, NULL, "show what is known, and contact nobody")                   \
    X(OPT_AT, "at", 0, "PLY", "the board after that many plies")                                   \
    X(OPT_SINCE, "since", 0, "DATE", "only what ended from then on; 30d means 30 days ago")        \
    X(OPT_UNTIL, "until", 0, "DATE", "2027-01-10, '2027-01-10 18:00', or a span such as 10d")      \
    X(OPT_AGAIN, "again", 0, NULL, "send once more what may have been lost")                       \
    X(OPT_CONTINUE, "continue", 0, NULL, "go on from the last position that both copies share")    \
    X(OPT_WATCH, "watch", 0, NULL, "keep running, and fetch whatever comes")                       \
    X(OPT_INTERVAL, "interval", 0, "SECONDS", "the pause between the rounds of --watch")           \
    X(OPT_TIMEOUT, "timeout", 0, "SECONDS",                                                        \
      "wait no longer for a server, whatever net.timeout says")                                    \
    X(OPT_TIME, "time", 0, "MS", "how long to think, in milliseconds")                             \
    X(OPT_THREADS, "threads", 0, "N", "how many threads to think with (1)")                        \
    X(OPT_MEMORY, "memory", 0, "MB", "the most memory to think in (256)")                          \
    X(OPT_DEPTH, "depth", 0, "PLIES", "think that far ahead, however long it takes")               \
    X(OPT_LEVEL, "level", 0, "N", "only the move that computer:N would play")                      \
    X(OPT_FORMAT, "format", 0, "FORMAT", "record, svg, png or html", "record svg png html")        \
    X(OPT_OUTPUT, "output", 'o', "FILE", "write there; its name can stand for --format")           \
    X(OPT_REVIEW, "review", 0, NULL, "add the engine's review to the page")                        \
    X(OPT_QUIET, "quiet", 'q', NULL, "let the exit code tell how it went")                         \
    X(OPT_JSON, "json", 0, NULL, "print one JSON value")                                           \
    X(OPT_COLOR, "color", 0, "WHEN", "always, never or auto", "always never auto")                 \
    X(OPT_YES, "yes", 'y', NULL, "ask no questions")                                               \
    X(OPT_HELP, "help", 'h', NULL, "explain the command")                                          \
    X(OPT_VERSION, "version", 0, NULL, "print the version")

typedef enum { OPTIONS(AS_CONSTANT) OPTION_COUNT } OptionId;

typedef uint64_t OptionSet;

#define OPTION(id) ((OptionSet)1 << OPT_##id)
#define COMMON_OPTIONS (OPTION(JSON) | OPTION(COLOR) | OPTION(YES) | OPTION(HELP) | OPTION(VERSION))
#define TARGET_OPTIONS (OPTION(WEBHOOK) | OPTION(MAIL) | OPTION(FOLDER))
#define ROUTE_OPTIONS (TARGET_OPTIONS | OPTION(MENTION))
#define SETUP_OPTIONS                                                                              \
    (OPTION(NAME) | OPTION(CHECKERS) | OPTION(POSITION) | OPTION(CLOCK) | OPTION(LEAVE) |          \
     OPTION(AUTO_PASS) | OPTION(ENGINE_ALLOWED) | OPTION(SERIES))
#define ENGINE_OPTIONS (OPTION(TIME) | OPTION(THREADS) | OPTION(MEMORY))
#define DURATION_OPTIONS                                                                           \
    (OPTION(CLOCK) | OPTION(LEAVE) | OPTION(SINCE) | OPTION(UNTIL) | OPTION(INTERVAL) |            \
     OPTION(TIMEOUT) | OPTION(TIME))

typedef struct {
    const char *name;
    char letter;       /* its short form, or 0 */
    const char *value; /* what its value is called, or NULL for a switch; see args_parse */
    const char *summary;
    const char *choices; /* for completion: its usual values, or NULL */
} OptionSpec;

extern const OptionSpec option_specs[OPTION_COUNT];

typedef struct {
    OptionId id;
    const char *value;
} Option;

/* The strings stay the caller's. End with args_release, even after a failure. */
typedef struct {
    char **argv; /* as given */
    const char **words;
    int count; /* of `words`: what is not an option, in order */
    Option *options;
    int option_count;
    OptionSet given;
    char *spare; /* room for values that are joined from several arguments */
    void *memory;
} Args;

/* Options may stand anywhere before "--". A value in brackets may be left out, and else begins with
 * a digit. A length of time needs no quotes, as in "--clock 3 days". On failure, `given` still
 * holds all that were known. */
bool args_parse(Args *args, char **argv, Error *error);
void args_release(Args *args);

bool args_has(const Args *args, OptionId id);

/* NULL where the option was not given. */
const char *args_value(const Args *args, OptionId id);

/* Leaves `*number` alone where the option was not given. */
bool args_number(const Args *args, OptionId id, int64_t min, int64_t max, int64_t *number,
                 Error *error);

/* The same for a length of time, from `min` to `max` of that unit. */
bool args_duration(const Args *args, OptionId id, DurationUnit unit, int64_t min, int64_t max,
                   int64_t *count, Error *error);

/* Takes the first word off; NULL where none is left. */
const char *args_shift(Args *args);

#endif

/* The command line: one table of options, which parsing and help both read. */
#ifndef CMD_CLI_OPTIONS_H
#define CMD_CLI_OPTIONS_H

#include "core/base/timestamp.h"

/* Each option's constant, and then its OptionSpec: the name, the summary, and what its value is
 * called if it takes one. */
#define OPTIONS(X)                                                                                 \
    X(OPT_NAME, "name", "what to call the match", "MATCH")                                         \
    X(OPT_CHECKERS, "checkers", "an even number from 4 to 14; fewer make a shorter game", "N")     \
    X(OPT_POSITION, "position", "a position, as BOARD:TURN:BAR:SCORE:LAST", "POS")                 \
    X(OPT_CLOCK, "clock", "3d for each move; or 10d+1d: 10d in all, and 1d a move", "TIME",        \
      .other_names = "deadline time-limit")                                                        \
    X(OPT_LEAVE, "leave", "how long each player may pause in all (21)", "DAYS")                    \
    X(OPT_AUTO_PASS, "auto-pass", "record forced passes without waiting for them")                 \
    X(OPT_ENGINE_ALLOWED, "engine-allowed", "let both players ask the engine while they play")     \
    X(OPT_SERIES, "series", "first to N wins, or 4games, 3points", "[N]")                          \
    X(OPT_DOUBLE, "double", "everybody plays everybody twice, once with each colour")              \
    X(OPT_ROUNDS, "rounds", "one round after another, not all games at once")                      \
    X(OPT_OPEN, "open", "anybody who has the code may sign up until the start")                    \
    X(OPT_WEBHOOK, "webhook", "post turns to a team chat, to ntfy+URL, or as JSON", "URL",         \
      .other_names = "chat slack discord teams ntfy")                                              \
    X(OPT_MAIL, "mail", "mail turns there", "ADDRESS")                                             \
    X(OPT_FOLDER, "folder", "exchange turns through a shared folder", "DIR")                       \
    X(OPT_GIT, "git", "exchange turns through a git repository", "URL")                            \
    X(OPT_GUEST, "guest", "the opponent has no program; add --link or --mail")                     \
    X(OPT_LINK, "link", "give the guest a link to play by")                                        \
    X(OPT_QR, "qr", "draw the link as a QR code too")                                              \
    X(OPT_MINE, "mine", "a link by which you play your own matches")                               \
    X(OPT_REVOKE, "revoke", "make the link stop working")                                          \
    X(OPT_PAGE, "page", "print the page that links open")                                          \
    X(OPT_MENTION, "mention", "ping that user of the chat on that player's turn", "NAME=ID")       \
    X(OPT_REPLY_TO, "reply-to", "ask the opponent to send turns there, or to an address", "URL")   \
    X(OPT_NO_REPLY_ROUTE, "no-reply-route", "do not use the route that the inviter asks for")      \
    X(OPT_NEW_KEY, "new-key", "make a signing key in place of one that is lost or stolen")         \
    X(OPT_OBSERVE, "observe", "keep a read-only copy of other people's match")                     \
    X(OPT_OFFERED, "offered", "the route that the opponent asks for")                              \
    X(OPT_DEFAULT, "default", "the routes that every new match starts with")                       \
    X(OPT_AS, "as", "who acts, if both sides are played here", "COLOUR", .choices = "white black") \
    X(OPT_PLY, "ply", "refuse unless exactly N moves have been played", "N")                       \
    X(OPT_DRY_RUN, "dry-run", "show what would come of it, and save nothing", .letter = 'n')       \
    X(OPT_SAY, "say", "add a remark", "TEXT", .other_names = "message comment remark")             \
    X(OPT_ALL, "all", "everything, not only what is current", .letter = 'a')                       \
    X(OPT_WAITING, "waiting", "only the names of the matches that wait for you")                   \
    X(OPT_FETCH, "fetch", "fetch first, even with --json or --waiting")                            \
    X(OPT_OFFLINE, "offline", "show what is known, and contact nobody")                            \
    X(OPT_AT, "at", "the board after N moves", "N")                                                \
    X(OPT_SINCE, "since", "only what ended from then on; 30d means 30 days ago", "DATE")           \
    X(OPT_UNTIL, "until", "2027-01-10, '2027-01-10 18:00', or a span such as 10d", "DATE")         \
    X(OPT_AGAIN, "again", "send once more what may have been lost")                                \
    X(OPT_CONTINUE, "continue", "go on from the last position that both copies share")             \
    X(OPT_WATCH, "watch", "keep running, and fetch whatever comes")                                \
    X(OPT_INTERVAL, "interval", "the pause between the rounds of --watch", "SECONDS")              \
    X(OPT_TIMEOUT, "timeout", "wait no longer for a server, whatever net.timeout says", "SECONDS") \
    X(OPT_TIME, "time", "how long to think, in milliseconds", "MS")                                \
    X(OPT_THREADS, "threads", "how many threads to think with (1)", "N")                           \
    X(OPT_MEMORY, "memory", "the most memory to think in (256)", "MB")                             \
    X(OPT_DEPTH, "depth", "think N moves ahead, however long it takes", "N")                       \
    X(OPT_LEVEL, "level", "only the move that computer:N would play", "N")                         \
    X(OPT_FORMAT, "format", "record, svg, png or html", "FORMAT",                                  \
      .choices = "record svg png html")                                                            \
    X(OPT_OUTPUT, "output", "write there; its name can stand for --format", "FILE", .letter = 'o') \
    X(OPT_REVIEW, "review", "add the engine's review to the page")                                 \
    X(OPT_REMARKS, "remarks", "put the remarks that you can read into the page")                   \
    X(OPT_QUIET, "quiet", "let the exit code tell how it went", .letter = 'q')                     \
    X(OPT_JSON, "json", "print one JSON value")                                                    \
    X(OPT_COLOR, "color", "always, never or auto", "WHEN", .choices = "always never auto")         \
    X(OPT_YES, "yes", "ask no questions", .letter = 'y')                                           \
    X(OPT_HELP, "help", "explain the command", .letter = 'h')                                      \
    X(OPT_VERSION, "version", "print the version")

typedef enum { OPTIONS(AS_CONSTANT) OPTION_COUNT } OptionId;

typedef uint64_t OptionSet; /* a bit for each OptionId */

#define OPTION(id) ((OptionSet)1 << OPT_##id)
#define COMMON_OPTIONS (OPTION(JSON) | OPTION(COLOR) | OPTION(YES) | OPTION(HELP) | OPTION(VERSION))
#define TARGET_OPTIONS (OPTION(WEBHOOK) | OPTION(MAIL) | OPTION(FOLDER) | OPTION(GIT))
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
    const char *summary;
    const char *value;       /* what its value is called, or NULL for a switch; see args_parse */
    const char *choices;     /* its usual values, for completion; or NULL */
    const char *other_names; /* that people try for it, and are pointed here from; or NULL */
    char letter;             /* its short form, or 0 */
} OptionSpec;

extern const OptionSpec option_specs[OPTION_COUNT];

/* `word` is such as "--format", "--format=svg" or "-o". Returns NULL for an unknown option, with a
 * suggestion in the error. */
const OptionSpec *option_find(const char *word, Error *error);

typedef struct {
    OptionId id;
    const char *value;
} Option;

/* A command line, taken apart. Its strings are those of `argv`, or formatted() by args_parse. End
 * with args_release, even after a failure. */
typedef struct {
    char **argv; /* as given */
    const char **words;
    int count; /* of `words`: what is not an option, in order */
    struct {
        Option *items;
        size_t count, capacity;
    } options;
    OptionSet given;
    void *memory; /* of `words`, which app_shift moves on */
} Args;

/* Options may stand anywhere before "--". A value in brackets may be left out, and else begins with
 * a digit. A length of time needs no quotes, as in "--clock 3 days". On failure, `given` still
 * holds all that were known. */
bool args_parse(Args *args, char **argv, Error *error);
void args_release(Args *args);

/* NULL where the option was not given. */
const char *args_value(const Args *args, OptionId id);

/* Leaves `*number` alone where the option was not given. */
bool args_number(const Args *args, OptionId id, int64_t min, int64_t max, int64_t *number,
                 Error *error);

/* The same for a length of time, from `min` to `max` of that unit. */
bool args_duration(const Args *args, OptionId id, DurationUnit unit, int64_t min, int64_t max,
                   int64_t *count, Error *error);

#endif

/* The command line: one table of options, which parsing and help both read. */
#ifndef CMD_CLI_OPTIONS_H
#define CMD_CLI_OPTIONS_H

#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

typedef enum {
    OPT_NAME,
    OPT_CHECKERS,
    OPT_POSITION,
    OPT_CLOCK,
    OPT_LEAVE,
    OPT_AUTO_PASS,
    OPT_ENGINE_ALLOWED,
    OPT_WEBHOOK,
    OPT_MAIL,
    OPT_FOLDER,
    OPT_GUEST,
    OPT_MENTION,
    OPT_REPLY_TO,
    OPT_NO_REPLY_ROUTE,
    OPT_OFFERED,
    OPT_DEFAULT,
    OPT_AS,
    OPT_PLY,
    OPT_DRY_RUN,
    OPT_SAY,
    OPT_ALL,
    OPT_WAITING,
    OPT_AT,
    OPT_UNTIL,
    OPT_AGAIN,
    OPT_CONTINUE,
    OPT_WATCH,
    OPT_INTERVAL,
    OPT_TIME,
    OPT_THREADS,
    OPT_MEMORY,
    OPT_DEPTH,
    OPT_LEVEL,
    OPT_FORMAT,
    OPT_OUTPUT,
    OPT_REVIEW,
    OPT_QUIET,
    OPT_JSON,
    OPT_COLOR,
    OPT_YES,
    OPT_HELP,
    OPT_VERSION,
    OPTION_COUNT,
} OptionId;

typedef uint64_t OptionSet;

#define OPTION(id) ((OptionSet)1 << OPT_##id)
#define COMMON_OPTIONS (OPTION(JSON) | OPTION(COLOR) | OPTION(YES) | OPTION(HELP) | OPTION(VERSION))
#define ROUTE_OPTIONS (REPEATABLE_OPTIONS | OPTION(MENTION))
#define SETUP_OPTIONS                                                                              \
    (OPTION(NAME) | OPTION(CHECKERS) | OPTION(POSITION) | OPTION(CLOCK) | OPTION(LEAVE) |          \
     OPTION(AUTO_PASS) | OPTION(ENGINE_ALLOWED))
#define ENGINE_OPTIONS (OPTION(TIME) | OPTION(THREADS) | OPTION(MEMORY))
#define REPEATABLE_OPTIONS (OPTION(WEBHOOK) | OPTION(MAIL) | OPTION(FOLDER))

typedef struct {
    const char *name;
    char letter;       /* its short form, or 0 */
    const char *value; /* what its value is called, or NULL for a switch */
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
    void *memory;
} Args;

/* Options may stand anywhere before "--". On failure, `given` still holds all that were known. */
bool args_parse(Args *args, char **argv, Error *error);
void args_release(Args *args);

bool args_has(const Args *args, OptionId id);

/* NULL where the option was not given. */
const char *args_value(const Args *args, OptionId id);

/* Leaves `*number` alone where the option was not given. */
bool args_number(const Args *args, OptionId id, int64_t min, int64_t max, int64_t *number,
                 Error *error);

/* Takes the first word off; NULL where none is left. */
const char *args_shift(Args *args);

#endif

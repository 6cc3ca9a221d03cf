/* One run of one command: what it was given, what it works on, and what it will print.
 *
 * A command returns false with `error` set, or true. It leaves what it put in the App to the App.
 */
#ifndef CMD_CLI_APP_H
#define CMD_CLI_APP_H

#include "cmd/cli/options.h"
#include "cmd/view/style.h"
#include "store/match/stored_match.h"
#include "store/settings.h"

typedef enum {
    STATUS_DONE,
    STATUS_REFUSED,
    STATUS_USAGE,
    STATUS_UNDELIVERED,
    STATUS_STORE,
} Status;

typedef struct {
    Args args; /* without the command's own name */
    bool json;
    bool sitting; /* it was typed at the prompt of `play` */
    Style style;
    Time now;

    Store store;
    Settings settings; /* empty until app_load_settings */
    StoredMatch file;  /* the match at hand */

    Buffer out;   /* text for standard output; dropped under --json */
    cJSON *reply; /* the one value for --json */
    Status status;
    bool responds_itself; /* and tells of it, so an interrupted computer is left to the command */
    bool hush_damaged;    /* matches that cannot be loaded have been reported already */
    Error error;
} App;

/* Runs a whole command line, prints its result, and returns its exit status. */
Status app_run(char **argv, bool sitting);

bool app_load_settings(App *app);

/* Takes over `reply`. */
void app_reply(App *app, cJSON *reply);

/* Prints what is in `out` now, before a wait or a message on standard error. */
void app_flush(App *app);

/* In a sitting on a terminal, makes way for a new board. */
void app_clear_screen(const App *app);

/* Reports `error` on standard error and remembers its exit status, for a command that goes on. */
void app_complain(App *app);

/* A line on standard error. */
void app_warn(App *app, const char *format, ...) PRINTF_LIKE(2, 3);

/* Keeps the gravest status: a fault of the store, then a refusal, then a route not reached. */
void app_raise(App *app, Status status);

/* Whether questions are asked: on a terminal, and without --yes. */
bool app_is_interactive(const App *app);

/* The words that are left, joined by spaces. */
void app_join_words(const App *app, Buffer *out);

/* Prints the question, and is true for a yes. Hold no lock. */
bool app_ask(App *app, const Buffer *question);

#endif

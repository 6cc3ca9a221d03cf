/* One run of one command: what it was given, and what it will print.
 *
 * A command returns false with `error` set, or true. It leaves what it put in the App to the App.
 * Whatever prints or waits here must be called outside any transaction. */
#ifndef CMD_CLI_APP_H
#define CMD_CLI_APP_H

#include "cmd/cli/options.h"
#include "cmd/view/style.h"
#include "store/match/txn.h"

typedef enum {
    STATUS_DONE,
    STATUS_REFUSED,
    STATUS_USAGE,
    STATUS_UNDELIVERED,
    STATUS_STORE,
} Status;

typedef enum {
    FROM_SHELL,
    FROM_PROMPT,       /* of `play`, where a board takes the whole screen */
    FROM_PROMPT_BELOW, /* the same, but what is on the screen is still to be read */
} Caller;

/* These two are in cmd/sync/sync.h. */
typedef struct Sync Sync;
typedef struct NetworkCalls NetworkCalls;

typedef struct {
    Args args; /* without the command's own name */
    const char *command, *usage;
    bool json;
    bool at_prompt; /* it was typed at the prompt of `play` */
    bool clears;    /* the screen, for a board */
    bool has_settings;
    bool is_verbatim;      /* its output is data, and is not folded to the terminal */
    bool shows_link;       /* the command prints a guest's link itself */
    bool has_checked_page; /* so that an event with many guests does so once */
    Side seat; /* for which the user has said that they act, with both here; or NOBODY */
    Style style;

    Store store;
    Settings settings; /* empty until app_load_settings */

    const NetworkCalls *network; /* NULL in the light program */
    Sync *sync; /* what the command fetches before its own work, and follows up after it */
    Status (*run_line)(char **argv, Caller caller); /* command_line_run, for helper_run */

    Buffer out;   /* text for standard output; dropped under --json and --quiet */
    cJSON *reply; /* the one value for --json; at first an empty object */
    Status status;
    Error error;
} App;

/* Reads the command line. Call app_finish even on failure: it prints the result, releases the App
 * and returns the exit status. */
bool app_start(App *app, char **argv, Caller caller);
Status app_finish(App *app, bool ok);

/* Whether the option was given; and its value, or NULL. */
bool app_has(const App *app, OptionId option);
const char *app_value(const App *app, OptionId option);

/* Takes the first word off the command line; NULL where none is left. */
const char *app_shift(App *app);

/* Fails with that cause and next step. It is inline so that the compiler can see the false. */
static inline bool app_refuse(App *app, ErrorCode code, const char *message, const char *hint) {
    error_set(&app->error, code, "%s", message);
    return FAIL_HINT(&app->error, "%s", hint);
}

/* Fails with wrong usage, and the command's form as the hint. */
bool app_misused(App *app, const char *problem);

bool app_load_settings(App *app);

/* Loads them once, and goes by the defaults if they have a mistake, which must not keep anyone from
 * moving. */
const Settings *app_settings_or_defaults(App *app);

/* txn_begin and txn_open, for the App's store and with its error. */
bool app_begin(App *app, Txn *txn);
bool app_open(App *app, Txn *txn, StoredMatch *match);

/* Takes over `reply`. */
void app_reply(App *app, cJSON *reply);

/* Adds text to `out`. */
#define app_print(app, ...) buffer_printf(&(app)->out, __VA_ARGS__)

/* Adds a sentence to `out`, folded to the page. */
#define app_say(app, ...) style_add_sentence(&(app)->out, (app)->style, __VA_ARGS__)

/* Folds what is in `out` to the terminal. Printing it does so too. */
void app_fit_output(App *app);

/* Prints what is in `out` now, before a wait or a message on standard error. */
void app_flush(App *app);

/* At the prompt of `play` on a terminal, makes way for a new board. */
void app_clear_screen(const App *app);

/* Reports `error` on standard error and remembers its exit status, for a command that goes on. */
void app_complain(App *app);

/* A line on standard error. */
void app_warn(App *app, const char *format, ...) PRINTF_LIKE(2, 3);

/* Keeps the gravest status: a fault of the store, then a refusal, then a route not reached. */
void app_raise(App *app, Status status);

/* Whether standard output is a terminal that can do more than print lines. */
bool app_has_screen(void);

/* Whether questions are asked: on a terminal, and without --yes. */
bool app_is_interactive(const App *app);

/* Whether a person reads the output, as far as can be told: on a terminal, or in `play`. */
bool app_is_watched(const App *app);

/* The words that are left, joined by spaces, as a formatted string. */
const char *app_words(const App *app);

/* These print a question, and fail unless the answer is yes. The first prints its text uncleaned,
 * so that may begin with a board. */
bool app_ask_below(App *app, const char *question);
bool app_ask(App *app, const char *format, ...) PRINTF_LIKE(2, 3);

/* For a refusal that the user may overrule: by --yes, or on a terminal by answering the question.
 * Elsewhere it is app_refuse. */
bool app_confirm(App *app, const char *question, ErrorCode code, const char *message,
                 const char *hint);

/* The two programs. Loading the network's libraries takes several times as long as a whole move.
 * So the same code is linked twice: `grasshopper` without them, and the helper, `grasshopper-post`,
 * with them. The first hands over to the second for the commands that the table marks as HEAVY.
 * Users see one command. */

/* Runs this whole command line in the helper instead. Returns only on failure. */
bool helper_take_over(App *app);

/* Runs another command in a process of its own, and waits for it. That process hands over to the
 * helper if need be, and reports its own failures. `option` and `word` may be NULL. */
void helper_run(App *app, const char *command, const char *option, const char *word);

#endif

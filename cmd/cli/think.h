/* Running the engine for a command: its limits, Ctrl-C, and a line of progress on a terminal. */
#ifndef CMD_CLI_THINK_H
#define CMD_CLI_THINK_H

#include <signal.h>

#include "cmd/cli/app.h"
#include "core/engine/review.h"
#include "store/match/stored_match.h"

enum { REVIEW_NODES = 1 << 17 }; /* for each position, unless a time is given */

/* Declare it as `AUTO(Thinker) thinker = {0}`. It points into itself, so it must not be copied. */
typedef struct {
    Engine engine;
    int64_t limit;        /* in milliseconds since it began; or 0 for none */
    int64_t began, shown; /* `shown` is the elapsed time on the line of progress; or 0 */
    Style style;
    bool shows_progress, catches_ctrl_c;
    struct sigaction before;
} Thinker;

/* Starts the engine, with --time, --threads and --memory from `limits`. `usual_ms` is the time
 * where none is given, or 0 for no limit. Until think_end, Ctrl-C stops the engine and not the
 * program. */
bool think_begin(App *app, const Args *limits, Thinker *thinker, int64_t usual_ms);
void think_end(Thinker *thinker);
#define RELEASE_Thinker think_end

/* In milliseconds. */
int64_t think_elapsed(const Thinker *thinker);

/* The engine gives no help in a live match against a person, unless the match allows it. The second
 * function fails with that reason. */
bool think_is_allowed(const StoredMatch *match);
bool think_check_allowed(App *app, const StoredMatch *match);

/* The move of the computer at that level. */
bool think_as_level(App *app, const Args *limits, int level, const Position *position,
                    Choice *choice);

/* Reviews the game for as long as --time says, or else with REVIEW_NODES. */
bool think_review(App *app, const Game *game, Review *review);

#endif

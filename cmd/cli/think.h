/* Running the engine for a command: its limits, Ctrl-C, and a line of progress on a terminal. */
#ifndef CMD_CLI_THINK_H
#define CMD_CLI_THINK_H

#include <signal.h>

#include "cmd/cli/app.h"
#include "core/engine/review.h"
#include "store/match/stored_match.h"

enum { REVIEW_NODES = 1 << 17 }; /* for each position, unless a time is given */

/* It points into itself, so it stays where think_begin put it. */
typedef struct {
    Engine engine;
    int64_t limit; /* in milliseconds from the beginning; or 0 */
    int64_t began, shown;
    bool shows_progress, has_room;
    struct sigaction before;
} Thinker;

/* Reads --time, --threads and --memory from `limits`. `usual_ms` may be 0 for no limit. After
 * success, Ctrl-C stops the engine and not the program, until think_end. */
bool think_begin(App *app, const Args *limits, Thinker *thinker, int64_t usual_ms);
void think_end(Thinker *thinker);

int64_t think_elapsed(const Thinker *thinker);

/* Not in a live match against a person, unless it allows the engine. */
bool think_is_allowed(const StoredMatch *match);
bool think_check_allowed(App *app, const StoredMatch *match);

/* The move of the computer at that level. */
bool think_as_level(App *app, const Args *limits, int level, const Position *position,
                    Choice *choice);

bool think_review(App *app, const Game *game, Review *review);

#endif

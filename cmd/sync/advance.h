/* What follows by itself when a match has changed: planned moves, the computer's, and an objection
 * to a disputed result. All are derived from the match, so nothing is lost if they are interrupted.
 * `receive` and `sync` make up for a plan, and any command that looks at the match for the
 * computer. */
#ifndef CMD_SYNC_ADVANCE_H
#define CMD_SYNC_ADVANCE_H

#include "cmd/cli/app.h"
#include "store/match/txn.h"

bool respond_awaits_computer(const StoredMatch *match);
bool respond_is_due(const StoredMatch *match);

/* As txn_close, after adding what is due: the beginning of an event's game, planned moves or an
 * objection. It tells of the moves. */
bool respond_and_close(App *app, Txn *txn, StoredMatch *match, bool ok);

/* The rest are called outside any transaction, and bring `match` up to date if a move was due. */

/* Lets the computer move, or waits for the command in which it is thinking already. */
bool respond_as_computer(App *app, StoredMatch *match);

/* Plays plans and lets the computer move, unless it is thinking already. */
bool respond_if_due(App *app, StoredMatch *match);

/* Starts the series' next game if that is owed, and visits it; and so on, for as long as the visit
 * plays that to its end. */
bool respond_with_next_games(App *app, StoredMatch *match,
                             bool (*visit)(App *app, StoredMatch *next, void *context),
                             void *context);

/* Whether there is anything for respond_catch_up. */
bool respond_was_interrupted(const StoredMatch *match);

/* Lets a computer that was interrupted move, or starts the next game of a series that is played
 * from here alone, and says so on standard error. */
bool respond_catch_up(App *app, StoredMatch *match);

#endif

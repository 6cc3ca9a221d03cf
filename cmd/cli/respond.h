/* What follows by itself when a match has changed: planned moves, and the computer's. They are
 * derived from the match, so a later command can make up for one that was interrupted. */
#ifndef CMD_CLI_RESPOND_H
#define CMD_CLI_RESPOND_H

#include "cmd/cli/app.h"

bool respond_is_due(const StoredMatch *file);

/* Adds any planned moves to `app->file`, saves it, and tells of them. Needs the store's lock. */
bool respond_and_save(App *app);

/* Lets the computer think and move. Hold no lock. */
bool respond_as_computer(App *app);

/* Both, for a match that was loaded without the lock, and only if a move is due. */
bool respond_if_due(App *app);

bool respond_awaits_computer(const StoredMatch *file);

/* Lets a computer that was interrupted move in `app->file`, or warns that it cannot. Hold no lock.
 */
bool respond_catch_up(App *app);

#endif

/* The one way in which a command changes a match: lock and load, add an entry, save, show, deliver.
 * Saving comes first, so a turn is never lost to a route. */
#ifndef CMD_CLI_ACT_H
#define CMD_CLI_ACT_H

#include "cmd/cli/pick.h"

/* Takes the store's lock and loads the match. */
bool act_begin(App *app, const char *word, MatchFilter filter);

/* The seat that acts: the one named by --as, else the only one here, else the side to move. */
bool act_seat(App *app, Side *seat);

/* As act_seat, for what only the side that waits can do: with both seats here, that is the default.
 */
bool act_waiting_seat(App *app, Side *seat);

/* Adds the entry to `app->file`, with the remark of --say unless it has its own. Saves nothing. */
bool act_add(App *app, Entry entry);

/* On a terminal, asks before the entry that was just added is saved, without the lock meanwhile.
 * Fails if the answer is no, or if the match has changed. Releases the question. */
bool act_confirm(App *app, Buffer *question);

/* Adds what follows by itself (respond.h) and saves `app->file`, then goes on as act_announce. */
bool act_finish(App *app);

/* For a match that is saved: lets the computer open, gives up the lock, shows the match, and
 * delivers what is owed. */
bool act_announce(App *app);

/* As act_announce, without showing the match. */
void act_deliver(App *app);

/* In a remote match, adds the turn code to the reply, and prints it where no route has carried it.
 */
void act_hand_over_code(App *app);

/* Shows `app->file` as `status MATCH` does, as text and as the reply. */
void act_show(App *app);

/* Reports the routes of `app->file` that are still owed something, and raises the status. */
void act_report_owed(App *app);

#endif

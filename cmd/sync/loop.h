/* The loop that every command runs: fetch, change, advance, send.
 *
 *     Fetch     reads the sources of news: folders, relays, links, mailboxes    fetch.h
 *     Change    adds the user's entry, if the command has one                   cmd/cli/act.h
 *     Advance   adds what follows by itself: a plan, the computer's move, the
 *               next game, a claim, a reminder                                  advance.h
 *     Send      gives each route what it lacks, and raises alerts               sync.h
 *
 * A command runs it on one match, and `sync` on all with no change. */
#ifndef CMD_SYNC_LOOP_H
#define CMD_SYNC_LOOP_H

#include "cmd/cli/act.h"
#include "cmd/sync/announce.h"
#include "cmd/sync/intent.h"
#include "cmd/sync/visit.h"

/* The whole loop for one act, on the match that `word` and the filter lead to (pick.h). */
bool loop_act(App *app, const char *word, MatchFilter filter, Act act);

/* Its parts, for a command that has something to do between them: the fetch, which picks the match;
 * all from the change on; and all that follows a change which the command has saved by itself. */
bool loop_pick(App *app, const char *word, MatchFilter filter, EntryKind intent,
               StoredMatch *match);
bool loop_change(App *app, StoredMatch *match, Act act);
bool loop_announce(App *app, StoredMatch *match);

/* The loop on all matches and events. The reply is the states of the matches that have changed. It
 * needs the network's libraries, and is in round.c. */
bool loop_sync(Sync *sync);

/* Advances and sends for whatever else a command's brief fetch has read: a plan, a receipt, or a
 * turn that could not be delivered before. Every command ends with the first. The second is for all
 * that is due after a fetch of the whole store. Neither changes the command's result. */
void loop_follow_up(App *app);
void loop_follow_up_all(App *app);

#endif

/* Acting only on what the user can have meant. A fetch (fetch.h) may change a match, or which match
 * fits, after they have typed the command.
 *
 * `intent` is the kind of entry that the command is to add. If anything has come that the user
 * cannot have known of, the match is shown and these fail. The move that they were waiting for is
 * no such thing: they may have read of it elsewhere. */
#ifndef CMD_SYNC_INTENT_H
#define CMD_SYNC_INTENT_H

#include "cmd/cli/pick.h"
#include "cmd/sync/fetch.h"

/* For a command that no news can make mean something else. */
#define NO_INTENT ((EntryKind)ENTRY_KIND_COUNT)

/* As pick_as_stored, after a fetch for all the matches that the user could mean. */
bool intent_pick(App *app, const char *word, MatchFilter filter, EntryKind intent,
                 StoredMatch *match);

/* The same for a command that only shows the match. `after_fetch` may change the store some more.
 */
bool intent_pick_to_show(App *app, const char *word, void (*after_fetch)(App *app),
                         StoredMatch *match);

/* Only the fetch, for a command that picks in its own way. */
bool intent_fetch(App *app, const char *word);

/* Fetches for a match that has been picked, and loads it afresh. */
bool intent_refresh(App *app, StoredMatch *match, EntryKind intent);

#endif

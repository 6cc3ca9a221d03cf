/* A player's act, from the command line to the saved entry. */
#ifndef CMD_CLI_ACT_H
#define CMD_CLI_ACT_H

#include "cmd/cli/other_device.h"
#include "cmd/sync/advance.h"
#include "cmd/sync/announce.h"
#include "cmd/sync/intent.h"

typedef struct {
    Entry entry;
    /* Completes the entry, at least with its seat, for the match as it stands; or refuses. */
    bool (*choose)(App *app, const StoredMatch *match, Entry *entry);
    /* Words what is asked first on a terminal, given the match as it would stand. May be NULL. */
    void (*question)(Buffer *out, Style style, const StoredMatch *after);
} Act;

/* As intent_pick, and lets a computer that was interrupted move first. */
bool act_pick(App *app, const char *word, MatchFilter filter, EntryKind intent, StoredMatch *match);

/* Asks, adds the entry, saves and announces. act_on fetches and picks the match too. */
bool act_play(App *app, StoredMatch *match, Act act);
bool act_on(App *app, const char *word, MatchFilter filter, Act act);

/* Adds the entry to `match` in memory alone. */
bool act_preview(App *app, StoredMatch *match, Act act);

/* The whole of `draw` and `takeback`. `opening` is the verb that makes the offer. */
bool act_negotiate(App *app, OfferKind offer, const char *opening, MatchFilter is_open);

/* The seat that the user plays; with both here, the one that has their name. Or NOBODY. */
Side act_own_seat(App *app, const StoredMatch *match);

/* With both seats here, and the user's name on the side that waits, asks who is acting, or requires
 * --as. act_on calls it. */
bool act_settle_seat(App *app, const StoredMatch *match);

/* The seat that acts: the one named by --as, else the only one here, else the App's, else the side
 * to move; or, for what only the side that waits can do, that side. */
bool act_seat(App *app, const StoredMatch *match, Entry *entry);
bool act_waiting_seat(App *app, const StoredMatch *match, Entry *entry);

/* For a command with a transaction of its own: as txn_add, at its time, and with the remark of
 * --say unless the entry has its own. */
bool act_add(App *app, Txn *txn, StoredMatch *match, Entry entry);

#endif

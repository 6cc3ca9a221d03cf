/* A player's act, from the command line to the saved entry: for which seat it is, the questions
 * that come first, and the transaction. */
#ifndef CMD_CLI_ACT_H
#define CMD_CLI_ACT_H

#include "cmd/cli/app.h"
#include "store/match/advance.h"

typedef struct Act {
    Entry entry;
    /* Completes the entry, at least with its seat, for the match as it stands; or refuses. */
    bool (*choose)(App *app, const StoredMatch *match, Entry *entry);
    /* On a terminal, asks first whether to go on, given the match as it would stand. May be NULL.
     */
    bool (*question)(App *app, const StoredMatch *after);
    /* Adds the entry, and whatever goes with it. NULL stands for act_add. */
    bool (*add)(App *app, Txn *txn, StoredMatch *match, const struct Act *act);
    void *context; /* for `add` */
} Act;

/* Asks the question, and then adds the entry in a transaction that act_close ends. */
bool act_save(App *app, StoredMatch *match, Act act);

/* Adds the entry to `match` in memory alone. */
bool act_preview(App *app, StoredMatch *match, Act act);

/* As txn_add, at the transaction's time, and with the remark of --say unless the entry has its own.
 * A refusal gets the next step as its hint. Without `txn` it is a preview, in memory alone. */
bool act_add(App *app, Txn *txn, StoredMatch *match, Entry entry);

/* As txn_close, after doing those of `allowed` that are due, as match_advance does. So a planned
 * move is saved together with the move that it answers. It tells of such moves. */
bool act_close(App *app, Txn *txn, StoredMatch *match, bool ok, Due allowed, Due *done);

/* Seats */

/* The seat that the user plays; with both here, the one that has their name. Or NOBODY. */
Side act_own_seat(App *app, const StoredMatch *match);

/* With both seats here, and the user's name on the side that waits, asks who is acting, or requires
 * --as. With `asks_later`, the act's own question names the seat, and stands for this one. */
bool act_settle_seat(App *app, const StoredMatch *match, bool asks_later);

/* For `choose`. The seat is the one named by --as, else the only one here, else the App's. Failing
 * those it is the side to move, or for the second function the side that waits. */
bool act_seat(App *app, const StoredMatch *match, Entry *entry);
bool act_waiting_seat(App *app, const StoredMatch *match, Entry *entry);

/* Other devices */

/* Two devices with one key fork a match if each signs an entry with the same number. Where the
 * sources in `read` leave that in doubt, this asks on a terminal, and elsewhere refuses without
 * --yes. */
bool act_check_devices(App *app, const StoredMatch *match, const Names *read);

/* The same for a doubt that the caller has found. */
bool act_take_risk(App *app, const char *subject, const char *cause);

#endif

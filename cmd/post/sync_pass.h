/* One pass over the routes: fetch from the two-way routes if asked, then deliver what is owed.
 * Each host gets a process of its own, so a dead one costs one time-out and holds up no other. */
#ifndef CMD_POST_SYNC_PASS_H
#define CMD_POST_SYNC_PASS_H

#include "cmd/post/inbox.h"

/* Start from {0}, or with the three switches, and end with sync_pass_release. */
typedef struct {
    bool fetch;
    bool patient; /* see Sender */
    bool quiet;   /* a source that cannot be reached is not reported again */

    Names matches;
    Names hosts;
    Names sources;         /* the specs of the routes to fetch from */
    unsigned poll_seconds; /* how long they want to be left alone between passes */

    Names changed;  /* the matches that fetching has changed */
    Names down;     /* hosts that did not answer, and are left out of a further run */
    Time first_run; /* when it began; what failed since is left out too */
    Names read;     /* the sources that were read to their end */
} SyncPass;

/* Takes the match along, with its routes. `pass` is untyped so that this can be a Visit. */
bool sync_pass_add(App *app, StoredMatch *match, void *pass);

/* Fetches from these routes too, where turns come in by them. */
bool sync_pass_add_sources(App *app, SyncPass *pass, const Routes *routes);

/* How the deliveries went is then in the ledgers. */
bool sync_pass_run(App *app, SyncPass *pass);

/* Whether a turn of the match may be waiting where the pass could not fetch it. */
bool sync_pass_may_have_missed(const App *app, const SyncPass *pass, const StoredMatch *match);

void sync_pass_release(SyncPass *pass);

#endif

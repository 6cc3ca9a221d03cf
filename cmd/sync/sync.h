/* One pass over the routes: deliver what is owed, and then fetch from the two-way routes if asked.
 * Each host gets a process of its own, so a dead one costs one time-out and holds up no other, and
 * a slow one gets about three in all. */
#ifndef CMD_SYNC_SYNC_H
#define CMD_SYNC_SYNC_H

#include "cmd/sync/inbox.h"

typedef struct {
    RouteText name; /* as route_host gives it */
    RouteKind kind; /* of its sources, or else of its first route */
    Names matches;  /* that owe it something */
    Names sources;  /* the specs of the routes to fetch from */

    int64_t spent; /* the milliseconds that it has had */
    bool down;     /* it did not answer, and is left out of a further run */
    bool refused_login;
} Host;

/* Start from {0}, or with what comes before the gap, and end with sync_pass_release. */
typedef struct {
    bool fetch;
    bool does_not_wait;           /* see Sender */
    bool backs_off;               /* see Sender */
    bool quiet;                   /* a source that cannot be reached is not reported again */
    bool thorough;                /* see Fetcher */
    bool skips[ROUTE_KIND_COUNT]; /* sources that are listed, but not read */
    bool shuns[ROUTE_KIND_COUNT]; /* hosts that are not contacted at all */
    bool is_brief;                /* see brief_sync.h */
    int64_t deadline; /* by time_milliseconds, at which every host's work is cut off; or 0 */
    bool is_partial;  /* so that it counts as no look */

    Host *hosts;
    size_t host_count, host_capacity;
    Names matches; /* all that have owed something */

    Names alerting;     /* the matches in which the user is to be told of something */
    Names changed;      /* the matches that fetching has changed */
    Names answered;     /* and those in which it has left a guest to be answered */
    Names left;         /* see Sender */
    Time first_run;     /* when it began; what failed since is left out of a further run */
    Names read;         /* the sources that were read to their end */
    bool has_postponed; /* a tap or a turn, which a further run takes if `fetch` is set again */
} SyncPass;

/* Takes along what the match owes, and its sources. `pass` is untyped so that this can be a Visit.
 */
bool sync_pass_add(App *app, StoredMatch *match, void *pass);

/*  Valid until another is added. */
Host *sync_pass_host(SyncPass *pass, const Route *route);

/* Fetches from these routes too, where turns come in by them. */
void sync_pass_add_source(SyncPass *pass, const Route *route);
void sync_pass_add_sources(SyncPass *pass, const Routes *routes);
bool sync_pass_add_specs(App *app, SyncPass *pass, const Names *specs);
void sync_pass_add_link(SyncPass *pass, const Link *link);

/* How the deliveries went is then in the ledgers. A further run sends for the matches that have
 * been added since, and fetches nothing. */
void sync_pass_run(App *app, SyncPass *pass);

bool sync_pass_has_read_all(const SyncPass *pass);
bool sync_pass_has_read_routes(const SyncPass *pass, const StoredMatch *match);

/* Whether another device may have signed, in this match, what the pass has not been able to see. */
bool sync_pass_may_be_behind(const App *app, const SyncPass *pass, const StoredMatch *match);

/* Whether a turn of the match may be waiting where the pass could not fetch it. */
bool sync_pass_may_have_missed(const App *app, const SyncPass *pass, const StoredMatch *match);

void sync_pass_release(SyncPass *pass);
#define RELEASE_SyncPass sync_pass_release

/* Runs the pass with the match's sources added, mailboxes too, and reloads the match. */
bool sync_pass_fetch_for(App *app, SyncPass *pass, StoredMatch *match);

/* A pass of its own, for the last look before a claim: it reads the junk and archive folders too.
 * Reloads the match, and adds the names of all that have changed. */
bool sync_pass_look_for(App *app, StoredMatch *match, Names *changed, bool *may_have_missed);

#endif

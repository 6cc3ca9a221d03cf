/* The one way in which anything is sent: find what is due, take its job, send, and note how that
 * went, until nothing is due or a try fails. The store is never locked while it sends. */
#ifndef CMD_SYNC_SENDER_H
#define CMD_SYNC_SENDER_H

#include "cmd/sync/sync.h"
#include "cmd/transport/post.h"

/* Set what comes before the gap, and end with sender_release. */
typedef struct {
    Post post;
    const Sync *sync;
    const char *host; /* as route_host gives it; or NULL to serve any */

    StoredMatch match; /* whose outlets are served; load one after another into it */
    Outcome failure;   /* the last; once its host_down is set, nothing more is tried */
    Names left;        /* the matches of which a route was left to another command */
} Sender;

void sender_release(Sender *sender);
#define RELEASE_Sender sender_release

/* One kind of thing that is sent. An outlet is one place that such a thing goes to, such as one
 * route of one match, and holds what these functions need between them. */
typedef struct {
    /* Prepares the next message, and returns its route; or NULL where nothing is due. */
    const RouteState *(*next)(void *outlet);
    bool (*send)(Post *post, void *outlet, Outcome *outcome);
    /* Notes how that went, and saves. The subject has been opened again since `next`. */
    bool (*note)(Txn *txn, void *outlet, const SendResult *result, Error *error);
    /* Begins a transaction, and loads the subject afresh. NULL where that is the Sender's match. */
    bool (*open)(Txn *txn, Store *store, void *outlet, Error *error);
} OutletKind;

/* Sends all that is due. Only one process at a time serves an `id` on a route, so that messages go
 * once and in order. These are false only where the store fails, with the App's error. */
bool sender_serve(Sender *sender, const OutletKind *kind, void *outlet, const char *id);

/* The same for an outlet that is no match's, in this process, unless the Sync has found its host to
 * be down. */
bool sender_serve_here(Sync *sync, const OutletKind *kind, void *outlet, const char *id);

/* Serves the routes of the Sender's match. */
bool sender_serve_routes(Sender *sender);

#endif

/* Serves the routes that lead to one host: sends what each is owed, in order, and notes each
 * success or failure in the match's ledger. The store is never locked while it sends. */
#ifndef CMD_SYNC_SENDER_H
#define CMD_SYNC_SENDER_H

#include "cmd/sync/sync.h"
#include "cmd/transport/post.h"
#include "store/delivery/delivery.h"

/* Set what comes before the gap, and end with sender_release. */
typedef struct {
    Post post;
    const Sync *sync;
    const char *host; /* as route_host gives it */

    Outcome failure; /* once its host_down is set, nothing more is tried */
    Names left;      /* the matches of which a route was left to such a command */
    StoredMatch match;
} Sender;

/* False only where the store fails. */
bool sender_serve(Sender *sender, const char *name, Error *error);
void sender_release(Sender *sender);
#define RELEASE_Sender sender_release

/* What serving a link has in common with that */

/* Only one process at a time does such a job, so that messages go once and in order. Where it is
 * `taken`, even with a failure, end it with store_unlock_job; the match has been loaded afresh. */
bool sender_take_job(Sender *sender, const char *job, bool *taken, Error *error);

/* Whether the route has rested enough; and whether the host has neither failed nor had its time. */
bool sender_may_try(const Sender *sender, const RouteState *state);
bool sender_may_begin(const Sender *sender, Outcome *outcome);

/* The outcome as a ledger notes it. Its problem is a formatted string. */
SendResult sender_result(bool is_sent, const Outcome *outcome);

#endif

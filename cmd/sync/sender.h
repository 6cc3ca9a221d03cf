/* Sends what is pending on the routes that lead to one host, in order, and has each success or
 * failure noted in the match's ledger. The store is never locked while it sends. */
#ifndef CMD_SYNC_SENDER_H
#define CMD_SYNC_SENDER_H

#include "cmd/sync/sync.h"
#include "cmd/transport/post.h"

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
bool sender_send(Sender *sender, const char *name, Error *error);
void sender_release(Sender *sender);
#define RELEASE_Sender sender_release

/* What the senders for links and events share with that */

/* Only one process at a time does such a job, so that messages go once and in order. Where it is
 * `taken`, even with a failure, end it with store_unlock_job; the match has been loaded afresh. */
bool sender_take_job(Sender *sender, const char *job, bool *taken, Error *error);

/* The first says whether the route has been left alone for long enough since it failed. The second
 * says whether the host is up and has time left, and otherwise puts the reason in `outcome`. */
bool sender_may_try(const Sender *sender, const RouteState *state);
bool sender_may_begin(const Sender *sender, Outcome *outcome);

/* The outcome as a ledger notes it. Its problem is a formatted string. */
SendResult sender_result(bool is_sent, const Outcome *outcome);

#endif

/* Serves the routes that lead to one host: sends what each is owed, in order, and notes each
 * success or failure in the match's ledger. The store is never locked while it sends. */
#ifndef CMD_SYNC_SENDER_H
#define CMD_SYNC_SENDER_H

#include "cmd/transport/post.h"

/* Start with `post`, `host` and perhaps the next three; end with sender_release. */
typedef struct {
    Post post;
    const char *host;   /* as route_host gives it */
    bool backs_off;     /* leave routes alone for a while after many failures, as suits cron */
    bool does_not_wait; /* never wait for another command that is serving the same route */

    Time failed_since; /* routes that have failed from then on are left alone; or 0 */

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

void sender_note_failure(RouteState *state, const Outcome *outcome, Time now);

#endif

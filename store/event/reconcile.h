/* Making a store's matches agree with an event. All of it is derived, so whatever an interruption
 * leaves undone, the next call does. */
#ifndef STORE_EVENT_RECONCILE_H
#define STORE_EVENT_RECONCILE_H

#include "store/event/games.h"

/* Start from {0}, and end with reconciled_release. */
typedef struct {
    Progress progress;
    Names busy;    /* the games that this store is to begin, or owes a message for */
    Names changed; /* the user's own that have been made, or ruled on */
} Reconciled;

/* Makes the games that are due, gives them the event's route and the organiser's decisions, and for
 * the organiser opens the next round once the last is over. The event has been opened in `txn`. */
bool reconcile_event(Txn *txn, StoredEvent *stored, Reconciled *reconciled, Error *error);
void reconciled_release(Reconciled *reconciled);

/* Takes a route that the event no longer has off its games. */
bool reconcile_drop_route(Txn *txn, const StoredEvent *stored, const Route *route, Error *error);

#endif

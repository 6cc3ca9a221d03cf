/* Making a store's matches agree with an event. All of it is derived, so whatever an interruption
 * leaves undone, the next call does. */
#ifndef STORE_EVENT_UPKEEP_H
#define STORE_EVENT_UPKEEP_H

#include "store/event/games.h"

/* Start from {0}, and end with upkeep_release. */
typedef struct {
    Progress progress;
    Names busy;    /* the games that this store is to begin, or owes a message for */
    Names changed; /* the user's own that have been made, or ruled on */
} Upkeep;

/* Makes the games that are due, gives them the event's route and the organiser's decisions, and for
 * the organiser opens the next round once the last is over. The event has been opened in `txn`. */
bool upkeep_run(Txn *txn, StoredEvent *stored, Upkeep *upkeep, Error *error);
void upkeep_release(Upkeep *upkeep);

/* Takes a route that the event no longer has off its games. */
bool upkeep_drop_route(Txn *txn, const StoredEvent *stored, const Route *route, Error *error);

#endif

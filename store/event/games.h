#ifndef STORE_EVENT_GAMES_H
#define STORE_EVENT_GAMES_H

#include "core/event/crosstable.h"
#include "store/event/stored_event.h"

/* An event's games in this store, and how it stands by them. */

/* What a match says beside its result. */
typedef struct {
    char name[NAME_SIZE]; /* empty where the store has no such match */
    bool is_lost;         /* it should have one, which is damaged or has been removed */
    unsigned entries;
    Side awaited; /* who holds it up; NOBODY where it does not go on */
    bool has_begun;
    Time since, deadline;
} GameNote;

typedef struct {
    Crosstable table;
    GameNote notes[MAX_GAMES]; /* as the table's games */
    Phase phase;               /* invited, playing or finished */
    unsigned open_rounds;
} Progress;

/* Is given each game whose round is open, by its place in the table. One that is not in the store
 * has no name yet, and only its header. */
typedef bool (*GameVisit)(void *context, unsigned game, StoredMatch *match, Error *error);

/* Loads each game, visits it, and then notes it. With `txn` the visit may save it. Both that and
 * `visit` may be NULL. */
typedef struct {
    Store *store;
    Txn *txn;
    GameVisit visit;
    void *context;
} GameWalk;

bool games_survey(GameWalk walk, const StoredEvent *stored, Progress *progress, Error *error);

/* Making a store's matches agree with an event. All of it is derived, so whatever an interruption
 * leaves undone, the next call does. */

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

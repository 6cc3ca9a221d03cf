/* An event's games in this store: reading how the event stands by them, and making them agree with
 * it. All of that is derived, so whatever an interruption leaves undone, the next call does. */
#ifndef STORE_EVENT_GAMES_H
#define STORE_EVENT_GAMES_H

#include "core/event/crosstable.h"
#include "store/event/stored_event.h"

/* What a game's match says beside its result. */
typedef struct {
    char name[NAME_SIZE]; /* empty where the store has no such match */
    bool is_lost;         /* it should have one, which is damaged or has been removed */
    unsigned entries;
    Side awaited; /* who holds it up; NOBODY where it does not go on */
    Time since, deadline;
    bool is_paused;

    Time stuck_from; /* when it is plain that nobody will move or claim */
    bool has_moved[2];
    bool is_won_on_time;
    Holdup holdup; /* only for the organiser, and only in one game for each late player */
} GameNote;

/* How an event stands. */
typedef struct {
    Crosstable table;
    GameNote notes[MAX_GAMES]; /* in the order of the table's games */
    Phase phase;               /* invited, playing or finished */
    unsigned open_rounds;
} Progress;

/* Where games_survey finds the games, and what else it does with them. */
typedef struct {
    Store *store;
    Txn *txn; /* lets the visit save a game; or NULL */
    /* Is given each game whose round is open, with its place in the table. A game that is not in
     * the store has no name yet, and only its header. It may be NULL. */
    bool (*visit)(void *context, unsigned game, StoredMatch *match, Error *error);
    void *context;
} GameWalk;

/* Loads and visits each game, and fills in `progress`. A damaged game is noted as lost, and does
 * not hold up the others. */
bool games_survey(GameWalk walk, const StoredEvent *stored, Progress *progress, Error *error);

/* Start from {0}, and end with reconciled_release. */
typedef struct {
    Progress progress;
    Names busy;    /* the games that this store is to begin, or has a message pending for */
    Names changed; /* the user's own games that have been made, or ruled on */
    Names held_up; /* the games that wait for the user's decision as the organiser */
    bool has_new_holdup;
} Reconciled;

/* Makes the games that are due, gives them the event's route and the organiser's decisions, and for
 * the organiser opens the next round once the last is over. The event has been opened in `txn`. */
bool reconcile_event(Txn *txn, StoredEvent *stored, Reconciled *reconciled, Error *error);
void reconciled_release(Reconciled *reconciled);

/* Takes a route that the event no longer has off its games. */
bool reconcile_drop_route(Txn *txn, const StoredEvent *stored, const Route *route, Error *error);

#endif

/* Merging a turn or a match file that has arrived into the store, and noting all that it shows. */
#ifndef STORE_MATCH_INTAKE_H
#define STORE_MATCH_INTAKE_H

#include "core/link/tap.h"
#include "store/match/stored_match.h"
#include "store/match/txn.h"
#include "store/settings.h"

/* Exactly one of the last two is set. All of it is borrowed. */
typedef struct {
    const Buffer *bytes; /* the turn's, or the file's text */
    const char *id;
    const Header *header; /* NULL where it brings none */
    const Turn *turn;
    const SignedMatch *copy;
} Arrival;

Arrival arrival_of_turn(const Turn *turn);

/* Parses the text into `copy`, which starts as {0}. */
bool arrival_of_file(Arrival *arrival, const Buffer *text, SignedMatch *copy, Error *error);

/* Set what comes before the gap; the rest tell what happened. */
typedef struct {
    bool polled; /* nobody handed it to us, so a match that has been removed stays away */
    /* For a channel that others use too: our name. A match that is new to us is then taken only
     * if it invites that name or the one that its host knows us by, has our key or follows a match
     * of ours. NULL takes any. */
    const char *only_for;
    bool known_only;     /* no match that is new to us is taken */
    bool observes;       /* a new match is kept as other people's, unless it has our key */
    const Route *folder; /* in which it lay, and in which an invitation is then answered; or NULL */

    bool is_for_others; /* so it was refused, and the error's message names the players */
    bool is_early;      /* so it was refused, and will fit once more has been read */
    bool created;       /* the match is new to this store */
    EntryCounts before;
    Store *store;
} Intake;

/* `match` is the one with the arrival's id, loaded in `txn`; or empty where the store has none.
 * Saves it. Fails with ERR_NO_MATCH for one that is not ours. */
bool intake_take(Intake *intake, Txn *txn, const Arrival *arrival, StoredMatch *match,
                 Error *error);

/* What a tap on a link's page does to a match. The page learns of it from its next state. */

/* Set what comes before the gap. */
typedef struct {
    const Tap *tap; /* known to be genuine */
    LinkKind kind;  /* of its link, which plays a seat */
    Time arrived;   /* when it reached the relay or the mailbox; or 0 */
    const Settings *settings;

    char rematch[NAME_SIZE]; /* the match that it has started, or empty */
} TapPlay;

/* Saves the match. A repeat does nothing, and succeeds. After a refusal, load the match again. */
bool tap_play(Txn *txn, StoredMatch *match, TapPlay *play, Error *error);

#endif

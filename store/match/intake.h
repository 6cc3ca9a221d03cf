/* Taking in what has arrived for a match: a turn or a match file, which intake.c merges, or a tap
 * on a link's page, which taps.c plays. Guests' mail is in guest.h. */
#ifndef STORE_MATCH_INTAKE_H
#define STORE_MATCH_INTAKE_H

#include "core/link/tap.h"
#include "store/match/txn.h"

/* A turn or a match file. Exactly one of `turn` and `copy` is set. All of it is borrowed. */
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

/* How an arrival is to be taken, and what came of it. */
typedef struct {
    bool polled; /* we fetched it unasked, so it does not bring back a match that was removed */
    /* Our name, for a source that others use too; or NULL to take any match. A new match is then
     * taken only if it invites that name or the one that its host knows us by, has our key, or
     * follows a match of ours. */
    const char *only_for;
    bool known_only;     /* no match that is new to us is taken */
    bool observes;       /* a new match is kept as other people's, unless it has our key */
    const Route *source; /* the folder or topic in which it was found; or NULL */
    const Held *held;    /* its message there, if that is its sender's state; or NULL */

    /* Set by intake_take */
    bool is_for_others; /* it was refused as other people's, and the error names the players */
    bool is_early;      /* it was refused, but will fit once more has been read */
    bool created;       /* the match is new to this store */
} Intake;

/* Merges the arrival, notes all that it shows, and saves. `match` is the one with the arrival's id,
 * loaded in `txn`, or is empty where the store has none. Fails with ERR_NO_MATCH for a match that
 * is not ours. */
bool intake_take(Intake *intake, Txn *txn, const Arrival *arrival, StoredMatch *match,
                 Error *error);

/* What a tap on a link's page does to a match. The page learns of it from its next state. */

typedef struct {
    const Tap *tap; /* known to be genuine */
    LinkKind kind;  /* of its link, which plays a seat */
    Time arrived;   /* when it reached the relay or the mailbox; or 0 */
    const Settings *settings;

    char rematch[NAME_SIZE]; /* set to the match that the tap has started, if any */
} TapPlay;

/* Plays the tap and saves the match. A repeat does nothing, and succeeds. After a refusal, load the
 * match again. */
bool tap_play(Txn *txn, StoredMatch *match, TapPlay *play, Error *error);

#endif

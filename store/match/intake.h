/* Taking what has arrived into the store, in one transaction: find the match, merge, save. */
#ifndef STORE_MATCH_INTAKE_H
#define STORE_MATCH_INTAKE_H

#include "store/match/stored_match.h"

/* Set what comes before the gap; the rest tell what happened. */
typedef struct {
    Store *store;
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
} Intake;

/* Both leave the match in `match`. They fail with ERR_NO_MATCH for one that is not ours. */
bool intake_turn(Intake *intake, const Turn *turn, StoredMatch *match, Error *error);
bool intake_match_file(Intake *intake, const Buffer *text, StoredMatch *match, Error *error);

#endif

/* Joining another copy's entries to ours. Their signatures, their history and the rules are all
 * checked. After a failure our copy is as it was.
 *
 * A player's role must survive the merge, or it fails with ERR_SEAT_TAKEN. An observer follows
 * whoever took the seats. `ours` is the key that goes with the role, and may be empty. */
#ifndef CORE_PROTOCOL_MERGE_H
#define CORE_PROTOCOL_MERGE_H

#include "core/protocol/turn.h"

#define BEHIND_MESSAGE                                                                             \
    "your opponent has turns of yours that this copy lacks, as after restoring a backup"
#define CATCH_UP_HINT                                                                              \
    "to catch up, ask them for the output of 'grasshopper code --all', and receive it"
#define SEAT_TAKEN_MESSAGE "somebody else has accepted this match first"

typedef struct {
    EntryCounts before; /* our entries before the merge */
    unsigned confirmed; /* how many of our entries the opponent is now known to have, at least */
    bool takes_reply;   /* the turn is the opponent's, and a reply route in it counts */
    EntryCounts has; /* the sender's entries; set even after a failure, if they signed the turn */

    /* After a failure */
    bool lasting;       /* the two copies conflict, and will until the player acts */
    EntryCounts common; /* with ERR_FORKED: the history that both copies share */
} MergeResult;

/* Merges a parsed turn.  */
bool merge_turn(SignedMatch *copy, Role role, const KeyText *ours, const Turn *turn,
                MergeResult *result, Error *error);

/* Merges a whole copy with the same id, which match_json_parse has checked. */
bool merge_copy(SignedMatch *copy, Role role, const KeyText *ours, const SignedMatch *other,
                MergeResult *result, Error *error);

#endif

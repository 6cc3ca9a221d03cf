/* What a tap on a link's page does to a match. The page learns of it from its next state. */
#ifndef STORE_MATCH_TAP_PLAY_H
#define STORE_MATCH_TAP_PLAY_H

#include "core/link/tap.h"
#include "store/match/txn.h"
#include "store/settings.h"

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

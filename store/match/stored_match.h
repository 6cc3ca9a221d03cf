/* A match as one store has it: a copy of what all share, and what is this store's own. */
#ifndef STORE_MATCH_STORED_MATCH_H
#define STORE_MATCH_STORED_MATCH_H

#include "core/protocol/turn.h"
#include "store/match/ledger.h"
#include "store/match/name.h"

/* Start from {0} and end with stored_release, whatever happened in between. */
typedef struct {
    SignedMatch copy;
    char name[NAME_SIZE];
    bool archived;
    Role role;
    Ledger ledger;

    /* What is on disk, so that only what has changed is parsed again, or written */
    Buffer saved_text;
    EntryCounts saved_counts;
    cJSON *saved_ledger; /* noted by a transaction */
} StoredMatch;

/* Leaves it as {0}, ready for reuse. */
void stored_release(StoredMatch *match);

/* Works out `role` from the store's key. */
bool stored_find_role(StoredMatch *match, Store *store, Error *error);

/* As signed_add. By itself it only previews the entry; txn_add makes one that can be saved. */
bool stored_add(StoredMatch *match, Entry entry, Error *error);

/* Adds a turn code from our seat. Refuses a match that is not played between two stores. */
bool stored_write_turn(const StoredMatch *match, const Store *store, TurnScope scope, Buffer *code,
                       Error *error);

bool stored_is_remote(const StoredMatch *match);

/* Neither over nor continued by a rematch. */
bool stored_is_live(const StoredMatch *match);

/* Live, and no longer an invitation. */
bool stored_is_in_play(const StoredMatch *match);

/* Whether the match waits for a seat that is played from here. */
bool stored_awaits_us(const StoredMatch *match);

/* Whether a seat that is played from here can move now. */
bool stored_awaits_move(const StoredMatch *match);

/* Whether a seat that is played from here has been made such an offer. */
bool stored_has_offer(const StoredMatch *match, OfferKind offer);

/* Whether a seat that is played from here can claim a win on time. */
bool stored_may_claim(const StoredMatch *match, Time now);

#endif

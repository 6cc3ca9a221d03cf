/* A match as one store has it, and the JSON that it is kept in. */
#ifndef STORE_MATCH_STORED_MATCH_H
#define STORE_MATCH_STORED_MATCH_H

#include "core/protocol/signature.h"
#include "store/match/ledger.h"
#include "store/match/name.h"

enum { MAX_MATCH_BYTES = 8 * MEGABYTE };

/* Start from {0} and end with stored_release, whatever happened in between. */
typedef struct {
    /* The same in every copy */
    Id id;
    Match match;
    ChainSignature signatures[2]; /* in a remote match */
    Game game;                    /* the replay of all of it */

    /* This store's own */
    char name[NAME_SIZE];
    bool archived;
    bool mine[2]; /* the seats that are played from here */
    Ledger ledger;
} StoredMatch;

/* Leaves it as {0}, ready for reuse. */
void stored_release(StoredMatch *file);

/* Makes a match without entries from a header, which it checks. */
bool stored_start(StoredMatch *file, const Header *header, Error *error);

/* Reads the shared part, checking all of it: form, signatures and rules. */
bool stored_parse(StoredMatch *file, const char *text, Error *error);
void stored_format(const StoredMatch *file, Buffer *out);

/* Works out `mine` from the store's key. */
bool stored_find_seats(StoredMatch *file, Store *store, Error *error);

/* Adds an entry for its seat if the rules allow it, and signs it. Saves nothing. */
bool stored_act(StoredMatch *file, Store *store, Entry entry, Error *error);

bool stored_is_remote(const StoredMatch *file);

/* Neither over nor continued by a rematch. */
bool stored_is_live(const StoredMatch *file);

/* Live, and no longer an invitation. */
bool stored_is_in_play(const StoredMatch *file);

/* The one seat played from here; NOBODY where that is both or neither. */
Side stored_seat(const StoredMatch *file);

/* Whether the match waits for a seat that is played from here. */
bool stored_awaits_us(const StoredMatch *file);

/* Whether a seat that is played from here can move now. */
bool stored_awaits_move(const StoredMatch *file);

/* Whether a seat that is played from here can claim a win on time. */
bool stored_may_claim(const StoredMatch *file, Time now);

/* The time of the last entry, or of the start. */
Time stored_last_change(const StoredMatch *file);

#endif

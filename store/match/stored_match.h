/* A match as one store has it, and the JSON that it is kept in. */
#ifndef STORE_MATCH_STORED_MATCH_H
#define STORE_MATCH_STORED_MATCH_H

#include "core/protocol/signature.h"
#include "store/match/ledger.h"
#include "store/match/name.h"

enum { MAX_MATCH_BYTES = 8 * MEGABYTE };

/* Start from {0} and end with matchfile_release, whatever happened in between. */
typedef struct {
    /* The same in every copy */
    Id id;
    Match match;
    Seal seals[2]; /* in a remote match */
    Game game;     /* the replay of all of it */

    /* This store's own */
    char name[NAME_SIZE];
    bool archived;
    bool mine[2]; /* the seats that are played from here */
    Ledger ledger;
} MatchFile;

/* Leaves it as {0}, ready for reuse. */
void matchfile_release(MatchFile *file);

/* Makes a match without entries from a header, which it checks. */
bool matchfile_start(MatchFile *file, const Header *header, Error *error);

/* Reads the shared part, checking all of it: form, signatures and rules. */
bool matchfile_parse(MatchFile *file, const char *text, Error *error);
void matchfile_format(const MatchFile *file, Buffer *out);

/* Works out `mine` from the store's key. */
bool matchfile_find_seats(MatchFile *file, Store *store, Error *error);

/* Adds an entry for its seat if the rules allow it, and signs it. Saves nothing. */
bool matchfile_act(MatchFile *file, Store *store, Entry entry, Error *error);

bool matchfile_is_remote(const MatchFile *file);

/* Neither over nor continued by a rematch. */
bool matchfile_is_live(const MatchFile *file);

/* Live, and no longer an invitation. */
bool matchfile_is_in_play(const MatchFile *file);

/* The one seat played from here; NOBODY where that is both or neither. */
Side matchfile_seat(const MatchFile *file);

/* Whether the match waits for a seat that is played from here. */
bool matchfile_awaits_us(const MatchFile *file);

/* Whether a seat that is played from here can move now. */
bool matchfile_awaits_move(const MatchFile *file);

/* Whether a seat that is played from here can claim a win on time. */
bool matchfile_may_claim(const MatchFile *file, Time now);

/* The time of the last entry, or of the start. */
Time matchfile_last_change(const MatchFile *file);

#endif

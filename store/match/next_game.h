/* The match that follows another, on its terms and by its routes: the next game of a series, which
 * starts by itself, or a rematch, which a player offers. */
#ifndef STORE_MATCH_NEXT_GAME_H
#define STORE_MATCH_NEXT_GAME_H

#include "store/match/txn.h"

/* Finds a live match, other than `except`, that follows the match with that id. Where there is none
 * it leaves `name` empty. */
bool next_game_find_live(Store *store, const char *id, const char *except,
                         char name[static NAME_SIZE], Error *error);

/* Starts the series' next game, where stored_owes_next_game says so. It saves `next`, which starts
 * as {0}, and leaves saving `earlier` to the caller. If that fails, a second try finds the same
 * game. */
bool next_game_start(Txn *txn, StoredMatch *earlier, StoredMatch *next, Error *error);

/* Sets up a new match that has arrived as the game after `earlier`. Fails with ERR_FORGED if it is
 * not that game, and with ERR_MISSING_TURN while `earlier` is not over here. Saves nothing. */
bool next_game_adopt(Store *store, StoredMatch *earlier, StoredMatch *next, Error *error);

typedef struct {
    Side seat;        /* the user's in the earlier match */
    bool continues;   /* from where that was cut short, rather than afresh with colours swapped */
    const char *name; /* or NULL for the usual one */
    const Settings *settings;
} Rematch;

/* Refuses a match that can have no rematch. */
bool rematch_check(const StoredMatch *earlier, Error *error);

/* For a match that has passed that check. Saves `next`, which starts as {0}, and leaves saving
 * `earlier` to the caller. */
bool rematch_start(Txn *txn, StoredMatch *earlier, Rematch rematch, StoredMatch *next,
                   Error *error);

#endif

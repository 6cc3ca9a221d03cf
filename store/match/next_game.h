/* The next game of a series, and what any match takes over from the one that it follows. */
#ifndef STORE_MATCH_NEXT_GAME_H
#define STORE_MATCH_NEXT_GAME_H

#include "store/match/txn.h"

/* Gives a new match the earlier one's reply routes and guest, and sets the routes that go with it.
 */
bool next_game_inherit(const Store *store, const StoredMatch *earlier, StoredMatch *next,
                       Routes *routes, Error *error);

/* Finds a live match other than `except` that follows the one with that id, or leaves `name` empty.
 */
bool next_game_find_live(Store *store, const char *id, const char *except,
                         char name[static NAME_SIZE], Error *error);

/* For a match that owes one (stored_owes_next_game). Saves `next`, which starts as {0}, and leaves
 * saving `earlier` to the caller. Should that fail, a second try finds the same game. */
bool next_game_start(Txn *txn, StoredMatch *earlier, StoredMatch *next, Error *error);

/* For a new match that has come from elsewhere as the sequel of `earlier`. Fails with ERR_FORGED if
 * it is not, and with ERR_MISSING_TURN while that cannot be told. Saves nothing. */
bool next_game_adopt(Store *store, StoredMatch *earlier, StoredMatch *next, Error *error);

#endif

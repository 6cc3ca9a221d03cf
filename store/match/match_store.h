/* Loading a store's matches. It takes no lock, since files are only ever replaced whole. txn.h does
 * all the writing. Each function replaces what `match` held, and its errors name the file. */
#ifndef STORE_MATCH_MATCH_STORE_H
#define STORE_MATCH_MATCH_STORE_H

#include "store/match/index.h"

bool store_load_match(Store *store, const char *name, StoredMatch *match, Error *error);

/* Fails with ERR_NO_MATCH where no match has the id, or an id that begins so. */
bool store_load_by_id(Store *store, const char *id, StoredMatch *match, Error *error);

/* Loads the match as it is now, even if it has been renamed. After a failure it is as it was. */
bool store_reload(Store *store, StoredMatch *match, Error *error);

/* Loads the last match that was removed under `name`, as the live match `new_name`. */
bool store_load_removed(Store *store, const char *name, const char *new_name, StoredMatch *match,
                        Error *error);

/* Refuses the match in that file if the store also has it under a name other than `name`. Two
 * copies would share one ledger and one key. */
bool store_check_only_copy(Store *store, const char *path, const char *name, Error *error);

/* The same for a loaded match, and fast enough for every move. Of the archive, it looks only at the
 * names that a sync tool could have made this one from, as "m-LAPTOP" from "m". */
bool store_check_no_twin(Store *store, const StoredMatch *match, Error *error);

/* Fails with ERR_NO_KEY where a match was played with a key that the store does not have. */
bool store_check_no_key_is_missing(Store *store, Error *error);

/* Loading a match ends with this, and a new one needs it too: it sets what bears on the match from
 * outside its own files, such as its links. */
void store_load_surroundings(const Store *store, StoredMatch *match);

#endif

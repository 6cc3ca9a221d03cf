/* The store's matches, one file each, in three folders: `matches`, `archive` for those that are
 * settled, so that daily commands never read them, and `removed`.
 *
 * Reading takes no lock, since files are only ever replaced whole. txn.h does all the writing. */
#ifndef STORE_MATCH_MATCH_STORE_H
#define STORE_MATCH_MATCH_STORE_H

#include "store/match/stored_match.h"

typedef enum { LIVE_MATCHES = 1, ARCHIVED_MATCHES = 2, ALL_MATCHES = 3 } MatchFolders;

/* Adds the names of the matches there, sorted. */
bool store_list_matches(const Store *store, MatchFolders folders, Names *names, Error *error);
bool store_has_match(const Store *store, const char *name);
const char *store_match_path(const Store *store, const char *name, bool archived);

/* Replaces what `match` held. Errors name the file and the cause. */
bool store_load_match(Store *store, const char *name, StoredMatch *match, Error *error);

/* Loads the match as it is now, even if it has been renamed. If it is gone, it stays as it was. */
bool store_reload(Store *store, StoredMatch *match, Error *error);

/* Fails with ERR_NO_MATCH where no match has the id, or an id that begins so. */
bool store_load_by_id(Store *store, const char *id, StoredMatch *match, Error *error);

/* For asking about many ids: the second tells which match had one when the first was called, or
 * later, and leaves `name` alone where none had. */
bool store_map_ids(Store *store, Error *error);
void store_find_mapped(const Store *store, const char *id, char name[static NAME_SIZE]);

/* Refuses a file if the store has its match under a name other than `name`. Two copies would share
 * one ledger and one key. */
bool store_check_only_copy(Store *store, const char *path, const char *name, Error *error);

/* The same for a loaded match, and fast enough for every move. Of the archive, it looks only at the
 * names that a sync tool could have made this one from, as "m-LAPTOP" from "m". */
bool store_check_no_twin(Store *store, const StoredMatch *match, Error *error);

/* Fails with ERR_NO_KEY where a match was played with a key that the store does not have. */
bool store_check_no_key_is_missing(Store *store, Error *error);

/* Whether a match with the id has been removed and not restored. */
bool store_was_removed(const Store *store, const char *id);

/* Gives a new match the name `wanted`, or else that name with a number after it. */
void store_choose_name(const Store *store, const char *wanted, char name[static NAME_SIZE]);

/* Those removed under one name are numbered from 1, the newest last. */
const char *store_removed_folder(const Store *store);
unsigned store_count_removed(const Store *store, const char *name);
const char *store_removed_path(const Store *store, const char *name, unsigned number);

/* Loads the last that was removed under `name`, as the live match `new_name`. */
bool store_load_removed(Store *store, const char *name, const char *new_name, StoredMatch *match,
                        Error *error);

/* Adds the names that txn_restore would take. */
bool store_list_removed(const Store *store, Names *names, Error *error);

#endif

/* Where one user's files are, their key, and the locks that keep commands out of each other's way.
 * The locks are POSIX record locks, so they end with their process. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "core/protocol/crypto.h"
#include "store/file.h"
#include "store/now.h"

typedef struct {
    const char *data;
    const char *config;
    int lock_fd;      /* -1 until first needed */
    bool locked;      /* a transaction is open, so nothing may wait */
    Key key;          /* empty until loaded */
    bool key_is_lost; /* the user says so, and a new one may be made in its place */
    Names ids[2];     /* for store/match/match_id.c alone */
} Store;

#define OWN_STORE_HINT                                                                             \
    "each player keeps their own store; with a folder that both can write to, one runs "           \
    "'grasshopper invite NAME --folder DIR' and the other 'grasshopper accept --folder DIR'"

/* Whether the folder is somebody's store. */
bool store_is_at(const char *path);

/* Finds the folders from the environment, and creates nothing. Refuses another account's store,
 * whose owner could not read what we wrote. Call store_close even on failure. */
bool store_open(Store *store, Error *error);
void store_close(Store *store);

/* For store/match/txn.c alone. */
bool store_lock(Store *store, Error *error);
void store_unlock(Store *store);

/* Takes a lock of its own for a long job, such as serving one route, waiting at most `seconds`.
 * Take it outside any transaction. Fails with ERR_LIMIT where another process keeps it. */
bool store_lock_job(Store *store, const char *job, int seconds, Error *error);
void store_unlock_job(Store *store, const char *job);

/* Sets `key` if the store has a signing key. */
bool store_load_key(Store *store, Error *error);

/* Reads, and cuts up, the decoded text of a key's file. */
bool store_parse_key(Buffer *text, Key *key);

/* For store/match/txn.c alone, where the store has no key. */
bool store_make_key(Store *store, Error *error);

/* Says that the key of the named match is missing, or has been replaced. Returns false. */
bool store_fail_no_key(const Store *store, const char *match, Error *error);

#endif

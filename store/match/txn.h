/* The transaction: the only code that takes the store's lock, or saves a match.
 *
 * Between its beginning and its end, nothing may wait for a person, the engine or the network.
 * Decide such things on a match that was loaded without the lock, then open that match here and
 * check that the decision still holds. Only what was loaded or created here may be saved. */
#ifndef STORE_MATCH_TXN_H
#define STORE_MATCH_TXN_H

#include "store/match/match_store.h"

typedef struct {
    Store *store;
    Time now; /* read once the lock was taken */
    bool is_open;
} Txn;

/* Takes the lock. Call txn_end or txn_close afterwards, even after a failure. Or declare `AUTO(Txn)
 * txn = {0}`, if the function does not go on to print or wait. */
bool txn_begin(Txn *txn, Store *store, Error *error);
void txn_end(Txn *txn);
#define RELEASE_Txn txn_end

/* The usual pair for changing one match. The first begins, and loads the match afresh. The second
 * saves it if `ok`, and ends. */
bool txn_open(Txn *txn, Store *store, StoredMatch *match, Error *error);
bool txn_close(Txn *txn, StoredMatch *match, bool ok, Error *error);

/* As store_load_by_id and store_load_match. */
bool txn_load(Txn *txn, const char *id, StoredMatch *match, Error *error);
bool txn_load_named(Txn *txn, const char *name, StoredMatch *match, Error *error);

/* Loads the signing key, or makes the store's first. Fails with ERR_NO_KEY where the store has had
 * a key, and it is missing. */
bool txn_need_key(Txn *txn, Error *error);

/* Adds an entry for its seat if the rules allow it, and signs it. Saves nothing. A link in its
 * remark is made useless; see secret_blot_out. Between two stores the remark is encrypted, and a
 * blocked guest's is dropped. */
bool txn_add(Txn *txn, StoredMatch *match, Entry entry, Error *error);

/* Adds a remark of the program's own for the user's seat, which observers can read too. */
bool txn_add_notice(Txn *txn, StoredMatch *match, const char *text, Error *error);

/* As txn_add, for an entry without a remark that the store signs unasked, in answer to what
 * happened at `entry.time`. Another device must make the very same entry, or the match would fork.
 * So between two stores it bears that time, and has seen only `entry.seen` of the opponent's
 * entries. */
bool txn_add_unasked(Txn *txn, StoredMatch *match, Entry entry, Error *error);

/* Writes what has changed, and moves the match to the folder that it now belongs in. The clock
 * notes and the ledger go first. If the match then fails to be saved, its turn is simply received
 * again. In the other order the turn would count as known, and its receipt and reply route would be
 * lost. */
bool txn_save(Txn *txn, StoredMatch *match, Error *error);

/* Saves only the ledger and the clock notes, as after a turn that was refused. */
bool txn_save_ledger(Txn *txn, StoredMatch *match, Error *error);

/* Saves a new match with its ledger, and refuses a name that is taken. */
bool txn_create(Txn *txn, StoredMatch *match, Error *error);

/* As txn_create, for a match that the user starts. The caller has set its ledger and its header,
 * apart from the host's key. Without a `name` it is named after its players. */
bool txn_start(Txn *txn, StoredMatch *match, const char *name, Error *error);

/* As txn_create, for the text of a match file that has been checked, which is saved as it is. */
bool txn_put(Txn *txn, const char *name, bool archived, const Buffer *text, Error *error);

/* These work on damaged matches too. */
bool txn_rename(Txn *txn, const char *name, const char *new_name, Error *error);
bool txn_remove(Txn *txn, const char *name, Error *error);

/* Brings back the last match removed under `name`, even a damaged one. A live one is first given to
 * `prepare`, and its ledger is saved. That comes before the move, so that after a crash the match
 * is either prepared or still removed. */
typedef bool Preparation(void *context, StoredMatch *match, Error *error);
bool txn_restore(Txn *txn, const char *name, const char *new_name, Preparation *prepare,
                 void *context, Error *error);

#endif

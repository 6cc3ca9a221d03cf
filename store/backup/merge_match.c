/* The part of merging a backup that deals with one match, its ledger and its witness. */
#include "store/backup/merge.h"

#include "core/protocol/merge.h"

/* How the backup's copy of a match compares with the store's. */
typedef struct {
    bool is_ahead;  /* it has entries that the store lacked */
    bool is_behind; /* and the reverse */
} Difference;

static void include_routes(Ledger *ledger, const Ledger *other) {
    for (const RouteState *state = other->routes; state < other->routes + other->route_count;
         state++)
        if (!ledger_find(ledger, &state->route) && ledger->route_count < MAX_ROUTES)
            ledger->routes[ledger->route_count++] = *state;
}

/* The ledger that goes with the later copy counts. An older one brings back no route or plan that
 * has been given up since. */
static void merge_ledgers(Ledger *ours, const Ledger *theirs, Difference difference) {
    Ledger before = *ours;
    if (difference.is_ahead && !difference.is_behind) {
        *ours = *theirs;
        include_routes(ours, &before);
    } else if (!difference.is_behind || ours->route_count == 0) {
        include_routes(ours, theirs);
    }
    ours->plans = before.plans.count > 0 || difference.is_behind ? before.plans : theirs->plans;
    if (!ours->guest.secret.text[0])
        ours->guest = before.guest.secret.text[0] ? before.guest : theirs->guest;
    if (!ours->shared.text[0] && !difference.is_behind)
        ours->shared = before.shared.text[0] ? before.shared : theirs->shared;
    ours->acknowledged =
        before.acknowledged > theirs->acknowledged ? before.acknowledged : theirs->acknowledged;
    ours->is_host = before.is_host || theirs->is_host;
}

static bool merge_own_part(const Loading *loading, StoredMatch *match, Difference difference) {
    const BackupFile *ledger_file = backup_find(loading->backup, FILE_LEDGER, match->copy.id.text);
    const BackupFile *witness_file =
        backup_find(loading->backup, FILE_WITNESS, match->copy.id.text);
    Ledger ledger;
    Witness witness = {0};
    if (ledger_file && !backup_read_ledger(ledger_file, &ledger, loading->error))
        return false;
    if (ledger_file)
        merge_ledgers(&match->ledger, &ledger, difference);
    bool ok = !witness_file || backup_read_witness(witness_file, &witness, loading->error);
    if (ok)
        witness_merge(&match->witness, &witness);
    witness_release(&witness);
    return ok;
}

static bool keep_ours(const Loading *loading, const char *name) {
    Formatted sentence = formatted("%s stays as it is here: %s", name, loading->error->message);
    bool is_passing = loading->error->code == ERR_IO || loading->error->code == ERR_NO_MEMORY;
    return !is_passing && names_include(&loading->outcome->notes, sentence.text, loading->error);
}

static bool join(const Loading *loading, StoredMatch *match, const SignedMatch *theirs,
                 bool is_new) {
    BackupOutcome *outcome = loading->outcome;
    MergeResult result;
    if (!merge_copy(&match->copy, match->signs, &loading->store->key.public, theirs, &result,
                    loading->error))
        return keep_ours(loading, match->name);
    EntryCounts joined = match_counts(&match->copy.log);
    Difference difference = {!counts_equal(joined, result.before),
                             !counts_equal(joined, match_counts(&theirs->log))};
    if (!merge_own_part(loading, match, difference) ||
        !txn_save(loading->txn, match, loading->error))
        return false;
    ++*(is_new ? &outcome->added : difference.is_ahead ? &outcome->updated : &outcome->known);
    return true;
}

/* A damaged file gives way, as to `remove`. */
static bool clear_away_if_damaged(const Loading *loading, const char *name) {
    BackupFile ours = {FILE_MATCH};
    Path path = store_match_path(loading->store, name, false);
    Error problem;
    if (file_is_absent(path.text))
        path = store_match_path(loading->store, name, true);
    bool is_damaged = file_read(path.text, MAX_MATCH_BYTES, &ours.bytes, &problem) &&
                      !backup_check_file(&ours, &problem) && problem.code == ERR_DAMAGED;
    buffer_release(&ours.bytes);
    Formatted sentence =
        formatted("the damaged file of %s has been put away, as by 'remove'", name);
    return !is_damaged || (txn_remove(loading->txn, name, loading->error) &&
                           names_include(&loading->outcome->notes, sentence.text, loading->error));
}

static bool add(const Loading *loading, const BackupFile *file, char name[static NAME_SIZE]) {
    if (!clear_away_if_damaged(loading, file->stem))
        return false;
    store_choose_name(loading->store, file->stem, name);
    return txn_put(loading->txn, name, file->kind == FILE_ARCHIVED, &file->bytes, loading->error);
}

bool backup_merge_match(const Loading *loading, const BackupFile *file) {
    SignedMatch theirs = {0};
    StoredMatch match = {0};
    char name[NAME_SIZE] = "";
    bool ok = backup_read_match(file, &theirs, loading->error);
    if (ok)
        store_find_mapped(loading->store, theirs.id.text, name);
    ok = ok && (!name[0] || clear_away_if_damaged(loading, name));
    bool is_new = !name[0] || !store_has_match(loading->store, name);
    ok = ok && (!is_new || add(loading, file, name));
    if (ok)
        ok = txn_load_named(loading->txn, name, &match, loading->error)
                 ? join(loading, &match, &theirs, is_new)
                 : keep_ours(loading, name);
    stored_release(&match);
    signed_release(&theirs);
    return ok;
}

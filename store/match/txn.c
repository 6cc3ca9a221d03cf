#include "store/match/txn.h"

#include "core/base/scan.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"
#include "store/match/clock_notes_file.h"
#include "store/match/unread.h"
#include "store/private_file.h"

bool txn_begin(Txn *txn, Store *store, Error *error) {
    bool locked = store_lock(store, error);
    *txn = (Txn){store, time_now(), .is_open = locked};
    return locked;
}

void txn_end(Txn *txn) {
    if (txn->is_open)
        store_unlock(txn->store);
    txn->is_open = false;
}

static void note_ledger(StoredMatch *match) {
    cJSON_Delete(match->saved_ledger);
    match->saved_ledger = ledger_to_json(&match->ledger);
}

bool txn_open(Txn *txn, Store *store, StoredMatch *match, Error *error) {
    if (!txn_begin(txn, store, error) || !store_reload(store, match, error))
        return false;
    note_ledger(match);
    return true;
}

bool txn_close(Txn *txn, StoredMatch *match, bool ok, Error *error) {
    bool saved = ok && txn_save(txn, match, error);
    txn_end(txn);
    return saved;
}

bool txn_load(Txn *txn, const char *id, StoredMatch *match, Error *error) {
    if (!store_load_by_id(txn->store, id, match, error))
        return false;
    note_ledger(match);
    return true;
}

bool txn_load_named(Txn *txn, const char *name, StoredMatch *match, Error *error) {
    if (!store_load_match(txn->store, name, match, error))
        return false;
    note_ledger(match);
    return true;
}

bool txn_need_key(Txn *txn, Error *error) {
    Store *store = txn->store;
    if (!store_load_key(store, error))
        return false;
    return store->key.public.text[0] ||
           ((store->key_is_lost || store_check_no_key_is_missing(store, error)) &&
            store_make_key(store, error));
}

/* A remark goes to watchers and webhooks, and people quote the links that they were sent. */
static bool add_without_secrets(StoredMatch *match, Entry entry, Error *error) {
    char remark[MAX_REMARK_BYTES + 1];
    if (entry.text && strlen(entry.text) < sizeof remark) {
        copy_text(remark, sizeof remark, entry.text);
        secret_blot_out(remark);
        entry.text = remark;
    }
    return stored_add(match, entry, error);
}

bool txn_add(Txn *txn, StoredMatch *match, Entry entry, Error *error) {
    bool is_first = counts_equal(match->saved_counts, stored_counts(match));
    if ((is_first && !store_check_no_twin(txn->store, match, error)) ||
        !add_without_secrets(match, entry, error))
        return false;
    if (!stored_is_remote(match))
        return true;
    if (!txn_need_key(txn, error))
        return false;
    return signed_sign(&match->copy, entry.seat, &txn->store->key, error);
}

/* Saving. A match leaves the archive before it is changed and enters it afterwards, so that no
 * crash hides something owed there. */

static bool move_to(const Store *store, StoredMatch *match, bool archived, Error *error) {
    const char *from = store_match_path(store, match->name, match->archived);
    const char *to = store_match_path(store, match->name, archived);
    if (match->archived == archived || !file_is_absent(to))
        return true; /* a copy put there by hand is not ours to overwrite */
    if (!file_move(from, to, error))
        return false;
    match->archived = archived;
    return true;
}

bool txn_save_ledger(Txn *txn, StoredMatch *match, Error *error) {
    if (!delivery_is_settled(match, txn->now) && !move_to(txn->store, match, false, error))
        return false;
    if (!clock_notes_save(txn->store, &match->copy.id, &match->clock_notes, error))
        return false;
    cJSON *ledger = ledger_to_json(&match->ledger);
    if (cJSON_Compare(ledger, match->saved_ledger, true)) {
        cJSON_Delete(ledger);
        return true;
    }
    const char *path = ledger_path(txn->store, &match->copy.id);
    if (!private_file_save(path, LEDGER_FORMAT, ledger, error))
        return false;
    note_ledger(match);
    return true;
}

static bool save_log(const Store *store, StoredMatch *match, Error *error) {
    buffer_release(&match->saved_text);
    match_json_format(&match->copy, &match->saved_text);
    if (!file_save(store_match_path(store, match->name, match->archived), &match->saved_text,
                   error))
        return false;
    match->saved_counts = stored_counts(match);
    return true;
}

/* A match that continues another replaces it once both players have agreed, and for as long as that
 * stands: a withdrawal can cross the acceptance. */
static bool replace_earlier(Txn *txn, const StoredMatch *match, Error *error) {
    const Header *header = stored_match_header(match);
    Phase phase = match->game.phase;
    bool is_ours = stored_plays(match, header->host);
    AUTO(StoredMatch) earlier = {0};
    Game saved;
    if (!header->continues || !header->follows[0])
        return true;
    match_replay(&match->copy.log, match->saved_counts, &saved);
    if (match->saved_text.length > 0 && saved.phase == phase)
        return true;
    bool found = txn_load(txn, header->follows, &earlier, error);
    bool ok = found || error->code == ERR_NO_MATCH || error->code == ERR_DAMAGED;
    if (found && (is_ours || stored_is_against(&earlier, header->host_key))) {
        earlier.ledger.next.superseded |= phase == PHASE_PLAYING || phase == PHASE_FINISHED;
        earlier.ledger.next.superseded &=
            !(phase == PHASE_DECLINED && saved.phase != PHASE_INVITED);
        if (is_ours)
            earlier.ledger.next.awaits_rematch = phase == PHASE_INVITED;
        ok = txn_save_ledger(txn, &earlier, error);
    }
    return ok;
}

bool txn_save(Txn *txn, StoredMatch *match, Error *error) {
    bool is_new = match->saved_text.length == 0;
    stored_update(match, txn->now);
    unread_note_new(match);
    if (!replace_earlier(txn, match, error) || !txn_save_ledger(txn, match, error))
        return false;
    if ((is_new || !counts_equal(match->saved_counts, stored_counts(match))) &&
        !save_log(txn->store, match, error))
        return false;
    if (delivery_is_settled(match, txn->now))
        (void)move_to(txn->store, match, true, IGNORED); /* failing costs only speed */
    return true;
}

static bool check_free(const Store *store, const char *name, Error *error) {
    if (!name_check(name, error))
        return false;
    if (!store_has_match(store, name))
        return true;
    error_set(error, ERR_NAME_TAKEN, "there is already a match '%s'", name);
    return FAIL_HINT(error, "choose another name, or rename that match");
}

bool txn_create(Txn *txn, StoredMatch *match, Error *error) {
    if (stored_is_local(match) && match->ledger.routes.count == 0 && !match->ledger.is_observed &&
        !match->ledger.event.ruling)
        note_ledger(match); /* it needs no ledger yet */
    if (!check_free(txn->store, match->name, error))
        return false;
    linked_load(txn->store, match);
    return txn_save(txn, match, error);
}

bool txn_start(Txn *txn, StoredMatch *match, const char *name, Error *error) {
    Header *header = &match->copy.log.header;
    char usual[NAME_SIZE];
    if (header->kind == MATCH_REMOTE) {
        if (!txn_need_key(txn, error))
            return false;
        copy_text(header->host_key, sizeof header->host_key, txn->store->key.public.text);
        match->ledger.keys.is_host = true;
    }
    if (!signed_start(&match->copy, match->copy.log, error) || (name && !name_check(name, error)))
        return false;
    name_from_header(usual, header);
    if (name)
        copy_text(match->name, sizeof match->name, name);
    else
        store_choose_name(txn->store, usual, match->name);
    return stored_find_role(match, txn->store, error) && txn_create(txn, match, error);
}

bool txn_put(Txn *txn, const char *name, bool archived, const Buffer *text, Error *error) {
    return check_free(txn->store, name, error) &&
           file_save(store_match_path(txn->store, name, archived), text, error);
}

/* Moving files */

static bool is_archived(const Store *store, const char *name) {
    return file_is_absent(store_match_path(store, name, false));
}

bool txn_rename(Txn *txn, const char *name, const char *new_name, Error *error) {
    bool archived = is_archived(txn->store, name);
    return check_free(txn->store, new_name, error) &&
           file_move(store_match_path(txn->store, name, archived),
                     store_match_path(txn->store, new_name, archived), error);
}

bool txn_remove(Txn *txn, const char *name, Error *error) {
    const Store *store = txn->store;
    return file_move(store_match_path(store, name, is_archived(store, name)),
                     store_removed_path(store, name, store_count_removed(store, name) + 1), error);
}

static bool check_restorable(Store *store, const char *name, const char *new_name,
                             const char **removed, Error *error) {
    unsigned count = name_is_valid(name) ? store_count_removed(store, name) : 0;
    if (count == 0) {
        error_set(error, ERR_NO_MATCH, "no match '%.80s' has been removed", name);
        return FAIL_HINT(error, "'grasshopper restore' lists the removed matches");
    }
    *removed = store_removed_path(store, name, count);
    if (!store_check_only_copy(store, *removed, "", error))
        return false;
    return check_free(store, new_name, error) ||
           (error->code == ERR_NAME_TAKEN &&
            FAIL_HINT(error, "restore it under another name with --name"));
}

bool txn_restore(Txn *txn, const char *name, const char *new_name, Preparation *prepare,
                 void *context, Error *error) {
    Store *store = txn->store;
    AUTO(StoredMatch) match = {0};
    const char *removed;
    if (!check_restorable(store, name, new_name, &removed, error))
        return false;
    bool is_sound = store_load_removed(store, name, new_name, &match, error);
    bool ok = true;
    if (is_sound && stored_is_live(&match)) {
        note_ledger(&match);
        ok = prepare(context, &match, error) && txn_save_ledger(txn, &match, error);
    }
    ok = ok && file_move(removed, store_match_path(store, new_name, false), error);
    if (ok && is_sound && delivery_is_settled(&match, txn->now))
        (void)move_to(store, &match, true, IGNORED); /* failing costs only speed */
    return ok;
}

#include "store/match/txn.h"

#include "core/protocol/privacy.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"
#include "store/match/match_files.h"
#include "store/match/unread.h"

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

/* Remembers the ledger as it was loaded or saved, so that it is written only if it changes. */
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
    if (store->key.public.text[0])
        return true;
    if (!store->key_is_lost && !store_check_no_key_is_missing(store, error))
        return false;
    return store_make_key(store, error);
}

static bool add_and_sign(Txn *txn, StoredMatch *match, Entry entry, bool has_private_remark,
                         Error *error) {
    bool is_first = counts_equal(match->saved_counts, stored_counts(match));
    if ((is_first && !store_check_no_twin(txn->store, match, error)) ||
        !stored_add(match, entry, error))
        return false;
    if (!stored_is_remote(match))
        return true;
    if (!txn_need_key(txn, error) ||
        (has_private_remark &&
         !remark_encrypt_last(&match->copy, entry.seat, &txn->store->key, error)))
        return false;
    signed_sign_chain(&match->copy, entry.seat, &txn->store->key);
    return true;
}

bool txn_add(Txn *txn, StoredMatch *match, Entry entry, Error *error) {
    /* People quote the links that they were sent, and remarks go to webhooks and into exports. */
    AUTO_FREE char *remark = entry.text ? xstrdup(entry.text) : NULL;
    if (remark && strlen(remark) <= MAX_REMARK_BYTES)
        secret_blot_out(remark);
    entry.text = seat_is_blocked(match, entry.seat) ? NULL : remark;
    if (remark && !entry.text && entry.kind == ENTRY_REMARK)
        return true;
    return add_and_sign(txn, match, entry, entry.text, error);
}

bool txn_add_notice(Txn *txn, StoredMatch *match, const char *text, Error *error) {
    Entry remark = {stored_seat(match), .time = txn->now, .kind = ENTRY_REMARK, .text = text};
    return add_and_sign(txn, match, remark, false, error);
}

bool txn_add_unasked(Txn *txn, StoredMatch *match, Entry entry, Error *error) {
    unsigned length = stored_chain_length(match, entry.seat);
    if (seat_of_peer(match) == NOBODY || match->dispute.kind) {
        entry.time = txn->now;
        return txn_add(txn, match, entry, error);
    }

    if (length > 0) {
        const Entry *last = stored_entry(match, entry.seat, length);
        entry.time = time_max(entry.time, last->time);
        entry.seen = last->seen > entry.seen ? last->seen : entry.seen;
    }
    entry.time = time_max(entry.time, stored_header(match)->created);
    if (entry.time > txn->now + CLOCK_TOLERANCE)
        entry.time = txn->now; /* a false date must not give its author more time */
    if (!store_check_no_twin(txn->store, match, error) || !stored_allows(match, &entry, error) ||
        !txn_need_key(txn, error) || !signed_add_crossing(&match->copy, entry, entry.seen, error))
        return false;
    signed_sign_chain(&match->copy, entry.seat, &txn->store->key);
    stored_update(match, txn->now);
    return true;
}

/* Saving. A match leaves the archive before it is changed and enters it afterwards, so that no
 * crash leaves a match there with something pending. */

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
    ClockNotes *notes = &match->clock_notes;
    if (notes->changed) {
        match->ledger.has_clock_notes |= !match->ledger.is_incomplete;
        if (!record_save(txn->store, &clock_notes_record, stored_id(match), notes, error))
            return false;
        notes->changed = false;
    }
    AUTO_JSON cJSON *ledger = ledger_to_json(&match->ledger);
    /* A loss that loading has found must be saved, or new clock notes would hide it. */
    if (!match->ledger.is_incomplete && cJSON_Compare(ledger, match->saved_ledger, true))
        return true;
    if (!record_save(txn->store, &ledger_record, stored_id(match), &match->ledger, error))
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

/* A rematch that continues an earlier match supersedes it once both players have agreed. This
 * updates the earlier one whenever the rematch enters a new phase. */
static bool update_earlier(Txn *txn, const StoredMatch *match, Error *error) {
    const Header *header = stored_header(match);
    Phase phase = match->game.phase;
    bool is_ours = stored_plays(match, header->host);
    AUTO(StoredMatch) earlier = {0};
    Successor *next = &earlier.ledger.next;
    Game saved;
    if (!header->continues || !header->follows[0])
        return true;
    match_replay(&match->copy.log, match->saved_counts, &saved);
    if (match->saved_text.length > 0 && saved.phase == phase)
        return true;
    if (!txn_load(txn, header->follows, &earlier, error))
        return error->code == ERR_NO_MATCH || error->code == ERR_DAMAGED;
    if (!is_ours && !stored_is_against(&earlier, header->host_key))
        return true; /* a stranger cannot end our match by claiming to continue it */
    if (phase == PHASE_PLAYING || phase == PHASE_FINISHED)
        next->superseded = true;
    if (phase == PHASE_DECLINED && saved.phase != PHASE_INVITED)
        next->superseded = false; /* the offer's withdrawal has crossed its acceptance */
    if (is_ours)
        next->awaits_rematch = phase == PHASE_INVITED;
    return txn_save_ledger(txn, &earlier, error);
}

/* A failure is ignored, since it only makes later commands slower. */
static void archive_if_settled(const Txn *txn, StoredMatch *match) {
    if (delivery_is_settled(match, txn->now))
        (void)move_to(txn->store, match, true, IGNORED);
}

bool txn_save(Txn *txn, StoredMatch *match, Error *error) {
    bool log_has_changed =
        match->saved_text.length == 0 || !counts_equal(match->saved_counts, stored_counts(match));
    stored_update(match, txn->now);
    unread_note_new(match);
    if (!update_earlier(txn, match, error) || !txn_save_ledger(txn, match, error))
        return false;
    if (log_has_changed && !save_log(txn->store, match, error))
        return false;
    archive_if_settled(txn, match);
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
        note_ledger(match); /* so that no file is written for its empty ledger */
    if (!check_free(txn->store, match->name, error))
        return false;
    store_load_surroundings(txn->store, match);
    return txn_save(txn, match, error);
}

bool txn_start(Txn *txn, StoredMatch *match, const char *name, Error *error) {
    Header *header = &match->copy.log.header;

    if (header->kind == MATCH_REMOTE) {
        if (!txn_need_key(txn, error))
            return false;
        COPY_TEXT(header->host_key, txn->store->key.public.text);
        match->ledger.keys.is_host = true;
    }
    if (!signed_start(&match->copy, match->copy.log, error) || (name && !name_check(name, error)))
        return false;
    if (name)
        copy_text(match->name, NAME_SIZE, name);
    else
        store_choose_name(txn->store, name_from_header(header), match->name);
    return stored_find_role(match, txn->store, error) && txn_create(txn, match, error);
}

bool txn_put(Txn *txn, const char *name, bool archived, const Buffer *text, Error *error) {
    return check_free(txn->store, name, error) &&
           file_save(store_match_path(txn->store, name, archived), text, error);
}

/* Moving files */

static bool is_archived(const Store *store, const char *name) {
    return !store_has(store, FILE_MATCH, name);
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

bool txn_restore(Txn *txn, const char *name, const char *new_name, Preparation *prepare,
                 void *context, Error *error) {
    Store *store = txn->store;
    unsigned count = name_is_valid(name) ? store_count_removed(store, name) : 0;
    if (count == 0) {
        error_set(error, ERR_NO_MATCH, "no match '%.80s' has been removed", name);
        return FAIL_HINT(error, "'grasshopper restore' lists the removed matches");
    }
    const char *removed = store_removed_path(store, name, count);
    if (!store_check_only_copy(store, removed, "", error))
        return false;
    if (!check_free(store, new_name, error)) {
        if (error->code == ERR_NAME_TAKEN)
            error_hint(error, "restore it under another name with --name");
        return false;
    }
    AUTO(StoredMatch) match = {0};
    bool is_sound = store_load_removed(store, name, new_name, &match, error);
    if (is_sound && stored_is_live(&match)) {
        note_ledger(&match);
        if (!prepare(context, &match, error) || !txn_save_ledger(txn, &match, error))
            return false;
    }
    if (!file_move(removed, store_path(store, FILE_MATCH, new_name), error))
        return false;
    if (is_sound)
        archive_if_settled(txn, &match);
    return true;
}

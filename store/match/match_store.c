#include "store/match/match_store.h"

#include "core/text/decode.h"
#include "store/delivery/linked.h"
#include "store/match/match_files.h"
#include "store/match/sources.h"

/* A reader holds no lock, so the file may move between the folders meanwhile. Each is therefore
 * tried twice. */
static bool read_match(const Store *store, const char *name, Buffer *text, bool *archived,
                       Error *error) {
    for (int attempt = 0; attempt < 4; attempt++) {
        *archived = attempt % 2;
        const char *path = store_match_path(store, name, *archived);
        buffer_truncate(text, 0);
        if (file_read(path, MAX_MATCH_BYTES, text, error))
            return text_decode(text, error);
        if (!file_is_absent(path))
            return false;
    }
    return FAIL(error, ERR_NO_MATCH, "there is no match '%s'", name);
}

/* Adds the file's path and the next step to the error of reading or parsing it. Returns false. */
static bool blame_file(const Store *store, const StoredMatch *match, Error *error) {
    if (error->code == ERR_NO_MATCH || error->code == ERR_IO)
        return false;
    const char *path = store_match_path(store, match->name, match->archived);
    if (error->code == ERR_NEWER_FORMAT)
        return FAIL_WRAP(error, ERR_NEWER_FORMAT, "cannot use '%s'", path);
    error_wrap(error, ERR_DAMAGED, "'%s' is damaged", path);
    return FAIL_HINT(error, "mend or restore the file, or set it aside: grasshopper remove %s",
                     match->name);
}

void store_load_surroundings(const Store *store, StoredMatch *match) {
    linked_load(store, match);
    match->has_other_device = stored_is_remote(match) && devices_last_met(store);
    if (stored_header(match)->clock.time && !stored_is_local(match))
        match->holiday = holiday_load(store);
}

/* Only a local match can do without a ledger. */
static bool lacks_private_file(const Store *store, const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    if (ledger->has_clock_notes)
        return stored_header(match)->clock.time &&
               !store_has(store, FILE_CLOCK_NOTES, stored_id(match));
    return !stored_is_local(match) && ledger->routes.count == 0 &&
           !store_has(store, FILE_LEDGER, stored_id(match));
}

/* Loads all that the store keeps to itself about the match. */
static bool load_own_part(Store *store, StoredMatch *match, Error *error) {
    ClockNotes *notes = &match->clock_notes;
    Ledger ledger;
    if (!record_load(store, &ledger_record, stored_id(match), &ledger, error))
        return false;
    match->ledger = ledger;
    match->saved_counts = stored_counts(match);
    if (!stored_find_role(match, store, error))
        return false;
    store_load_surroundings(store, match);
    if (stored_view(match).seat != NOBODY &&
        !clock_notes_load(store, &match->copy.id, notes, error))
        return false;
    clock_notes_trim(notes, match->saved_counts);
    match->ledger.is_incomplete |= lacks_private_file(store, match);
    /* If only the match's file was put back from a backup, the ledger shows that the opponent has
     * entries of ours which the match lacks. */
    Side seat = stored_signing_seat(match);
    unsigned acknowledged = ledger.routes.acknowledged;
    if (seat != NOBODY && acknowledged > stored_chain_length(match, seat) &&
        acknowledged > notes->known.of[seat])
        notes->known.of[seat] = acknowledged;
    stored_update(match, time_now());
    plans_prune(&match->ledger.plans, &match->game);
    match->synced = sources_last_read(store, match);

    return true;
}

bool store_load_match(Store *store, const char *name, StoredMatch *match, Error *error) {
    STRING_SCOPE;
    stored_release(match);
    COPY_TEXT(match->name, name);
    if (!read_match(store, name, &match->saved_text, &match->archived, error) ||
        !match_json_parse(&match->copy, buffer_text(&match->saved_text), error))
        return blame_file(store, match, error);
    return load_own_part(store, match, error);
}

bool store_load_removed(Store *store, const char *name, const char *new_name, StoredMatch *match,
                        Error *error) {
    const char *path = store_removed_path(store, name, store_count_removed(store, name));
    Buffer *text = &match->saved_text;
    stored_release(match);
    COPY_TEXT(match->name, new_name);
    if (!file_read(path, MAX_MATCH_BYTES, text, error) || !text_decode(text, error) ||
        !match_json_parse(&match->copy, buffer_text(text), error))
        return false;
    return load_own_part(store, match, error);
}

bool store_load_by_id(Store *store, const char *id, StoredMatch *match, Error *error) {
    char name[NAME_SIZE] = "";
    store_find_mapped(store, id, name);
    if (name[0] && store_load_match(store, name, match, error) &&
        strncmp(stored_id(match), id, strlen(id)) == 0)
        return true;
    if (!store_find_id(store, ALL_MATCHES, id, "", name, error))
        return false;
    if (name[0])
        return store_load_match(store, name, match, error);
    stored_release(match);
    return FAIL(error, ERR_NO_MATCH, "no match here has the id %.8s", id);
}

/* Whether the match's file still has what is in memory, so that it need not be parsed again. */
static bool is_current(const Store *store, const StoredMatch *match) {
    AUTO(Buffer) text = {0};
    bool archived;
    return counts_equal(match->saved_counts, stored_counts(match)) &&
           read_match(store, match->name, &text, &archived, IGNORED) &&
           archived == match->archived && buffer_equal(&text, &match->saved_text);
}

bool store_reload(Store *store, StoredMatch *match, Error *error) {
    STRING_SCOPE;
    const char *id = stored_id(match);
    if (is_current(store, match))
        return load_own_part(store, match, error);
    AUTO(StoredMatch) fresh = {0};
    bool ok = store_load_match(store, match->name, &fresh, error);
    bool is_renamed = ok ? !same_text(stored_id(&fresh), id) : error->code == ERR_NO_MATCH;
    if (is_renamed)
        ok = store_load_by_id(store, id, &fresh, error);
    if (ok)
        stored_move(match, &fresh);
    return ok;
}

/* Checks across the store */

static bool check_no_other(const char *path, const char *other, Error *error) {
    if (!other[0])
        return true;
    error_set(error, ERR_NAME_TAKEN,
              "'%.700s' is the same match as %s, and playing in two copies would fork it", path,
              other);
    return FAIL_HINT(error, "keep one: 'grasshopper remove' puts a copy away, and 'grasshopper "
                            "receive FILE' adds its turns to the other");
}

bool store_check_only_copy(Store *store, const char *path, const char *name, Error *error) {
    char other[NAME_SIZE];
    Id id = match_file_id(path);
    if (!id.text[0])
        return true;
    return store_find_id(store, ALL_MATCHES, id.text, name, other, error) &&
           check_no_other(path, other, error);
}

bool store_check_no_twin(Store *store, const StoredMatch *match, Error *error) {
    const char *id = stored_id(match);
    char other[NAME_SIZE];
    if (!store_find_id(store, LIVE_MATCHES, id, match->name, other, error))
        return false;
    for (int length = 1; !other[0] && match->name[length]; length++) {
        if (!strchr("-_.", match->name[length]))
            continue;
        const char *stem = formatted("%.*s", length, match->name);
        if (same_text(match_file_id(store_match_path(store, stem, true)).text, id))
            copy_text(other, NAME_SIZE, stem);
    }
    return check_no_other(store_match_path(store, match->name, match->archived), other, error) ||
           FAIL_WRAP(error, ERR_DAMAGED, "%s", match->name);
}

bool store_check_no_key_is_missing(Store *store, Error *error) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    if (!store_list_matches(store, ALL_MATCHES, &names, error))
        return false;
    FOR_EACH_NAME (name, &names)
        if (store_load_match(store, name, &match, IGNORED) &&
            !stored_check_key(&match, store, error))
            return false;
    return true;
}

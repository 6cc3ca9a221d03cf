#include "store/match/match_store.h"

#include "core/base/scan.h"
#include "core/text/decode.h"
#include "core/text/text.h"
#include "store/delivery/linked.h"
#include "store/match/clock_notes_file.h"
#include "store/match/sources.h"

static const char *folder_path(const Store *store, bool archived) {
    return formatted("%s/%s", store->data, archived ? "archive" : "matches");
}

const char *store_match_path(const Store *store, const char *name, bool archived) {
    return formatted("%s/%s.json", folder_path(store, archived), name);
}

static bool is_in(const Store *store, const char *name, bool archived) {
    return !file_is_absent(store_match_path(store, name, archived));
}

bool store_has_match(const Store *store, const char *name) {
    return name_is_valid(name) && (is_in(store, name, false) || is_in(store, name, true));
}

bool store_list_matches(const Store *store, MatchFolders folders, Names *names, Error *error) {
    bool ok = true;
    if (folders & LIVE_MATCHES)
        ok = folder_list(folder_path(store, false), ".json", names, error);
    if (ok && (folders & ARCHIVED_MATCHES))
        ok = folder_list(folder_path(store, true), ".json", names, error);
    /* Editors and sync tools leave copies such as "alice-bob (1).json", which are no matches. */
    size_t kept = 0;
    for (size_t i = 0; i < names->count; i++)
        if (name_is_valid(names->items[i]) &&
            (kept == 0 || strcmp(names->items[kept - 1], names->items[i]) != 0))
            names->items[kept++] = names->items[i];
        else
            free(names->items[i]);
    names->count = kept;
    return ok;
}

/* Loading */

/* A reader holds no lock, so the file may change folders under it; it then looks again. */
static bool read_match(const Store *store, const char *name, Buffer *text, bool *archived,
                       Error *error) {
    for (int look = 0; look < 4; look++) {
        *archived = look % 2;
        const char *path = store_match_path(store, name, *archived);
        buffer_truncate(text, 0);
        if (file_read(path, MAX_MATCH_BYTES, text, error))
            return text_decode(text, error);
        if (!file_is_absent(path))
            return false;
    }
    return FAIL(error, ERR_NO_MATCH, "there is no match '%s'", name);
}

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

static bool load_clock_notes(const Store *store, StoredMatch *match, Error *error) {
    ClockNotes *clock_notes = &match->clock_notes;
    Side seat = role_seat(match->signs);
    if (stored_view(match).seat != NOBODY &&
        !clock_notes_load(store, &match->copy.id, clock_notes, error))
        return false;
    clock_notes_trim(clock_notes, match_counts(&match->copy.log));
    /* Where only the match's own file has been put back, the ledger knows better. */
    if (seat != NOBODY && match->ledger.routes.acknowledged > match->copy.log.chains[seat].length &&
        match->ledger.routes.acknowledged > clock_notes->known.of[seat])
        clock_notes->known.of[seat] = match->ledger.routes.acknowledged;
    stored_update(match, time_now());
    return true;
}

static bool load_own_part(Store *store, StoredMatch *match, Error *error) {
    if (!ledger_load(store, &match->copy.id, &match->ledger, error) ||
        !stored_find_role(match, store, error))
        return false;
    linked_load(store, match);
    if (!load_clock_notes(store, match, error))
        return false;
    plans_prune(&match->ledger.plans, &match->game);
    match->synced = sources_last_read(store, match);
    return true;
}

bool store_load_match(Store *store, const char *name, StoredMatch *match, Error *error) {
    STRING_SCOPE;
    stored_release(match);
    copy_text(match->name, sizeof match->name, name);
    if (!read_match(store, name, &match->saved_text, &match->archived, error) ||
        !match_json_parse(&match->copy, buffer_text(&match->saved_text), error))
        return blame_file(store, match, error);
    match->saved_counts = match_counts(&match->copy.log);
    return load_own_part(store, match, error);
}

static bool is_current(const Store *store, const StoredMatch *match) {
    AUTO(Buffer) text = {0};
    bool archived;
    bool same = read_match(store, match->name, &text, &archived, IGNORED) &&
                archived == match->archived &&
                strcmp(buffer_text(&text), buffer_text(&match->saved_text)) == 0;
    return same && counts_equal(match->saved_counts, match_counts(&match->copy.log));
}

static bool load_afresh(Store *store, StoredMatch *match, Error *error) {
    StoredMatch fresh = {0};
    const char *id = match->copy.id.text;
    bool ok = store_load_match(store, match->name, &fresh, error);
    if (ok ? strcmp(fresh.copy.id.text, id) != 0 : error->code == ERR_NO_MATCH)
        ok = store_load_by_id(store, id, &fresh, error);
    stored_release(ok ? match : &fresh);
    if (ok)
        *match = fresh;
    return ok;
}

bool store_reload(Store *store, StoredMatch *match, Error *error) {
    return is_current(store, match) ? load_own_part(store, match, error)
                                    : load_afresh(store, match, error);
}

bool store_check_no_key_is_missing(Store *store, Error *error) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    bool ok = store_list_matches(store, ALL_MATCHES, &names, error);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = !store_load_match(store, names.items[i], &match, IGNORED) ||
             stored_check_key(&match, store, error);
    return ok;
}

void store_choose_name(const Store *store, const char *wanted, char name[static NAME_SIZE]) {
    int stem = (int)text_prefix(wanted, NAME_SIZE - sizeof "-999999");
    copy_text(name, NAME_SIZE, wanted);
    for (unsigned number = 2; store_has_match(store, name) && number <= 999999; number++)
        snprintf(name, NAME_SIZE, "%.*s-%u", stem, wanted, number);
}

/* Removed matches */

const char *store_removed_folder(const Store *store) {
    return formatted("%s/removed", store->data);
}

const char *store_removed_path(const Store *store, const char *name, unsigned number) {
    return formatted("%s/%s.%u.removed", store_removed_folder(store), name, number);
}

unsigned store_count_removed(const Store *store, const char *name) {
    unsigned count = 0;
    while (count < 999999 && !file_is_absent(store_removed_path(store, name, count + 1)))
        count++;
    return count;
}

bool store_load_removed(Store *store, const char *name, const char *new_name, StoredMatch *match,
                        Error *error) {
    const char *path = store_removed_path(store, name, store_count_removed(store, name));
    Buffer *text = &match->saved_text;
    stored_release(match);
    copy_text(match->name, sizeof match->name, new_name);
    if (!file_read(path, MAX_MATCH_BYTES, text, error) || !text_decode(text, error) ||
        !match_json_parse(&match->copy, buffer_text(text), error))
        return false;
    match->saved_counts = match_counts(&match->copy.log);
    return load_own_part(store, match, error);
}

bool store_list_removed(const Store *store, Names *names, Error *error) {
    return folder_list(store_removed_folder(store), ".1.removed", names, error);
}

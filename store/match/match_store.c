#include "store/match/match_store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/scan.h"
#include "core/protocol/match_json.h"
#include "core/text/text.h"
#include "store/match/delivery.h"

static Path folder_path(const Store *store, bool archived) {
    return path_of("%s/%s", store->data.text, archived ? "archive" : "matches");
}

Path store_match_path(const Store *store, const char *name, bool archived) {
    return path_of("%s/%s.json", folder_path(store, archived).text, name);
}

static bool is_in(const Store *store, const char *name, bool archived) {
    return !file_is_absent(store_match_path(store, name, archived).text);
}

bool store_has_match(const Store *store, const char *name) {
    return name_is_valid(name) && (is_in(store, name, false) || is_in(store, name, true));
}

bool store_list_matches(const Store *store, MatchFolders folders, Names *names, Error *error) {
    bool ok = (!(folders & LIVE_MATCHES) ||
               folder_list(folder_path(store, false).text, ".json", names, error)) &&
              (!(folders & ARCHIVED_MATCHES) ||
               folder_list(folder_path(store, true).text, ".json", names, error));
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
        Path path = store_match_path(store, name, *archived);
        buffer_truncate(text, 0);
        if (file_read(path.text, MAX_MATCH_BYTES, text, error))
            return text_decode(text, error);
        if (!file_is_absent(path.text))
            return false;
    }
    return FAIL(error, ERR_NO_MATCH, "there is no match '%s'", name);
}

static bool blame_file(const Store *store, const StoredMatch *file, Error *error) {
    if (error->code == ERR_NO_MATCH || error->code == ERR_IO || error->code == ERR_NO_MEMORY)
        return false;
    Path path = store_match_path(store, file->name, file->archived);
    if (error->code == ERR_NEWER_FORMAT)
        return FAIL_WRAP(error, ERR_NEWER_FORMAT, "cannot use '%s'", path.text);
    error_wrap(error, ERR_DAMAGED, "'%s' is damaged", path.text);
    return FAIL_HINT(error, "mend or restore the file, or set it aside: grasshopper remove %s",
                     file->name);
}

bool store_load_match(Store *store, const char *name, StoredMatch *file, Error *error) {
    char wanted[NAME_SIZE] = "";
    copy_text(wanted, sizeof wanted, name);
    stored_release(file);
    copy_text(file->name, sizeof file->name, wanted);
    Buffer text = {0};
    bool ok = (read_match(store, wanted, &text, &file->archived, error) &&
               match_json_parse(&file->copy, buffer_text(&text), error)) ||
              blame_file(store, file, error);
    buffer_release(&text);
    ok = ok && stored_find_role(file, store, error) &&
         ledger_load(store, &file->copy.id, &file->ledger, error);
    plans_prune(&file->ledger.plans, &file->copy.game);
    return ok;
}

/* Searching the text is far cheaper than parsing it, and finds a damaged file too. A rematch names
 * the match before it, so the id must be the value of "id". */
static bool text_has_id(const char *text, const char *id) {
    for (const char *key = text; (key = strstr(key, "\"id\"")); key++)
        if (strncmp(key + 4 + strspn(key + 4, " \t\n:\""), id, strlen(id)) == 0)
            return true;
    return false;
}

static bool file_has_id(const char *path, const char *id, Error *error) {
    Buffer text = {0};
    error->code = ERR_NO_MATCH;
    bool found = file_read(path, MAX_MATCH_BYTES, &text, error) && text_decode(&text, error) &&
                 text_has_id(buffer_text(&text), id);
    buffer_release(&text);
    return found;
}

static bool load_id_from(Store *store, bool archived, const char *id, StoredMatch *file,
                         Error *error) {
    Names names = {0};
    bool ok = store_list_matches(store, archived ? ARCHIVED_MATCHES : LIVE_MATCHES, &names, error);
    size_t i = 0;
    for (; ok && i < names.count; i++) {
        if (file_has_id(store_match_path(store, names.items[i], archived).text, id, error))
            break;
        ok = error->code != ERR_NO_MEMORY;
    }
    ok = ok && (i < names.count ? store_load_match(store, names.items[i], file, error)
                                : FAIL(error, ERR_NO_MATCH, "no match here has the id %.8s", id));
    names_release(&names);
    return ok;
}

bool store_load_by_id(Store *store, const char *id, StoredMatch *file, Error *error) {
    return load_id_from(store, false, id, file, error) ||
           (error->code == ERR_NO_MATCH && load_id_from(store, true, id, file, error));
}

bool store_reload(Store *store, StoredMatch *match, Error *error) {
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

/* Saving */

static bool move_to(const Store *store, StoredMatch *file, bool archived, Error *error) {
    if (file->archived == archived)
        return true;
    if (is_in(store, file->name, archived))
        return true; /* a copy put there by hand is not ours to overwrite */
    if (!file_move(store_match_path(store, file->name, file->archived).text,
                   store_match_path(store, file->name, archived).text, error))
        return false;
    file->archived = archived;
    return true;
}

bool shelf_tidy(const Store *store, StoredMatch *file, Time now, Error *error) {
    return move_to(store, file, delivery_is_settled(file, now), error);
}

/* A match leaves the archive before it is changed and enters it afterwards, so that no crash hides
 * something owed there. Failing to enter it costs only speed, and so fails no command. */
static bool before_change(const Store *store, StoredMatch *file, Time now, Error *error) {
    return delivery_is_settled(file, now) || move_to(store, file, false, error);
}

static bool after_change(const Store *store, StoredMatch *file, Time now) {
    Error ignored;
    (void)shelf_tidy(store, file, now, &ignored);
    return true;
}

bool shelf_save(const Store *store, StoredMatch *file, Time now, Error *error) {
    Buffer text = {0};
    match_json_format(&file->copy, &text);
    bool ok = before_change(store, file, now, error) &&
              file_save(store_match_path(store, file->name, file->archived).text, &text, error) &&
              after_change(store, file, now);
    buffer_release(&text);
    return ok;
}

bool shelf_save_ledger(const Store *store, StoredMatch *file, Time now, Error *error) {
    return before_change(store, file, now, error) &&
           ledger_save(store, &file->copy.id, &file->ledger, error) &&
           after_change(store, file, now);
}

bool shelf_supersede(const Store *store, StoredMatch *file, Time now, Error *error) {
    file->ledger.superseded = true;
    return shelf_save_ledger(store, file, now, error);
}

/* Names */

static bool check_free(const Store *store, const char *name, Error *error) {
    if (!name_check(name, error))
        return false;
    if (!store_has_match(store, name))
        return true;
    error_set(error, ERR_NAME_TAKEN, "there is already a match '%s'", name);
    return FAIL_HINT(error, "choose another name, or rename that match");
}

void store_choose_name(const Store *store, const char *wanted, char name[static NAME_SIZE]) {
    int stem = (int)text_prefix(wanted, NAME_SIZE - sizeof "-999999");
    copy_text(name, NAME_SIZE, wanted);
    for (unsigned number = 2; store_has_match(store, name) && number <= 999999; number++)
        snprintf(name, NAME_SIZE, "%.*s-%u", stem, wanted, number);
}

bool shelf_create(const Store *store, StoredMatch *file, Time now, Error *error) {
    /* The ledger goes first: without its match it is never read. */
    return check_free(store, file->name, error) &&
           ((file->ledger.route_count == 0 && file->copy.log.header.kind == MATCH_LOCAL) ||
            ledger_save(store, &file->copy.id, &file->ledger, error)) &&
           shelf_save(store, file, now, error);
}

bool shelf_rename(const Store *store, const char *name, const char *new_name, Error *error) {
    bool archived = !is_in(store, name, false);
    return check_free(store, new_name, error) &&
           file_move(store_match_path(store, name, archived).text,
                     store_match_path(store, new_name, archived).text, error);
}

/* Removed matches */

static Path removed_folder(const Store *store) {
    return path_of("%s/removed", store->data.text);
}

Path store_removed_path(const Store *store, const char *name, unsigned number) {
    return path_of("%s/%s.%u.removed", removed_folder(store).text, name, number);
}

unsigned store_count_removed(const Store *store, const char *name) {
    unsigned count = 0;
    while (count < 999999 && !file_is_absent(store_removed_path(store, name, count + 1).text))
        count++;
    return count;
}

bool shelf_remove(const Store *store, const char *name, Error *error) {
    return file_move(store_match_path(store, name, !is_in(store, name, false)).text,
                     store_removed_path(store, name, store_count_removed(store, name) + 1).text,
                     error);
}

bool shelf_restore(const Store *store, const char *name, const char *new_name, Error *error) {
    unsigned count = name_is_valid(name) ? store_count_removed(store, name) : 0;
    if (count == 0)
        return FAIL(error, ERR_NO_MATCH, "no match '%.80s' has been removed", name);
    return check_free(store, new_name, error) &&
           file_move(store_removed_path(store, name, count).text,
                     store_match_path(store, new_name, false).text, error);
}

bool store_list_removed(const Store *store, Names *names, Error *error) {
    return folder_list(removed_folder(store).text, ".1.removed", names, error);
}

bool store_was_removed(const Store *store, const char *id) {
    Error ignored;
    Names names = {0};
    Path folder = removed_folder(store);
    bool found = false;
    (void)folder_list(folder.text, "", &names, &ignored); /* what cannot be read is not found */
    for (size_t i = 0; !found && i < names.count; i++)
        found = file_has_id(path_of("%s/%s", folder.text, names.items[i]).text, id, &ignored);
    names_release(&names);
    return found;
}

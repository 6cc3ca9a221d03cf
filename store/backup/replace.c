/* Whether a new backup may take the place of an old one. The old one may be the only copy of what
 * the store has lost, so it goes only if the new one has all of that too. */
#include "store/backup/backup.h"

#include "core/protocol/merge.h"

#define LOAD_FIRST_HINT                                                                            \
    "to bring that here, give the file to 'grasshopper backup load'; or save under another name"

static bool check_key(const Backup *fresh, const Backup *old, Error *error) {
    const BackupFile *old_file = backup_find(old, FILE_KEY, "");
    const BackupFile *fresh_file = backup_find(fresh, FILE_KEY, "");
    Key old_key, fresh_key;
    if (!old_file)
        return true;
    if (!fresh_file) {
        error_set(error, ERR_NAME_TAKEN, "it holds a signing key, and this store has none");
        return FAIL_HINT(error, LOAD_FIRST_HINT);
    }
    if (!backup_read_key(old_file, &old_key, error) ||
        !backup_read_key(fresh_file, &fresh_key, error))
        return false;
    if (strcmp(old_key.public.text, fresh_key.public.text) == 0)
        return true;
    error_set(error, ERR_NAME_TAKEN, "it holds another signing key than this store");
    return FAIL_HINT(error, "save under another name; 'grasshopper backup load' opens that file "
                            "with GRASSHOPPER_HOME set to a new folder");
}

/* Matches */

static const BackupFile *find_match(const Backup *backup, const char *name) {
    const BackupFile *file = backup_find(backup, FILE_MATCH, name);
    return file ? file : backup_find(backup, FILE_ARCHIVED, name);
}

/* A file that was damaged when the user removed it may have lost its id, and is known by name. */
static bool was_removed(Store *store, const char *name, const Id *id) {
    AUTO(StoredMatch) removed = {0};
    Error error;
    bool is_damaged = store_count_removed(store, name) > 0 &&
                      !store_load_removed(store, name, name, &removed, &error) &&
                      error.code == ERR_DAMAGED;
    return store_was_removed(store, id->text) || (is_damaged && !store_has_match(store, name));
}

/* Merging the old copy into the fresh one must add nothing. */
static bool check_entries(const BackupFile *fresh_file, const SignedMatch *old, Error *error) {
    AUTO(SignedMatch) fresh = {0};
    MergeResult result = {0};
    bool ok = backup_read_match(fresh_file, &fresh, error) &&
              merge_copy(&fresh, ROLE_OBSERVER, &(KeyText){""}, old, &result, error);
    EntryCounts joined = match_counts(&fresh.log);
    if (!ok && !error_is_fault(error)) {
        error_set(error, ERR_NAME_TAKEN, "it holds another history of %s than this store",
                  fresh_file->stem);
        return FAIL_HINT(error, "save under another name, which keeps both");
    }
    if (!ok || counts_equal(joined, result.before))
        return ok;
    error_set(error, ERR_NAME_TAKEN, "it holds turns of %s that this store lacks",
              fresh_file->stem);
    return FAIL_HINT(error, LOAD_FIRST_HINT);
}

/* The match may have been renamed since, so it is found by its id. */
static bool check_changed_match(const Backup *fresh, Store *store, const char *old_name,
                                const SignedMatch *old, Error *error) {
    char name[NAME_SIZE] = "";
    store_find_mapped(store, old->id.text, name);
    const BackupFile *fresh_file = find_match(fresh, name);
    if (fresh_file)
        return check_entries(fresh_file, old, error);
    if (!name[0] && was_removed(store, old_name, &old->id))
        return true;
    error_set(error, ERR_NAME_TAKEN, "it holds the match %s, which is missing or damaged here",
              old_name);
    return FAIL_HINT(error, LOAD_FIRST_HINT);
}

static bool check_match(const Backup *fresh, Store *store, const BackupFile *file, Error *error) {
    const BackupFile *namesake = find_match(fresh, file->stem);
    if (namesake && buffer_equal(&namesake->bytes, &file->bytes))
        return true;
    AUTO(SignedMatch) old = {0};
    return backup_read_match(file, &old, error) &&
           check_changed_match(fresh, store, file->stem, &old, error);
}

/* Other files */

/* A store loses any other file only by accident. Version 0.2.0 deleted a forgotten contact. */
static bool may_be_deleted(FileKind kind) {
    return kind == FILE_CONTACT || kind == FILE_REMOVED || kind == FILE_CURSOR ||
           kind == FILE_LAST_FETCH;
}

static bool check_other(const Backup *fresh, const Store *store, const BackupFile *file,
                        Error *error) {
    if (backup_find(fresh, file->kind, file->stem))
        return true;
    if (may_be_deleted(file->kind) && file_is_absent(backup_file_path(store, file)))
        return true;
    error_set(error, ERR_NAME_TAKEN, "it holds '%s', which is missing or damaged here",
              backup_file_name(file));
    return FAIL_HINT(error, LOAD_FIRST_HINT);
}

/* The key and the matches come first, since the user knows them by name. */
bool backup_check_replaces(const Backup *fresh, const Backup *old, Store *store, Error *error) {
    const BackupFile *end = old->files + old->count;
    if (!check_key(fresh, old, error) || !store_map_ids(store, error))
        return false;
    for (const BackupFile *file = old->files; file < end; file++)
        if (backup_file_is_match(file) && !check_match(fresh, store, file, error))
            return false;
    for (const BackupFile *file = old->files; file < end; file++)
        if (!backup_file_is_match(file) && !check_other(fresh, store, file, error))
            return false;
    return true;
}

/* Whether a new backup may take the place of an old one. The old one may be the only copy of what
 * the store has lost, so it goes only if the new one has all of that too. */
#include "store/backup/backup.h"

#include "core/protocol/merge.h"

/* `what` is in the old backup alone. */
static bool refuse(const char *what, Error *error) {
    error_set(error, ERR_NAME_TAKEN, "it holds %s", what);
    return FAIL_HINT(error, "to bring that here, give the file to 'grasshopper backup load'; or "
                            "save under another name");
}

static bool check_key(const Backup *fresh, const BackupFile *old_file, Error *error) {
    const BackupFile *fresh_file = backup_find(fresh, FILE_KEY, "");
    AUTO(Contents) theirs = {0}, ours = {0};
    if (!fresh_file)
        return refuse("a signing key, and this device has none", error);
    if (!backup_read(old_file, &theirs, error) || !backup_read(fresh_file, &ours, error))
        return false;
    if (same_text(theirs.key.public.text, ours.key.public.text))
        return true;
    error_set(error, ERR_NAME_TAKEN, "it holds another signing key than this device");
    return FAIL_HINT(error, "save under another name; 'grasshopper backup load' opens that file "
                            "with GRASSHOPPER_HOME set to a new folder");
}

static const BackupFile *find_match(const Backup *backup, const char *name) {
    const BackupFile *file = backup_find(backup, FILE_MATCH, name);
    return file ? file : backup_find(backup, FILE_ARCHIVED, name);
}

/* A file that was damaged when the user removed it may have lost its id, so its name has to do. */
static bool was_removed_damaged(Store *store, const char *name) {
    AUTO(StoredMatch) removed = {0};
    Error error;
    return !store_has_match(store, name) && store_count_removed(store, name) > 0 &&
           !store_load_removed(store, name, name, &removed, &error) && error.code == ERR_DAMAGED;
}

/* Merging the old copy into the fresh one must add nothing. */
static bool check_entries(const BackupFile *fresh_file, const SignedMatch *old, Error *error) {
    AUTO(Contents) fresh = {0};
    MergeResult result;
    if (backup_read(fresh_file, &fresh, error) &&
        merge_copy(&fresh.match, ROLE_OBSERVER, &(KeyText){""}, old, &result, error))
        return counts_equal(match_counts(&fresh.match.log), result.before) ||
               refuse(formatted("turns of %s that this device lacks", fresh_file->stem), error);
    if (error_is_fault(error))
        return false;
    error_set(error, ERR_NAME_TAKEN, "it holds another history of %s than this device",
              fresh_file->stem);
    return FAIL_HINT(error, "save under another name, which keeps both");
}

static bool check_match(const Backup *fresh, Store *store, const BackupFile *file, Error *error) {
    STRING_SCOPE;
    AUTO(Contents) old = {0};
    char name[NAME_SIZE] = "";
    const BackupFile *fresh_file = find_match(fresh, file->stem);
    if (fresh_file && buffer_equal(&fresh_file->bytes, &file->bytes))
        return true;
    if (!backup_read(file, &old, error))
        return false;
    store_find_mapped(store, old.match.id.text, name); /* it may have been renamed since */
    fresh_file = find_match(fresh, name);
    if (fresh_file)
        return check_entries(fresh_file, &old.match, error);
    if (!name[0] &&
        (store_was_removed(store, old.match.id.text) || was_removed_damaged(store, file->stem)))
        return true;
    return refuse(formatted("the match %s, which is missing or damaged here", file->stem), error);
}

/* A store loses any other kind only by accident. Version 0.2.0 deleted a forgotten contact. */
static bool may_be_deleted(FileKind kind) {
    return kind == FILE_CONTACT || kind == FILE_REMOVED || kind == FILE_MARK ||
           kind == FILE_LAST_FETCH;
}

/* The key and the matches are checked first, since the user knows them by name. */
bool backup_check_replaces(const Backup *fresh, const Backup *old, Store *store, Error *error) {
    const BackupFile *key = backup_find(old, FILE_KEY, "");
    if ((key && !check_key(fresh, key, error)) || !store_map_ids(store, error))
        return false;
    FOR_EACH (file, old)
        if (backup_is_match(file) && !check_match(fresh, store, file, error))
            return false;
    FOR_EACH (file, old) {
        if (backup_is_match(file) || backup_find(fresh, file->kind, file->stem))
            continue;
        if (!may_be_deleted(file->kind) || store_has(store, file->kind, file->stem))
            return refuse(formatted("'%s', which is missing or damaged here",
                                    store_file_name(file->kind, file->stem)),
                          error);
    }
    return true;
}

#include "store/backup/merge.h"

#include "core/base/scan.h"
#include "store/match/devices.h"
#include "store/private_file.h"

void loading_note(const Loading *loading, const char *sentence) {
    names_include(&loading->outcome->notes, sentence);
}

/* A key that cannot be read is what a backup is for. */
static bool check_key(const Loading *loading) {
    const BackupFile *file = backup_find(loading->backup, FILE_KEY, "");
    const Key *ours = &loading->store->key;
    Error *error = loading->error;
    Key theirs;
    if (!store_load_key(loading->store, error))
        return file && error->code == ERR_DAMAGED;
    if (!file || !ours->public.text[0])
        return true;
    if (!backup_read_key(file, &theirs, error))
        return false;
    if (strcmp(theirs.public.text, ours->public.text) == 0)
        return true;
    error_set(error, ERR_BAD_INPUT,
              "it has another signing key than this store, and a store has only one");
    return FAIL_HINT(error,
                     "if this store holds nothing to keep, move '%.300s' away and load again; or "
                     "else set GRASSHOPPER_HOME to a new folder",
                     loading->store->data);
}

/* Files that are there already */

static bool is_about_mail(SettingKey key) {
    return scan_text(&(const char *){setting_specs[key].name}, "mail.");
}

static bool agree(const Settings *ours, const Settings *theirs, SettingKey key) {
    if (!ours->values[key])
        return !theirs->values[key] || !ours->is_commented_out[key];
    return theirs->values[key] && strcmp(ours->values[key], theirs->values[key]) == 0;
}

/* Half of each of two accounts could send one's password to the other's server. */
static bool take_settings(const Loading *loading, const Settings *ours, const Settings *theirs) {
    bool has_other_account = false, ok = true;
    for (SettingKey key = 0; key < SETTING_COUNT; key++)
        has_other_account |= is_about_mail(key) && !agree(ours, theirs, key);
    for (SettingKey key = 0; ok && key < SETTING_COUNT; key++) {
        if (!theirs->values[key] || key == SETTING_KEY_SHARED)
            continue;
        if (is_about_mail(key) && has_other_account) {
            loading_note(loading,
                         formatted("the mail settings differ, and this store keeps its own"));
            ok = true;
        } else if (!agree(ours, theirs, key)) {
            loading_note(loading, formatted("%s differs, and this store keeps its own",
                                            setting_specs[key].name));
            ok = true;
        } else if (!ours->values[key])
            ok = settings_change(loading->store, key, theirs->values[key], loading->error);
    }
    return ok;
}

static bool merge_settings(const Loading *loading, const BackupFile *file) {
    AUTO(Settings) ours = {0}, theirs = {0};
    return settings_load(loading->store, &ours, loading->error) &&
           backup_read_settings(file, &theirs, loading->error) &&
           take_settings(loading, &ours, &theirs);
}

void loading_note_routes(const Loading *loading, const char *owner, const Routes *ours,
                         const Routes *theirs) {
    for (const Route *route = theirs->items; route < theirs->items + theirs->count; route++)
        if (routes_index(ours, route) == ours->count) {
            loading_note(loading, formatted("%s has other routes there, such as %s; this "
                                            "store keeps its own",
                                            owner, route_label(route).text));
            return;
        }
}

static bool compare_default_routes(const Loading *loading, const BackupFile *file) {
    Routes ours, theirs;
    if (!default_routes_load(loading->store, &ours, loading->error) ||
        !backup_read_routes(file, &theirs, loading->error))
        return false;
    loading_note_routes(loading, "'route --default'", &ours, &theirs);
    return true;
}

/* A person's key is a fact, which the backup may add. Their routes are the user's choice. */
static bool merge_contact(const Loading *loading, const BackupFile *file) {
    Contact ours, theirs;
    if (!contact_load_file(backup_file_path(loading->store, file), &ours, loading->error) ||
        !backup_read_contact(file, &theirs, loading->error))
        return false;
    if (!theirs.is_stored)
        return true;
    if (!ours.is_stored) {
        loading_note(loading, formatted("%s has been forgotten here, and stays so", theirs.name));
        return true;
    }
    if (ours.key.text[0] && theirs.key.text[0] && strcmp(ours.key.text, theirs.key.text) != 0) {
        loading_note(
            loading,
            formatted("%s has another key there; this store keeps its own contact", ours.name));
        return true;
    }
    if (!ours.key.text[0])
        ours.key = theirs.key;
    loading_note_routes(loading, ours.name, &ours.routes, &theirs.routes);
    return contact_save(loading->store, &ours, loading->error);
}

/* A store that has only been invited, and has not removed the event, takes the backup's part in it
 * too. */
static bool merge_event(const Loading *loading, const BackupFile *file) {
    StoredEvent ours, theirs;
    if (!stored_event_load(loading->store, file->stem, &ours, loading->error) ||
        !backup_read_event(file, &theirs, loading->error))
        return false;
    bool keeps_ours = stored_event_takes_part(&ours) || ours.is_removed;
    StoredEvent *kept = keeps_ours ? &ours : &theirs;
    memcpy(theirs.name, ours.name, NAME_SIZE);
    if (!stored_event_merge(kept, keeps_ours ? &theirs.event : &ours.event, loading->error)) {
        loading_note(loading,
                     formatted("%s has other pairings there; this store keeps its own", ours.name));
        return true;
    }
    return stored_event_save(loading->txn, kept, loading->error);
}

/* Another event may have its name here. */
static bool copy_event(const Loading *loading, const BackupFile *file) {
    StoredEvent stored;
    return backup_read_event(file, &stored, loading->error) &&
           stored_event_choose_name(loading->store, &stored, loading->error) &&
           stored_event_save(loading->txn, &stored, loading->error);
}

static bool merge_lines(const Loading *loading, const BackupFile *file, Buffer *ours) {
    for (const char *at = buffer_text(&file->bytes); *at; at += strspn(at, "\n")) {
        const char *line = formatted("%.*s\n", (int)strcspn(at, "\n"), at);
        if (!strstr(buffer_text(ours), line))
            buffer_add(ours, line);
        at += strcspn(at, "\n");
    }
    return file_save(backup_file_path(loading->store, file), ours, loading->error);
}

/* A ledger and a witness are merged with their match. Of the rest, this store's own will do. */
static bool merge_with(const Loading *loading, const BackupFile *file, Buffer *ours) {
    switch (file->kind) {
    case FILE_SETTINGS:
        return merge_settings(loading, file);
    case FILE_DEFAULT_ROUTES:
        return compare_default_routes(loading, file);
    case FILE_CONTACT:
        return merge_contact(loading, file);
    case FILE_EVENT:
        return merge_event(loading, file);
    case FILE_HANDLED:
        return merge_lines(loading, file, ours);
    default:
        return true;
    }
}

/* Any file but a match */

/* key.shared is about one device, and after this there may be two. */
static bool copy_file(const Loading *loading, const BackupFile *file) {
    const char *path = backup_file_path(loading->store, file);
    AUTO(Buffer) text = {0};
    if (file->kind == FILE_EVENT)
        return copy_event(loading, file);
    if (file->kind != FILE_SETTINGS)
        return file_save(path, &file->bytes, loading->error);
    return settings_add_without(&text, &file->bytes, SETTING_KEY_SHARED, loading->error) &&
           file_save(path, &text, loading->error);
}

/* The damaged bytes are copied aside, not moved, since the file may be a symbolic link. */
static bool replace_damaged(const Loading *loading, const BackupFile *file, const Buffer *damaged) {
    const char *path = backup_file_path(loading->store, file),
               *aside = formatted("%s.damaged", path);
    for (int number = 2; !file_is_absent(aside) && number < 1000; number++)
        aside = formatted("%s.damaged-%d", path, number);
    if (!file_save(aside, damaged, loading->error) || !copy_file(loading, file))
        return false;
    loading_note(loading,
                 formatted("a damaged file has been replaced, and is kept as '%s'", aside));
    return true;
}

static bool merge_file(const Loading *loading, const BackupFile *file) {
    const char *path = backup_file_path(loading->store, file);
    BackupFile ours = *file;
    ours.bytes = (Buffer){0};
    if (file_is_absent(path))
        return copy_file(loading, file);
    bool ok = file_read(path, MAX_PRIVATE_BYTES, &ours.bytes, loading->error);
    if (ok && !buffer_equal(&ours.bytes, &file->bytes))
        ok = backup_check_file(&ours, loading->error)
                 ? merge_with(loading, file, &ours.bytes)
                 : loading->error->code == ERR_DAMAGED &&
                       replace_damaged(loading, file, &ours.bytes);
    buffer_release(&ours.bytes);
    return ok;
}

static bool merge_any(const Loading *loading, const BackupFile *file) {
    if (backup_file_is_match(file))
        return backup_merge_match(loading, file);
    if (file->kind == FILE_REMOVED)
        return backup_merge_removed(loading, file);
    return merge_file(loading, file);
}

bool backup_merge(const Backup *backup, Txn *txn, BackupOutcome *outcome, Error *error) {
    Loading loading = {backup, txn, txn->store, outcome, error};
    bool ok =
        check_key(&loading) && store_map_ids(txn->store, error) && loading_find_removed(&loading);
    if (ok && backup_find(backup, FILE_KEY, ""))
        ok = devices_note(txn->store, (Devices){time_max(backup->created, 1), txn->now}, error);
    for (size_t i = 0; ok && i < backup->count; i++)
        ok = merge_any(&loading, &backup->files[i]);
    names_release(&loading.removed);
    return ok;
}

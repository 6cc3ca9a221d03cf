#include "store/backup/backup.h"

#include "core/base/scan.h"
#include "core/protocol/merge.h"
#include "store/match/devices.h"
#include "store/private_file.h"

/* What the parts of backup_merge share. For store/backup alone. */

typedef struct {
    const Backup *backup;
    Txn *txn;
    Store *store;
    BackupOutcome *outcome;
    Error *error;
    Names removed; /* the ids of the matches that the user had removed when the loading began */
} Loading;

/* Tells the user of something that the store keeps as it is. */
void loading_note(const Loading *loading, const char *sentence);

/* The same, if the backup gives `owner` a route that the store does not. */
void loading_note_routes(const Loading *loading, const char *owner, const Routes *ours,
                         const Routes *theirs);

/* In merge_match.c. Call store_map_ids and the first of these before the other two. */
bool loading_find_removed(Loading *loading);
bool backup_merge_match(const Loading *loading, const BackupFile *file);
bool backup_merge_removed(const Loading *loading, const BackupFile *file);

/* Merging a backup's matches into the store. Entries are facts, and the longer chain counts.
 * Routes, plans, a guest's address and a removal are choices, and the store's own stand. */

/* Ledgers */

/* How the backup's copy of a match compares with the store's. */
typedef struct {
    bool is_ahead;       /* it has entries that the store lacked */
    bool is_behind;      /* and the reverse */
    unsigned ply;        /* how far the store's copy had come */
    bool was_unanswered; /* the store had only been invited, and so had chosen nothing */
} Difference;

/* Gives the ledger of a copy that is further on the routes and the guests that `own` has. */
static void keep_choices(Ledger *later, const Ledger *own) {
    Ledger progress = *later;
    later->routes.count = own->routes.count;
    for (size_t i = 0; i < own->routes.count; i++) {
        const RouteState *state = ledger_find(&progress, &own->routes.items[i].route);
        later->routes.items[i] = state ? *state : own->routes.items[i];
    }
    later->reply = own->reply;
    if (own->guest.stopped || strcmp(own->guest.secret.text, later->guest.secret.text) != 0)
        later->guest = own->guest;
    if (own->second_guest.stopped ||
        strcmp(own->second_guest.secret.text, later->second_guest.secret.text) != 0)
        later->second_guest = own->second_guest;
}

/* The user cannot have cleared a plan that begins at a board which this store had not reached. */
static void add_later_plans(Plans *ours, const Plans *theirs, unsigned ply) {
    for (const Plan *plan = theirs->items; plan < theirs->items + theirs->count; plan++)
        if (plan->ply > ply && ours->count < MAX_PLANS)
            ours->items[ours->count++] = *plan;
}

static void merge_ledgers(Ledger *ours, const Ledger *theirs, Difference difference) {
    Ledger before = *ours;
    if (difference.is_ahead && !difference.is_behind) {
        *ours = *theirs;
        if (!difference.was_unanswered) {
            keep_choices(ours, &before);
            ours->plans = before.plans;
            add_later_plans(&ours->plans, &theirs->plans, difference.ply);
        }
    }
    if (!ours->guest.secret.text[0])
        ours->guest = theirs->guest;
    if (!ours->second_guest.secret.text[0])
        ours->second_guest = theirs->second_guest;
    ours->routes.acknowledged = before.routes.acknowledged > theirs->routes.acknowledged
                                    ? before.routes.acknowledged
                                    : theirs->routes.acknowledged;
    ours->keys.is_host = before.keys.is_host || theirs->keys.is_host;
}

static bool merge_ledger(const Loading *loading, StoredMatch *match, Difference difference) {
    const BackupFile *file = backup_find(loading->backup, FILE_LEDGER, match->copy.id.text);
    Ledger ledger;
    Routes ours, theirs;
    if (!file)
        return true;
    if (!backup_read_ledger(file, &ledger, loading->error))
        return false;
    merge_ledgers(&match->ledger, &ledger, difference);
    ledger_routes(&match->ledger, &ours);
    ledger_routes(&ledger, &theirs);
    if (!game_is_over(&match->copy.game))
        loading_note_routes(loading, match->name, &ours, &theirs);
    return true;
}

static bool merge_clock_notes(const Loading *loading, StoredMatch *match) {
    const BackupFile *file = backup_find(loading->backup, FILE_CLOCK_NOTES, match->copy.id.text);
    AUTO(ClockNotes) clock_notes = {0};
    bool ok = !file || backup_read_clock_notes(file, &clock_notes, loading->error);
    if (ok)
        clock_notes_merge(&match->clock_notes, &clock_notes);
    return ok;
}

/* Matches */

static bool keep_ours(const Loading *loading, const char *name) {
    const char *sentence = formatted("%s stays as it is here: %s", name, loading->error->message);
    bool is_passing = loading->error->code == ERR_IO;
    if (is_passing)
        return false;
    loading_note(loading, sentence);
    return true;
}

static bool join(const Loading *loading, StoredMatch *match, const SignedMatch *theirs,
                 bool is_new) {
    BackupOutcome *outcome = loading->outcome;
    const Game *game = &match->copy.game;
    Difference difference = {.ply = game->ply,
                             .was_unanswered = game->phase == PHASE_INVITED &&
                                               !role_plays(match->signs, game->host)};
    MergeResult result;
    if (!merge_copy(&match->copy, match->signs, &loading->store->key.public, theirs, &result,
                    loading->error))
        return keep_ours(loading, match->name);
    EntryCounts joined = match_counts(&match->copy.log);
    difference.is_ahead = !counts_equal(joined, result.before);
    difference.is_behind = !counts_equal(joined, match_counts(&theirs->log));
    if (!merge_ledger(loading, match, difference) || !merge_clock_notes(loading, match) ||
        !txn_save(loading->txn, match, loading->error))
        return false;
    ++*(is_new ? &outcome->added : difference.is_ahead ? &outcome->updated : &outcome->known);
    return true;
}

/* A damaged file gives way, as to `remove`. */
static bool clear_away_if_damaged(const Loading *loading, const char *name) {
    BackupFile ours = {FILE_MATCH};
    const char *path = store_match_path(loading->store, name, false);
    Error problem;
    if (file_is_absent(path))
        path = store_match_path(loading->store, name, true);
    bool is_damaged = file_read(path, MAX_MATCH_BYTES, &ours.bytes, &problem) &&
                      !backup_check_file(&ours, &problem) && problem.code == ERR_DAMAGED;
    buffer_release(&ours.bytes);
    const char *sentence =
        formatted("the damaged file of %s has been put away, as by 'remove'", name);
    if (!is_damaged)
        return true;
    if (!txn_remove(loading->txn, name, loading->error))
        return false;
    loading_note(loading, sentence);
    return true;
}

static bool add(const Loading *loading, const BackupFile *file, char name[static NAME_SIZE]) {
    if (!clear_away_if_damaged(loading, file->stem))
        return false;
    store_choose_name(loading->store, file->stem, name);
    return txn_put(loading->txn, name, file->kind == FILE_ARCHIVED, &file->bytes, loading->error);
}

static bool merge_match(const Loading *loading, const BackupFile *file, const SignedMatch *theirs) {
    char name[NAME_SIZE] = "";
    store_find_mapped(loading->store, theirs->id.text, name);
    if (!name[0] && names_contain(&loading->removed, theirs->id.text)) {
        loading->outcome->known++;
        loading_note(loading, formatted("%s has been removed here, and stays so; "
                                        "'grasshopper restore' undoes that",
                                        file->stem));
        return true;
    }
    if (name[0] && !clear_away_if_damaged(loading, name))
        return false;
    bool is_new = !name[0] || !store_has_match(loading->store, name);
    if (is_new && !add(loading, file, name))
        return false;
    AUTO(StoredMatch) match = {0};
    return txn_load_named(loading->txn, name, &match, loading->error)
               ? join(loading, &match, theirs, is_new)
               : keep_ours(loading, name);
}

bool backup_merge_match(const Loading *loading, const BackupFile *file) {
    AUTO(SignedMatch) theirs = {0};
    return backup_read_match(file, &theirs, loading->error) && merge_match(loading, file, &theirs);
}

/* Removed matches */

/* Leaves `id` empty for a damaged file. Removing that was no choice against the match itself. */
static void read_sound_id(const BackupFile *file, Id *id) {
    AUTO(SignedMatch) copy = {0};
    bool is_sound = backup_read_match(file, &copy, IGNORED);
    *id = is_sound ? copy.id : (Id){""};
}

static bool note_removed(Loading *loading, const char *name) {
    Error *error = loading->error;
    BackupFile file = {0};
    Id id;
    if (!backup_file_identify(&file, name))
        return true;
    bool ok =
        file_read(backup_file_path(loading->store, &file), MAX_PRIVATE_BYTES, &file.bytes, error);
    read_sound_id(&file, &id);
    if (id.text[0])
        names_add(&loading->removed, id.text);
    buffer_release(&file.bytes);
    return ok;
}

bool loading_find_removed(Loading *loading) {
    AUTO(Names) names = {0};
    bool ok = backup_list_kind(loading->store, FILE_REMOVED, &names, loading->error);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = note_removed(loading, names.items[i]);
    return ok;
}

static bool add_removed(const Loading *loading, const BackupFile *file) {
    const char *name = formatted("%.*s", (int)strcspn(file->stem, "."), file->stem);
    unsigned count = store_count_removed(loading->store, name);
    bool ok = true, is_known = false;
    for (unsigned number = 1; ok && !is_known && number <= count; number++) {
        AUTO(Buffer) ours = {0};
        ok = file_read(store_removed_path(loading->store, name, number), MAX_PRIVATE_BYTES, &ours,
                       loading->error);
        is_known = buffer_equal(&ours, &file->bytes);
    }
    return ok && (is_known || file_save(store_removed_path(loading->store, name, count + 1),
                                        &file->bytes, loading->error));
}

/* A copy of a match that the store knows is left out, or `restore` would take it for the latest. */
bool backup_merge_removed(const Loading *loading, const BackupFile *file) {
    char name[NAME_SIZE] = "";
    Id id;
    read_sound_id(file, &id);
    if (id.text[0])
        store_find_mapped(loading->store, id.text, name);
    return name[0] || names_contain(&loading->removed, id.text) || add_removed(loading, file);
}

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

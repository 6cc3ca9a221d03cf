/* Loading a backup into a store. Entries and keys are facts, and the backup may add to them.
 * Routes, plans, settings, a guest's address and a removal are choices, and the store's own stand.
 */
#include "store/backup/backup.h"

#include "core/protocol/merge.h"
#include "store/delivery/findings.h"
#include "store/match/sources.h"

typedef struct {
    const Backup *backup;
    Txn *txn;
    Store *store;
    BackupOutcome *outcome;
    Names *removed; /* the ids of the matches that the user had removed when the loading began */
} Loading;

/* Tells the user of something that the store keeps as it is. Returns true, since loading goes on.
 */
PRINTF_LIKE(2, 3) static bool note(const Loading *loading, const char *format, ...) {
    va_list args;
    va_start(args, format);
    names_include(&loading->outcome->notes, formatted_from(format, args));
    va_end(args);
    return true;
}

/* Tells the user if the backup gives `owner` a route that the store does not. */
static void note_routes(const Loading *loading, const char *owner, const Routes *ours,
                        const Routes *theirs) {
    FOR_EACH (route, theirs)
        if (routes_index(ours, route) == ours->count) {
            note(loading, "%s has other routes there, such as %s; this device keeps its own", owner,
                 route_label(route).text);
            return;
        }
}

/* Ledgers */

/* How the backup's copy of a match compares with the store's. */
typedef struct {
    bool is_later;       /* it has all the store's entries, and more */
    unsigned ply;        /* how far the store's copy had come */
    bool was_unanswered; /* the store had only been invited, and so had chosen nothing */
} Difference;

static void keep_guest(Guest *later, const Guest *own) {
    if (own->stopped || !same_text(own->secret.text, later->secret.text))
        *later = *own;
}

/* Gives the ledger of a later copy the routes, guests and plans of `own`, whose copy had come to
 * `ply`. A route that both have keeps its later progress. */
static void keep_choices(Ledger *later, const Ledger *own, unsigned ply) {
    Ledger progress = *later;
    later->routes.count = 0;
    FOR_EACH (own_state, &own->routes) {
        const RouteState *state = ledger_find(&progress, &own_state->route);
        later->routes.items[later->routes.count++] = state ? *state : *own_state;
    }
    later->reply = own->reply;
    later->person = own->person;
    keep_guest(&later->guest, &own->guest);
    keep_guest(&later->second_guest, &own->second_guest);
    later->plans = own->plans;
    /* The user cannot have cleared a plan that begins at a board which this store never had. */
    FOR_EACH (plan, &progress.plans)
        if (plan->ply > ply && later->plans.count < MAX_PLANS)
            later->plans.items[later->plans.count++] = *plan;
}

static void merge_ledgers(Ledger *ours, const Ledger *theirs, Difference difference) {
    Ledger before = *ours;
    if (difference.is_later) {
        *ours = *theirs;
        if (!difference.was_unanswered)
            keep_choices(ours, &before, difference.ply);
    }
    if (!ours->guest.secret.text[0])
        ours->guest = theirs->guest;
    if (!ours->second_guest.secret.text[0])
        ours->second_guest = theirs->second_guest;
    ours->routes.acknowledged = before.routes.acknowledged;
    if (theirs->routes.acknowledged > before.routes.acknowledged)
        ours->routes.acknowledged = theirs->routes.acknowledged;
    ours->keys.is_host = before.keys.is_host || theirs->keys.is_host;
}

/* Merges the backup's ledger and clock notes of the match, where it has them. */
static bool merge_own_part(const Loading *loading, StoredMatch *match, Difference difference,
                           Error *error) {
    const BackupFile *ledger = backup_find(loading->backup, FILE_LEDGER, stored_id(match));
    const BackupFile *notes = backup_find(loading->backup, FILE_CLOCK_NOTES, stored_id(match));
    AUTO(Contents) saved = {0};
    Routes ours, theirs;
    if ((ledger && !backup_read(ledger, &saved, error)) ||
        (notes && !backup_read(notes, &saved, error)))
        return false;
    clock_notes_merge(&match->clock_notes, &saved.clock_notes);
    if (!ledger)
        return true;
    merge_ledgers(&match->ledger, &saved.ledger, difference);
    ledger_routes(&match->ledger, &ours);
    ledger_routes(&saved.ledger, &theirs);
    if (!game_is_over(&match->copy.game))
        note_routes(loading, match->name, &ours, &theirs);
    return true;
}

/* Matches */

/* A match that cannot be merged stops the loading only if trying again might help. */
static bool skip_match(const Loading *loading, const char *name, const Error *error) {
    if (error->code == ERR_IO)
        return false;
    return note(loading, "%s stays as it is here: %s", name, error->message);
}

static bool join_match(const Loading *loading, const char *name, const SignedMatch *theirs,
                       bool is_new, Error *error) {
    AUTO(StoredMatch) match = {0};
    if (!txn_load_named(loading->txn, name, &match, error))
        return skip_match(loading, name, error);
    const Game *game = &match.copy.game;
    Difference difference = {.ply = game->ply,
                             .was_unanswered = game->phase == PHASE_INVITED &&
                                               !stored_signs_for(&match, game->host)};
    MergeResult result;
    if (!merge_copy(&match.copy, match.signs, &loading->store->key.public, theirs, &result, error))
        return skip_match(loading, name, error);
    EntryCounts joined = stored_counts(&match);
    bool has_grown = !counts_equal(joined, result.before);
    difference.is_later = has_grown && counts_equal(joined, match_counts(&theirs->log));
    if (!merge_own_part(loading, &match, difference, error))
        return false;
    if (is_new || has_grown)
        delivery_note_restored(&match);
    if (!txn_save(loading->txn, &match, error))
        return false;
    if (is_new)
        loading->outcome->added++;
    else if (has_grown)
        loading->outcome->updated++;
    else
        loading->outcome->known++;
    return true;
}

/* Makes way for the backup's copy, if the store's file of that name is damaged. */
static bool remove_if_damaged(const Loading *loading, const char *name, Error *error) {
    FileKind kind = store_has(loading->store, FILE_MATCH, name) ? FILE_MATCH : FILE_ARCHIVED;
    AUTO(Buffer) bytes = {0};
    Error problem;
    if (!file_read(store_path(loading->store, kind, name), MAX_MATCH_BYTES, &bytes, &problem) ||
        backup_check_file(&(BackupFile){kind, .bytes = bytes}, &problem) ||
        problem.code != ERR_DAMAGED)
        return true;
    if (!txn_remove(loading->txn, name, error))
        return false;
    return note(loading, "the damaged file of %s has been put away, as by 'remove'", name);
}

static bool merge_match(const Loading *loading, const BackupFile *file, const SignedMatch *theirs,
                        Error *error) {
    char name[NAME_SIZE] = "";
    store_find_mapped(loading->store, theirs->id.text, name);
    if (!name[0] && names_contain(loading->removed, theirs->id.text)) {
        loading->outcome->known++;
        return note(loading,
                    "%s has been removed here, and stays so; 'grasshopper restore' undoes that",
                    file->stem);
    }
    if (name[0] && !remove_if_damaged(loading, name, error))
        return false;
    bool is_new = !store_has_match(loading->store, name);
    if (is_new) {
        if (!remove_if_damaged(loading, file->stem, error))
            return false;
        store_choose_name(loading->store, file->stem, name);
        if (!txn_put(loading->txn, name, file->kind == FILE_ARCHIVED, &file->bytes, error))
            return false;
    }
    return join_match(loading, name, theirs, is_new, error);
}

/* Guests' matches */

/* Empty unless the file is a running match with a guest. */
static Id guest_match_id(const BackupFile *file) {
    AUTO(Contents) contents = {0};
    if (file->kind != FILE_MATCH || !backup_read(file, &contents, IGNORED))
        return (Id){""};
    const SignedMatch *match = &contents.match;
    bool is_running = match->log.header.kind == MATCH_GUEST && !game_is_over(&match->game);
    return is_running ? match->id : (Id){""};
}

bool backup_list_guest_matches(const Backup *backup, Store *store, Names *ids, Error *error) {
    if (!store_map_ids(store, error))
        return false;
    FOR_EACH (file, backup) {
        char name[NAME_SIZE] = "";
        Id id = guest_match_id(file);
        if (id.text[0])
            store_find_mapped(store, id.text, name);
        if (id.text[0] && !name[0])
            names_add(ids, id.text);
    }
    return true;
}

void backup_drop_matches(Backup *backup, const Names *ids) {
    for (size_t i = backup->count; i-- > 0;) {
        BackupFile *file = &backup->items[i];
        if (names_contain(ids, file->stem) || names_contain(ids, guest_match_id(file).text))
            backup_drop(backup, i);
    }
}

/* Removed matches */

/* Empty for a damaged file, since removing that was no choice against the match itself. */
static Id removed_id(const BackupFile *file) {
    BackupFile as_match = {FILE_MATCH, .bytes = file->bytes};
    AUTO(Contents) contents = {0};
    return backup_read(&as_match, &contents, IGNORED) ? contents.match.id : (Id){""};
}

static bool list_removed_ids(const Store *store, Names *ids, Error *error) {
    AUTO(Backup) removed = {0};
    if (!backup_gather(&removed, store, FILE_REMOVED, error))
        return false;
    FOR_EACH (file, &removed) {
        Id id = removed_id(file);
        if (id.text[0])
            names_add(ids, id.text);
    }
    return true;
}

/* A copy of a match that the store knows is left out, or `restore` would take it for the latest. */
static bool merge_removed(const Loading *loading, const BackupFile *file, Error *error) {
    Store *store = loading->store;
    char known_as[NAME_SIZE] = "";
    Id id = removed_id(file);
    if (id.text[0])
        store_find_mapped(store, id.text, known_as);
    if (known_as[0] || names_contain(loading->removed, id.text))
        return true;
    const char *name = formatted("%.*s", (int)strcspn(file->stem, "."), file->stem);
    for (unsigned number = 1;; number++) {
        const char *path = store_removed_path(store, name, number);
        AUTO(Buffer) ours = {0};
        if (file_is_absent(path))
            return file_save(path, &file->bytes, error);
        if (!file_read(path, MAX_PRIVATE_BYTES, &ours, error))
            return false;
        if (buffer_equal(&ours, &file->bytes))
            return true;
    }
}

/* Other files that both the store and the backup have */

static bool is_about_mail(SettingKey key) {
    const char *name = setting_specs[key].name;
    return scan_text(&name, "mail.");
}

/* A setting that the store lacks agrees with any value, unless the user has commented it out. */
static bool agree(const Settings *ours, const Settings *theirs, SettingKey key) {
    if (!ours->values[key])
        return !theirs->values[key] || !ours->is_commented_out[key];
    return theirs->values[key] && same_text(ours->values[key], theirs->values[key]);
}

/* The mail settings are taken all together or not at all, since a mix of two accounts could send
 * one's password to the other's server. */
static bool merge_settings(const Loading *loading, const Settings *ours, const Settings *theirs,
                           Error *error) {
    bool has_other_account = false;
    for (SettingKey key = 0; key < SETTING_COUNT; key++)
        if (is_about_mail(key) && !agree(ours, theirs, key))
            has_other_account = true;
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        if (!theirs->values[key] || key == SETTING_KEY_SHARED)
            continue;
        if (is_about_mail(key) && has_other_account)
            note(loading, "the mail settings differ, and this device keeps its own");
        else if (!agree(ours, theirs, key))
            note(loading, "%s differs, and this device keeps its own", setting_specs[key].name);
        else if (!ours->values[key] &&
                 !settings_change(loading->store, key, theirs->values[key], error))
            return false;
    }
    return true;
}

static bool merge_contact(const Loading *loading, Contact ours, Contact theirs, Error *error) {
    if (!theirs.is_stored)
        return true;
    if (!ours.is_stored)
        return note(loading, "%s has been forgotten here, and stays so", theirs.name);
    if (!ours.key.text[0] || contact_had_key(&theirs, ours.key.text)) {
        ours.key = theirs.key;
        ours.former = theirs.former;
    }
    if (theirs.key.text[0] && !same_text(ours.key.text, theirs.key.text))
        return note(loading, "%s has another key there; this device keeps its own contact",
                    ours.name);
    note_routes(loading, ours.name, &ours.routes, &theirs.routes);
    return contact_save(loading->store, &ours, error);
}

/* A store that has only been invited, and has not removed the event, also takes over the backup's
 * seat and routes. */
static bool merge_event(const Loading *loading, StoredEvent *ours, StoredEvent *theirs,
                        Error *error) {
    bool keeps_ours = stored_event_takes_part(ours) || ours->is_removed;
    StoredEvent *kept = keeps_ours ? ours : theirs;
    memcpy(theirs->name, ours->name, NAME_SIZE);
    if (!stored_event_merge(kept, keeps_ours ? &theirs->event : &ours->event, error))
        return note(loading, "%s has other pairings there; this device keeps its own", ours->name);
    return stored_event_save(loading->txn, kept, error);
}

static void add_missing_lines(Buffer *ours, const char *theirs) {
    AUTO(Names) lines = {0};
    names_add_lines(&lines, theirs);
    FOR_EACH_NAME (line, &lines)
        if (!strstr(buffer_text(ours), line))
            buffer_printf(ours, "%s\n", line);
}

/* Any file but a match */

static bool copy_file(const Loading *loading, const BackupFile *file, Contents *contents,
                      Error *error) {
    const char *path = store_path(loading->store, file->kind, file->stem);
    if (file->kind == FILE_EVENT) /* another event may have its name here */
        return stored_event_choose_name(loading->store, &contents->event, error) &&
               stored_event_save(loading->txn, &contents->event, error);
    if (file->kind == FILE_SETTINGS) { /* key.shared is about one device, and now there are two */
        AUTO(Buffer) text = {0};
        return settings_add_without(&text, &file->bytes, SETTING_KEY_SHARED, error) &&
               file_save(path, &text, error);
    }
    return file_save(path, &file->bytes, error);
}

/* The damaged bytes are copied aside, not moved, since the file may be a symbolic link. */
static bool keep_damaged(const Loading *loading, const char *path, const Buffer *damaged,
                         Error *error) {
    const char *aside = formatted("%s.damaged", path);
    for (int number = 2; !file_is_absent(aside) && number < 1000; number++)
        aside = formatted("%s.damaged-%d", path, number);
    if (!file_save(aside, damaged, error))
        return false;
    return note(loading, "a damaged file has been replaced, and is kept as '%s'", aside);
}

static bool merge_file(const Loading *loading, const BackupFile *file, Error *error) {
    STRING_SCOPE;
    AUTO(Contents) ours = {0}, theirs = {0};
    if (!backup_read(file, &theirs, error))
        return false;
    if (backup_is_match(file))
        return merge_match(loading, file, &theirs.match, error);
    if (file->kind == FILE_REMOVED)
        return merge_removed(loading, file, error);
    const char *path = store_path(loading->store, file->kind, file->stem);
    AUTO(Buffer) bytes = {0};
    if (file_is_absent(path))
        return copy_file(loading, file, &theirs, error);
    if (!file_read(path, MAX_PRIVATE_BYTES, &bytes, error))
        return false;
    if (buffer_equal(&bytes, &file->bytes))
        return true;
    BackupFile own = *file;
    own.bytes = bytes;
    if (!backup_check_file(&own, error) || !backup_read(&own, &ours, error)) {
        if (error->code != ERR_DAMAGED || !keep_damaged(loading, path, &bytes, error))
            return false;
        return copy_file(loading, file, &theirs, error);
    }
    switch (file->kind) {
    case FILE_SETTINGS:
        return merge_settings(loading, &ours.settings, &theirs.settings, error);
    case FILE_DEFAULT_ROUTES:
        note_routes(loading, "'route --default'", &ours.default_routes, &theirs.default_routes);
        return true;
    case FILE_CONTACT:
        return merge_contact(loading, ours.contact, theirs.contact, error);
    case FILE_EVENT:
        return merge_event(loading, &ours.event, &theirs.event, error);
    case FILE_HANDLED:
        add_missing_lines(&bytes, buffer_text(&file->bytes));
        return file_save(path, &bytes, error);
    default: /* Ledgers and clock notes are merged with their match. Of the rest, ours will do. */
        return true;
    }
}

/* `file` is the backup's key, or NULL. It may take the place of a key that is damaged. */
static bool check_key(Store *store, const BackupFile *file, Error *error) {
    AUTO(Contents) theirs = {0};
    if (!store_load_key(store, error))
        return file && error->code == ERR_DAMAGED;
    if (!file || !store->key.public.text[0])
        return true;
    if (!backup_read(file, &theirs, error))
        return false;
    if (same_text(theirs.key.public.text, store->key.public.text))
        return true;
    error_set(error, ERR_BAD_INPUT,
              "it has another signing key than this device, which can have only one");
    return FAIL_HINT(error,
                     "if this device holds no match to keep, move '%.300s' away and load again; or "
                     "else set GRASSHOPPER_HOME to a new folder",
                     store->data);
}

/* Routes and mailboxes are read afresh, since the store may have passed over what is there for the
 * backup's matches. */
static bool forget_listings(const Store *store, Error *error) {
    AUTO(Names) stems = {0};
    if (!store_list(store, FILE_LISTING, &stems, error))
        return false;
    FOR_EACH_NAME (stem, &stems)
        if (!store_write(store, FILE_LISTING, stem, "", error))
            return false;
    return true;
}

static bool forget_cursors(const Store *store, Error *error) {
    AUTO(Settings) settings = {0};
    Routes mailboxes;
    if (!settings_load(store, &settings, error))
        return error->code != ERR_IO; /* the backup's will replace settings that are damaged */
    routes_of_mailboxes(&mailboxes, &settings);
    FOR_EACH (mailbox, &mailboxes) {
        RouteText spec = route_spec(mailbox);
        if (store_has(store, FILE_CURSOR, spec.text) &&
            !store_write(store, FILE_CURSOR, spec.text, "", error))
            return false;
    }
    return true;
}

bool backup_merge(const Backup *backup, Txn *txn, BackupOutcome *outcome, Error *error) {
    const BackupFile *key = backup_find(backup, FILE_KEY, "");
    Store *store = txn->store;
    AUTO(Names) removed = {0};
    Loading loading = {backup, txn, store, .outcome = outcome, .removed = &removed};
    if (!check_key(store, key, error) || !store_map_ids(store, error) ||
        !list_removed_ids(store, &removed, error))
        return false;
    bool is_fresh = llabs(txn->now - backup->created) < 10 * MINUTE;
    if (key && !devices_note(store, txn->now, !is_fresh, error))
        return false;
    if (!forget_listings(store, error) || !forget_cursors(store, error))
        return false;
    FOR_EACH (file, backup)
        if (!merge_file(&loading, file, error))
            return false;
    return true;
}

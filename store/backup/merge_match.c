/* Merging a backup's matches into the store. Entries are facts, and the longer chain counts.
 * Routes, plans, a guest's address and a removal are choices, and the store's own stand. */
#include "store/backup/merge.h"

#include "core/protocol/merge.h"
#include "store/private_file.h"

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

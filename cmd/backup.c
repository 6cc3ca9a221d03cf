#include <sys/stat.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "core/text/decode.h"
#include "store/backup/backup.h"

static unsigned count_files(const Backup *backup, FileKind kind) {
    unsigned count = 0;
    FOR_EACH (file, backup)
        count += file->kind == kind;
    return count;
}

static const char *plural_of_match(unsigned count) {
    return count == 1 ? "match" : "matches";
}

/* Saving */

static bool gather(App *app, Backup *backup) {
    AUTO(Txn) txn = {0};
    if (!app_begin(app, &txn))
        return false;
    backup->created = txn.now;
    for (FileKind kind = 0; kind < BACKED_UP_KINDS; kind++)
        if (!backup_gather(backup, &app->store, kind, &app->error))
            return false;
    return true;
}

/* With one damaged file in it, `backup load` would refuse the whole backup. */
static void leave_out_damage(App *app, Backup *backup) {
    for (size_t i = backup->count; i-- > 0;) {
        if (backup_check_file(&backup->items[i], &app->error))
            continue;
        error_hint(&app->error, "a new backup leaves it out");
        app_complain(app);
        backup_drop(backup, i);
    }
}

static bool lies_in(const char *path, const char *folder) {
    AUTO_FREE char *file = realpath(path, NULL);
    AUTO_FREE char *root = realpath(folder, NULL);
    const char *rest = file;
    return file && root && scan_text(&rest, root) && rest[0] == '/';
}

static bool refuse_unreadable(const char *path, Error *error) {
    error_wrap(error, ERR_NAME_TAKEN,
               "'%.300s' is not replaced, since it may hold a key or a match", path);
    return FAIL_HINT(error, "save under another name, or delete that file first");
}

/* Whether the file at `path`, if there is one, can be overwritten without loss. */
static bool may_replace(App *app, const Backup *backup, const char *path) {
    Error *error = &app->error;
    struct stat status;
    AUTO(Buffer) contents = {0};
    AUTO(Backup) old = {0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    /* What is no text may be a backup that has been compressed or encrypted. */
    if (!file_read(path, MAX_BACKUP_BYTES, &contents, error) || !text_decode(&contents, error))
        return refuse_unreadable(path, error);
    const char *text = buffer_text(&contents);
    if (!looks_like_backup(text) &&
        (lies_in(path, app->store.data) || lies_in(path, app->store.config)))
        return FAIL(error, ERR_NAME_TAKEN,
                    "'%.700s' is part of your data folder; choose another name", path);
    if (backup_parse(&old, text, error) && backup_check_replaces(backup, &old, &app->store, error))
        return true;
    if (error->code == ERR_NAME_TAKEN)
        return FAIL_WRAP(error, ERR_NAME_TAKEN, "'%.300s' is not replaced", path);
    if (looks_like_backup(text) || text_find_any(text, "grasshopper|\"written_by\""))
        return refuse_unreadable(path, error);
    return !app_is_interactive(app) || app_ask(app, "'%.700s' is no backup. Replace it?", path);
}

static void say_saved(App *app, unsigned matches, bool has_key) {
    app_print(app,
              "Saved %u %s, with your %ssettings and contacts. Keep the file private.\n"
              "On another machine: grasshopper backup load FILE\n",
              matches, plural_of_match(matches), has_key ? "key, " : "");
    if (has_key && !devices_load(&app->store, app_settings_or_defaults(app)))
        app_print(
            app,
            "If you will play on both, run this here: grasshopper config set key.shared yes\n");
}

static bool save(App *app, const char *path) {
    AUTO(Backup) backup = {0};
    AUTO(Buffer) text = {0};
    bool is_piped = same_text(path, "-");
    if (is_piped && (app->json || isatty(STDOUT_FILENO)))
        return app_misused(app, "a backup holds your secrets, so name a file for it");
    if (!gather(app, &backup))
        return false;
    leave_out_damage(app, &backup);
    if (!is_piped && !may_replace(app, &backup, path))
        return false;
    backup_format(&backup, &text);
    if (text.length > MAX_BACKUP_BYTES)
        return FAIL(&app->error, ERR_LIMIT,
                    "a backup has a limit of 128 MB; copy the folders instead");
    if (!is_piped && !output_write(path, &text, PRIVATE_FILE, &app->error))
        return false;

    unsigned matches = count_files(&backup, FILE_MATCH) + count_files(&backup, FILE_ARCHIVED);
    bool has_key = count_files(&backup, FILE_KEY);
    /* A store that has only played locally has no key, and needs none. */
    if (!has_key && !store_check_no_key_is_missing(&app->store, &app->error)) {
        error_hint(&app->error, "this backup lacks it too, so keep your older ones; 'grasshopper "
                                "backup load' brings it back from one");
        app_complain(app);
    }
    app->is_verbatim = is_piped;
    if (is_piped)
        buffer_add(&app->out, buffer_text(&text));
    else
        say_saved(app, matches, has_key);
    json_set_number(app->reply, "matches", matches);
    return true;
}

/* Loading */

/* Turns an error into a refusal of the backup, since the store is not at fault. */
static bool blame_file(const char *path, Error *error) {
    if (!error->hint[0])
        error_hint(error, "give it a file as 'backup save' wrote it, unpacked and unchanged");
    return FAIL_WRAP(error, error->code == ERR_NEWER_FORMAT ? ERR_NEWER_CODE : ERR_BAD_INPUT,
                     "nothing is loaded from '%.300s'", path);
}

static bool read_backup(Backup *backup, const char *path, Error *error) {
    AUTO(Buffer) text = {0};
    if (!input_read(path, MAX_BACKUP_BYTES, &text, error))
        return false;
    if (!text_decode(&text, error) || !backup_parse(backup, buffer_text(&text), error) ||
        !backup_check(backup, error))
        return blame_file(path, error);
    return true;
}

/* A guest's match has one copy, so two devices would each answer the guest from a board of their
 * own. Only the user knows whether the other device is still in use. */
static bool choose_guest_matches(App *app, Backup *backup) {
    AUTO(Names) ids = {0};
    if (!app_is_interactive(app))
        return true;
    if (!backup_list_guest_matches(backup, &app->store, &ids, &app->error))
        return false;
    if (ids.count == 0 || !app_ask(app, "A match with a guest can be played on one device only. "
                                        "Do you still play on the device that saved this backup?"))
        return true;
    backup_drop_matches(backup, &ids);
    app_print(app, "Your guests stay with that device. To move them here, load a new backup.\n");
    return true;
}

/* What the live matches need that a new machine may lack, or cannot share with the old one. */
typedef struct {
    Names missing_folders;
    bool has_guest;
} Survey;

static bool survey_match(App *app, StoredMatch *match, void *context) {
    Survey *survey = context;
    (void)app;
    if (!stored_is_live(match))
        return true;
    survey->has_guest |= seat_any_has_guest(match);
    FOR_EACH (state, &match->ledger.routes)
        if (state->route.kind == ROUTE_FOLDER && file_is_absent(state->route.target))
            names_include(&survey->missing_folders, state->route.target);
    return true;
}

static bool advise(App *app, const Backup *backup) {
    Survey survey = {0};
    bool ok = pick_each(app, PICK_AS_STORED, survey_match, &survey);
    FOR_EACH_NAME (folder, &survey.missing_folders)
        app_print(app,
                  "This shared folder is not here; 'grasshopper contact' can put another in "
                  "its place:\n  %s\n",
                  folder);
    names_release(&survey.missing_folders);
    if (survey.has_guest)
        app_print(app, "A match with a guest is played here now, so play it on no other device.\n");
    if (count_files(backup, FILE_LINK))
        app_say(app, "Your links go on after 'grasshopper sync'. If you have revoked one without a "
                     "server since this backup, revoke it again.");
    app_print(app,
              "If you no longer play on the other device: grasshopper config set key.shared no\n"
              "Go on with: grasshopper play\n");
    return ok;
}

static void report(App *app, const Backup *backup, const BackupOutcome *outcome) {
    app_print(app,
              "Loaded the backup of %s.\n%u %s added, %u brought up to date, %u here already.\n",
              words_time(backup->created), outcome->added, plural_of_match(outcome->added),
              outcome->updated, outcome->known);
    json_set_number(app->reply, "added", outcome->added);
    json_set_number(app->reply, "updated", outcome->updated);
    json_set_number(app->reply, "known", outcome->known);
    cJSON *notes = cJSON_AddArrayToObject(app->reply, "notes");
    FOR_EACH_NAME (note, &outcome->notes) {
        app_warn(app, "%s", note);
        json_append(notes, state_clean_text(note));
    }
}

static bool load(App *app, const char *path) {
    Error *error = &app->error;
    AUTO(Backup) backup = {0};
    BackupOutcome outcome = {0};
    Txn txn;
    if (!read_backup(&backup, path, error) || !choose_guest_matches(app, &backup))
        return false;
    bool ok = app_begin(app, &txn) && backup_merge(&backup, &txn, &outcome, error);
    txn_end(&txn);
    if (ok)
        report(app, &backup, &outcome);
    names_release(&outcome.notes);
    if (ok)
        return advise(app, &backup);
    if (error->code == ERR_BAD_INPUT)
        return blame_file(path, error);
    return FAIL_WRAP(error, error->code, "the backup is not loaded in full");
}

bool cmd_backup(App *app) {
    const char *verb = app->args.words[0], *path = app->args.words[1];
    if (is_among(verb, "save"))
        return save(app, path);
    if (is_among(verb, "load"))
        return load(app, path);
    return app_misused(app, "say save or load");
}

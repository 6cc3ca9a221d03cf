#include <sys/stat.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/text/decode.h"
#include "core/text/text.h"
#include "store/backup/backup.h"
#include "store/match/devices.h"
#include "store/match/seat.h"
#include "store/user_file.h"

static unsigned count_matches(const Backup *backup) {
    unsigned count = 0;
    for (size_t i = 0; i < backup->count; i++)
        count += backup_file_is_match(&backup->files[i]);
    return count;
}

static const char *plural_of_match(unsigned count) {
    return count == 1 ? "match" : "matches";
}

/* Saving */

/* From now on the key may be in use elsewhere. A store that cannot note that is still worth saving.
 */
static bool gather(App *app, Backup *backup) {
    Txn txn;
    bool ok = txn_begin(&txn, &app->store, &app->error) && backup_gather(backup, &txn, &app->error);
    if (ok && backup_find(backup, FILE_KEY, ""))
        (void)devices_note(&app->store, (Devices){txn.now}, IGNORED);
    txn_end(&txn);
    return ok;
}

/* One damaged file would have the whole backup refused. */
static void leave_out_damage(App *app, Backup *backup) {
    for (size_t i = backup->count; i-- > 0;) {
        if (backup_check_file(&backup->files[i], &app->error))
            continue;
        error_hint(&app->error, "a new backup leaves it out");
        app_complain(app);
        buffer_release(&backup->files[i].bytes);
        array_remove(backup->files, &backup->count, i, sizeof *backup->files);
    }
}

static bool lies_in(const char *path, const char *folder) {
    char *file = realpath(path, NULL), *root = realpath(folder, NULL);
    bool inside =
        file && root && strncmp(file, root, strlen(root)) == 0 && file[strlen(root)] == '/';
    free(file);
    free(root);
    return inside;
}

/* Whether a text that is no sound backup could hold a key or a match even so. */
static bool may_be_ours(const char *text) {
    return looks_like_backup(text) || text_find_any(text, "grasshopper|\"written_by\"");
}

static bool fail_unreadable(const char *path, Error *error) {
    error_wrap(error, ERR_NAME_TAKEN,
               "'%.300s' is not replaced, since it may hold a key or a match", path);
    return FAIL_HINT(error, "save under another name, or delete that file first");
}

static bool may_replace_text(App *app, const Backup *backup, const char *path, const char *text) {
    Error *error = &app->error;
    AUTO(Backup) old = {0};
    bool is_backup = backup_parse(&old, text, error);
    bool loses_nothing = is_backup && backup_check_replaces(backup, &old, &app->store, error);
    if (loses_nothing)
        return true;
    if (is_backup && error->code == ERR_NAME_TAKEN)
        return FAIL_WRAP(error, ERR_NAME_TAKEN, "'%.300s' is not replaced", path);
    if (may_be_ours(text))
        return fail_unreadable(path, error);
    return !app_is_interactive(app) || app_ask(app, "'%.700s' is no backup. Replace it?", path);
}

/* A backup that is compressed or encrypted is no text, and so is kept too. */
static bool may_replace(App *app, const Backup *backup, const char *path) {
    struct stat status;
    AUTO(Buffer) text = {0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    if (!file_read(path, MAX_BACKUP_BYTES, &text, &app->error) ||
        !text_decode(&text, &app->error)) {
        buffer_release(&text);
        return fail_unreadable(path, &app->error);
    }
    bool is_in_store = lies_in(path, app->store.data) || lies_in(path, app->store.config);
    return is_in_store && !looks_like_backup(buffer_text(&text))
               ? FAIL(&app->error, ERR_NAME_TAKEN,
                      "'%.700s' is part of the store; choose another name", path)
               : may_replace_text(app, backup, path, buffer_text(&text));
}

static bool write_out(App *app, const Backup *backup, const char *path) {
    AUTO(Buffer) text = {0};
    bool is_piped = strcmp(path, "-") == 0;
    app->is_verbatim = is_piped;
    backup_format(backup, is_piped ? &app->out : &text);
    bool ok = (app->out.length + text.length <= MAX_BACKUP_BYTES ||
               FAIL(&app->error, ERR_LIMIT,
                    "a backup has a limit of 128 MB; copy the folders instead")) &&
              (is_piped || output_write(path, &text, PRIVATE_FILE, &app->error));
    if (!ok)
        buffer_release(&app->out);
    return ok;
}

/* A store that has played only here has no key, and needs none. */
static void report_lost_key(App *app) {
    if (store_check_no_key_is_missing(&app->store, &app->error))
        return;
    error_hint(&app->error, "this backup lacks it too, so keep your older ones; 'grasshopper "
                            "backup load' brings it back from one");
    app_complain(app);
}

static bool save(App *app, Backup *backup, const char *path) {
    bool is_piped = strcmp(path, "-") == 0;
    if (is_piped && (app->json || isatty(STDOUT_FILENO)))
        return app_misused(app, "a backup holds your secrets, so name a file for it");
    if (!gather(app, backup))
        return false;
    leave_out_damage(app, backup);
    if (!(is_piped || may_replace(app, backup, path)) || !write_out(app, backup, path))
        return false;
    unsigned matches = count_matches(backup);
    bool has_key = backup_find(backup, FILE_KEY, "");
    if (!has_key)
        report_lost_key(app);
    if (!is_piped)
        buffer_printf(&app->out,
                      "Saved %u %s, with your %ssettings and contacts. Keep the file private.\n"
                      "On another machine: grasshopper backup load FILE\n",
                      matches, plural_of_match(matches), has_key ? "key, " : "");
    if (!is_piped && app_load_settings(app) && settings_text(&app->settings, SETTING_KEY_SHARED) &&
        !settings_is_on(&app->settings, SETTING_KEY_SHARED))
        buffer_add(
            &app->out,
            "If you will play on both, run this here: grasshopper config unset key.shared\n");
    app_reply(app, cJSON_CreateObject());
    json_set_number(app->reply, "matches", matches);
    return true;
}

/* Loading */

/* The fault is the file's, not our store's. */
static bool blame_file(const char *path, Error *error) {
    if (error->code == ERR_IO)
        return false;
    if (!error->hint[0])
        error_hint(error, "give it a file as 'backup save' wrote it, unpacked and unchanged");
    return FAIL_WRAP(error, error->code == ERR_NEWER_FORMAT ? ERR_NEWER_CODE : ERR_BAD_INPUT,
                     "nothing is loaded from '%.300s'", path);
}

static bool read_in(App *app, Backup *backup, const char *path) {
    AUTO(Buffer) text = {0};
    return input_read(path, MAX_BACKUP_BYTES, &text, &app->error) &&
           ((text_decode(&text, &app->error) &&
             backup_parse(backup, buffer_text(&text), &app->error) &&
             backup_check(backup, &app->error)) ||
            blame_file(path, &app->error));
}

/* What a new machine may lack, and what cannot be shared with the old one. */
typedef struct {
    Names folders;
    bool has_guest;
} Survey;

static bool survey_match(App *app, StoredMatch *match, void *context) {
    (void)app;
    Survey *survey = context;
    survey->has_guest |= stored_is_live(match) && seat_any_has_guest(match);
    for (size_t i = 0; stored_is_live(match) && i < match->ledger.routes.count; i++) {
        const Route *route = &match->ledger.routes.items[i].route;
        if (route_type(route)->target == TARGET_FOLDER && file_is_absent(route->target))
            names_include(&survey->folders, route->target);
    }
    return true;
}

static bool has_link(const Backup *backup) {
    for (size_t i = 0; i < backup->count; i++)
        if (backup->files[i].kind == FILE_LINK)
            return true;
    return false;
}

static bool advise(App *app, const Backup *backup) {
    Survey survey = {0};
    bool ok = pick_each(app, PICK_AS_STORED, survey_match, &survey);
    for (size_t i = 0; i < survey.folders.count; i++)
        buffer_printf(&app->out,
                      "This shared folder is not here; 'grasshopper contact' can put another in "
                      "its place:\n  %s\n",
                      survey.folders.items[i]);
    if (survey.has_guest)
        buffer_add(&app->out, "A guest's match has only one home: sync it on one device alone.\n");
    if (has_link(backup))
        buffer_add(&app->out, "A link that was revoked elsewhere since this backup works here; "
                              "revoke it again.\n");
    buffer_add(&app->out,
               "If you no longer play on the other device: grasshopper config set key.shared no\n"
               "Go on with: grasshopper play\n");
    names_release(&survey.folders);
    return ok;
}

static void report(App *app, const Backup *backup, const BackupOutcome *outcome) {
    cJSON *notes = cJSON_CreateArray();
    buffer_printf(
        &app->out,
        "Loaded the backup of %s.\n%u %s added, %u brought up to date, %u here already.\n",
        words_local_time(backup->created).text, outcome->added, plural_of_match(outcome->added),
        outcome->updated, outcome->known);
    for (size_t i = 0; i < outcome->notes.count; i++) {
        app_warn(app, "%s", outcome->notes.items[i]);
        json_append(notes, state_clean_text(outcome->notes.items[i]));
    }
    app_reply(app, cJSON_CreateObject());
    json_set_number(app->reply, "added", outcome->added);
    json_set_number(app->reply, "updated", outcome->updated);
    json_set_number(app->reply, "known", outcome->known);
    json_set(app->reply, "notes", notes);
}

static bool load(App *app, Backup *backup, const char *path) {
    BackupOutcome outcome = {0};
    Txn txn;
    if (!read_in(app, backup, path))
        return false;
    bool ok = txn_begin(&txn, &app->store, &app->error) &&
              backup_merge(backup, &txn, &outcome, &app->error);
    txn_end(&txn);
    if (ok)
        report(app, backup, &outcome);
    names_release(&outcome.notes);
    if (ok)
        return advise(app, backup);
    if (app->error.code == ERR_BAD_INPUT)
        return blame_file(path, &app->error);
    return FAIL_WRAP(&app->error, app->error.code, "the backup is not loaded in full");
}

bool cmd_backup(App *app) {
    const char *verb = app->args.words[0], *path = app->args.words[1];
    AUTO(Backup) backup = {0};
    if (!is_among(verb, "save load"))
        return app_misused(app, "say save or load");
    return (is_among(verb, "save") ? save : load)(app, &backup, path);
}

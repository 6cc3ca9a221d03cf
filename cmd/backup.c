#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/text/decode.h"
#include "store/backup/backup.h"
#include "store/match/devices.h"
#include "store/match/seat.h"
#include "store/user_file.h"

static unsigned count_matches(const Backup *backup) {
    unsigned count = 0;
    for (size_t i = 0; i < backup->count; i++)
        count += backup->files[i].kind == FILE_MATCH || backup->files[i].kind == FILE_ARCHIVED;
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
static bool leave_out_damage(App *app, Backup *backup) {
    for (size_t i = backup->count; i-- > 0;) {
        if (backup_check_file(&backup->files[i], &app->error))
            continue;
        if (app->error.code == ERR_NO_MEMORY)
            return false;
        error_hint(&app->error, "it is left out of the backup");
        app_complain(app);
        buffer_release(&backup->files[i].bytes);
        array_remove(backup->files, &backup->count, i, sizeof *backup->files);
    }
    return true;
}

typedef enum { HOLDS_NOTHING, HOLDS_BACKUP, HOLDS_OTHER_DATA } Contents;

static Contents contents_of(const char *path) {
    char start[64] = "";
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return HOLDS_NOTHING;
    FILE *file = fopen(path, "r");
    bool is_backup =
        file && fread(start, 1, sizeof start - 1, file) > 0 && strstr(start, "\"backup\"");
    if (file)
        fclose(file);
    return is_backup ? HOLDS_BACKUP : HOLDS_OTHER_DATA;
}

static bool lies_in(const char *path, const char *folder) {
    char *file = realpath(path, NULL), *root = realpath(folder, NULL);
    bool inside =
        file && root && strncmp(file, root, strlen(root)) == 0 && file[strlen(root)] == '/';
    free(file);
    free(root);
    return inside;
}

static bool may_replace_other_data(App *app, const char *path) {
    if (lies_in(path, app->store.data.text) || lies_in(path, app->store.config.text))
        return FAIL(&app->error, ERR_NAME_TAKEN,
                    "'%.700s' is part of the store; choose another name", path);
    return !app_is_interactive(app) || app_ask(app, "'%.700s' is no backup. Replace it?", path);
}

/* On a new machine, "save" is easily typed for "load". */
static bool may_replace(App *app, const Backup *backup, const char *path) {
    Contents contents = contents_of(path);
    if (contents == HOLDS_OTHER_DATA)
        return may_replace_other_data(app, path);
    if (contents == HOLDS_NOTHING || backup_find(backup, FILE_KEY, "") || count_matches(backup) > 0)
        return true;
    error_set(&app->error, ERR_NAME_TAKEN,
              "this store has no key and no match, so '%.700s' is not replaced", path);
    return FAIL_HINT(&app->error, "to bring a store here, use 'grasshopper backup load'");
}

static bool write_out(App *app, const Backup *backup, const char *path) {
    Buffer text = {0};
    bool is_piped = strcmp(path, "-") == 0;
    backup_format(backup, is_piped ? &app->out : &text);
    bool ok = (app->out.length + text.length <= MAX_BACKUP_BYTES ||
               FAIL(&app->error, ERR_LIMIT,
                    "a backup has a limit of 128 MB; copy the folders instead")) &&
              (is_piped || output_write(path, &text, PRIVATE_FILE, &app->error));
    if (!ok)
        buffer_release(&app->out);
    buffer_release(&text);
    return ok;
}

static bool save(App *app, Backup *backup, const char *path) {
    bool is_piped = strcmp(path, "-") == 0;
    if (is_piped && (app->json || isatty(STDOUT_FILENO)))
        return app_misused(app, "a backup holds your secrets, so name a file for it");
    if (!gather(app, backup) || !leave_out_damage(app, backup) ||
        !(is_piped || may_replace(app, backup, path)) || !write_out(app, backup, path))
        return false;
    unsigned matches = count_matches(backup);
    if (!is_piped)
        buffer_printf(&app->out,
                      "Saved %u %s, with your key, settings and contacts. Keep the file private.\n"
                      "On another machine: grasshopper backup load FILE\n",
                      matches, plural_of_match(matches));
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
    if (error->code == ERR_IO || error->code == ERR_NO_MEMORY)
        return false;
    return FAIL_WRAP(error, error->code == ERR_NEWER_FORMAT ? ERR_NEWER_CODE : ERR_BAD_INPUT,
                     "nothing is loaded from '%.300s'", path);
}

static bool read_in(App *app, Backup *backup, const char *path) {
    Buffer text = {0};
    bool ok = input_read(path, MAX_BACKUP_BYTES, &text, &app->error) &&
              ((text_decode(&text, &app->error) &&
                backup_parse(backup, buffer_text(&text), &app->error)) ||
               blame_file(path, &app->error));
    buffer_release(&text);
    return ok;
}

/* What a new machine may lack, and what cannot be shared with the old one. */
typedef struct {
    Names folders;
    bool has_guest;
} Survey;

static bool survey_match(App *app, StoredMatch *match, void *context) {
    Survey *survey = context;
    survey->has_guest |= stored_is_live(match) && seat_any_has_guest(match);
    for (size_t i = 0; stored_is_live(match) && i < match->ledger.route_count; i++) {
        const Route *route = &match->ledger.routes[i].route;
        if (route_type(route)->target == TARGET_FOLDER && file_is_absent(route->target) &&
            !names_include(&survey->folders, route->target, &app->error))
            return false;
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
    Backup backup = {0};
    if (!is_among(verb, "save load"))
        return app_misused(app, "say save or load");
    bool ok = (is_among(verb, "save") ? save : load)(app, &backup, path);
    backup_release(&backup);
    return ok;
}

/* Loading a match checks all of it, except whether the store has it twice, whether it has its key,
 * and the text of encrypted remarks. */

#include "cmd/commands.h"
#include "core/protocol/privacy.h"
#include "store/backup/backup.h"

static bool check_only_copy(App *app, const StoredMatch *match) {
    const char *path = store_match_path(&app->store, match->name, match->archived);
    return store_check_only_copy(&app->store, path, match->name, &app->error) ||
           FAIL_WRAP(&app->error, ERR_DAMAGED, "%s", match->name);
}

/* A match that is over can do without its key, once the store has a new one. */
static bool check_key(App *app, const StoredMatch *match) {
    return (!stored_is_live(match) && app->store.key.public.text[0]) ||
           stored_check_key(match, &app->store, &app->error);
}

static bool check_contents(App *app, const StoredMatch *match) {
    if (!stored_check_complete(match, &app->error))
        return false;
    if (remarks_verify(&match->copy, &app->store.key, &app->error))
        return true;
    error_wrap(&app->error, ERR_DAMAGED, "'%s' is damaged",
               store_match_path(&app->store, match->name, match->archived));
    return FAIL_HINT(&app->error, "restore the file, or take that entry's \"text\" out of it");
}

/* Adds the match's id to `ids` if it is sound. */
static bool count_match(App *app, StoredMatch *match, void *ids) {
    bool has_key = check_key(app, match);
    if (!has_key && !app->store.key.public.text[0])
        return false; /* the key is missing, which need not be said for each match */
    bool is_sound = has_key && check_contents(app, match);
    if (is_sound && !names_contain(ids, stored_id(match)))
        names_add(ids, stored_id(match));
    else if (!is_sound || !check_only_copy(app, match))
        app_complain(app);
    return true;
}

static bool verify_all(App *app) {
    AUTO(Names) ids = {0};
    if (!pick_each(app, PICK_ALL | PICK_COPIES, count_match, &ids) || !app_load_settings(app) ||
        !store_check_records(&app->store, &app->error))
        return false;
    unsigned sound = (unsigned)ids.count;
    app_print(app, "%u %s sound.\n", sound, sound == 1 ? "match is" : "matches are");
    json_set_number(app->reply, "sound", sound);
    return app->status == STATUS_DONE ||
           FAIL(&app->error, ERR_DAMAGED, "some matches cannot be used");
}

static bool verify_one(App *app, StoredMatch *match) {
    if (!check_only_copy(app, match) || !check_key(app, match) || !check_contents(app, match))
        return false;
    app_print(app, "%s is sound.\n", match->name);
    app_reply(app, state_full(match));
    json_set_number(app->reply, "sound", 1);
    return true;
}

bool cmd_verify(App *app) {
    return app->args.count ? pick_and_run(app, stored_is_live, verify_one) : verify_all(app);
}

/* Loading a match checks all of it, so little is left to do here. */
#include "cmd/cli/pick.h"
#include "cmd/commands.h"
#include "cmd/view/state.h"
#include "store/route/contact.h"

static bool count_sound(App *app, StoredMatch *match, void *count) {
    (void)app, (void)match;
    ++*(unsigned *)count;
    return true;
}

static bool verify_all(App *app) {
    unsigned sound = 0;
    Routes routes;
    if (!pick_each(app, PICK_ALL, count_sound, &sound))
        return false;
    if (!app_load_settings(app) || !default_routes_load(&app->store, &routes, &app->error))
        return false;
    buffer_printf(&app->out, "%u %s sound.\n", sound, sound == 1 ? "match is" : "matches are");
    app_reply(app, cJSON_CreateObject());
    json_set_number(app->reply, "sound", sound);
    return app->status == STATUS_DONE ||
           FAIL(&app->error, ERR_DAMAGED, "some matches cannot be used");
}

bool cmd_verify(App *app) {
    StoredMatch match = {0};
    if (app->args.count == 0)
        return verify_all(app);
    bool ok = pick_match(app, app->args.words[0], stored_is_live, &match);
    if (ok) {
        buffer_printf(&app->out, "%s is sound.\n", match.name);
        app_reply(app, state_full(&match));
        json_set_number(app->reply, "sound", 1);
    }
    stored_release(&match);
    return ok;
}

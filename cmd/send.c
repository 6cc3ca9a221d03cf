#include "cmd/cli/act.h"
#include "cmd/commands.h"
#include "cmd/post/sync_pass.h"
#include "cmd/view/state.h"
#include "store/match/delivery.h"

static bool add_if_owed(App *app, void *pass) {
    return !delivery_is_pending(&app->file) || sync_pass_add(app, pass);
}

static bool has_routes(const StoredMatch *file) {
    return stored_is_live(file) && file->ledger.route_count > 0;
}

static bool rewind_match(App *app, const char *word) {
    StoredMatch *file = &app->file;
    if (!act_begin(app, word, has_routes))
        return false;
    for (size_t i = 0; i < file->ledger.route_count; i++)
        delivery_rewind(file, &file->ledger.routes[i]);
    bool ok = file->ledger.route_count == 0 ||
              shelf_save_ledger(&app->store, file, app->now, &app->error);
    store_unlock(&app->store);
    return ok;
}

static void report(App *app) {
    if (!delivery_is_pending(&app->file) && !args_has(&app->args, OPT_QUIET))
        buffer_printf(&app->out, "%s: delivered.\n", app->file.name);
    act_report_owed(app);
}

static bool send_all(App *app, SyncPass *pass) {
    app_reply(app, cJSON_CreateArray());
    if (!pick_each(app, LIVE_MATCHES, add_if_owed, pass) || !sync_pass_run(app, pass))
        return false;
    for (size_t i = 0; i < pass->matches.count; i++) {
        if (!store_load_match(&app->store, pass->matches.items[i], &app->file, &app->error))
            return false;
        report(app);
        json_append(app->reply, state_full(&app->file));
    }
    return true;
}

static bool send_one(App *app, const char *word, SyncPass *pass) {
    StoredMatch *file = &app->file;
    if (!(args_has(&app->args, OPT_AGAIN) ? rewind_match(app, word)
                                          : pick_match(app, word, has_routes)) ||
        !add_if_owed(app, pass) || !sync_pass_run(app, pass) ||
        !store_load_match(&app->store, file->name, file, &app->error))
        return false;
    if (pass->matches.count > 0)
        report(app);
    app_reply(app, state_full(file));
    return true;
}

bool cmd_send(App *app) {
    const char *word = args_shift(&app->args);
    SyncPass pass = {0};
    bool one = word || args_has(&app->args, OPT_AGAIN);
    bool ok = app_load_settings(app) && (one ? send_one(app, word, &pass) : send_all(app, &pass));
    if (ok && pass.matches.count == 0 && !args_has(&app->args, OPT_QUIET))
        buffer_add(&app->out, one && app->file.ledger.route_count == 0
                                  ? "This match has no route. Add one with 'grasshopper route'.\n"
                                  : "Nothing is waiting to be delivered.\n");
    sync_pass_release(&pass);
    return ok;
}

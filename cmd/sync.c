#include "cmd/commands.h"
#include "cmd/sync/loop.h"
#include "cmd/sync/watch.h"

/* It only fetches, and its exit status says whether the match's own routes could be read. */
static bool fetch_one(App *app, StoredMatch *match) {
    AUTO(Sync) sync = {app};
    AUTO(Names) to_come = {0}, name = {0};
    if (args_has(&app->args, OPT_OFFERED) &&
        !routing_add_sources_to_come(&to_come, &app->store, match, &app->error))
        return false;
    sync_add_specs(&sync, &to_come);
    names_add(&name, match->name);
    if (!fetch_match(&sync, match) || !fetch_note_read(&sync, &name) ||
        !store_reload(&app->store, match, &app->error))
        return false;
    bool has_read = ledger_has_two_way_route(&match->ledger)
                        ? sync_has_read(&sync, match, SOURCES_OF_TURNS)
                        : sync_has_read_all(&sync);
    if (app->status != STATUS_STORE) /* what was refused there may have nothing to do with it */
        app->status = has_read ? STATUS_DONE : STATUS_UNDELIVERED;
    app_reply(app, state_full(match));
    return true;
}

static bool shorten_timeout(App *app) {
    int64_t seconds = 0;
    if (!args_duration(&app->args, OPT_TIMEOUT, IN_SECONDS, 1, DAY, &seconds, &app->error))
        return false;
    app->settings.longest_wait = (int)seconds;
    return true;
}

bool cmd_sync(App *app) {
    int64_t interval = 0;
    bool watching = args_has(&app->args, OPT_WATCH), has_match = app->args.count > 0;
    if (!args_duration(&app->args, OPT_INTERVAL, IN_SECONDS, 1, DAY, &interval, &app->error))
        return false;
    if (interval > 0 && !watching)
        return app_misused(app, "--interval goes with --watch");
    if (watching && app->json)
        return app_misused(app, "--watch never ends, so it has no --json");
    if (has_match ? watching : args_has(&app->args, OPT_OFFERED))
        return app_misused(app, "--offered goes with a match, and --watch with none");
    if (!app_load_settings(app) || !shorten_timeout(app))
        return false;
    if (has_match)
        return pick_and_run(app, stored_is_live, fetch_one);
    if (watching)
        watch_run(app, interval);
    AUTO(Sync) sync = {app, .backs_off = true};
    return loop_sync(&sync);
}

#include <signal.h>
#include <unistd.h>

#include "cmd/cli/act.h"
#include "cmd/commands.h"
#include "cmd/post/chores.h"
#include "cmd/post/sync_pass.h"
#include "cmd/view/state.h"
#include "core/base/scan.h"
#include "store/match/delivery.h"
#include "store/route/contact.h"

/* Seconds between the rounds of --watch. A public ntfy server allows a request every five. */
enum { FOLDER_PAUSE = 2, TOPIC_PAUSE = 6, IMAP_PAUSE = 60 };

static bool add_match(App *app, void *pass) {
    return sync_pass_add(app, pass);
}

static bool add_default_sources(App *app, SyncPass *pass) {
    Routes routes;
    bool ok = default_routes_load(&app->store, &routes, &app->error);
    for (size_t i = 0; ok && i < routes.count; i++)
        ok = sync_pass_add_source(app, pass, &routes.items[i]);
    return ok;
}

static bool tend(App *app, void *context) {
    SyncPass *pass = context;
    bool changed = false;
    if (!chores_do(app, !pass->unfetched, &changed))
        app_complain(app);
    return (!changed || names_include(&pass->changed, app->file.name, &app->error)) &&
           sync_pass_add(app, pass);
}

static bool report(App *app, const SyncPass *pass, bool quiet) {
    app_reply(app, cJSON_CreateArray());
    for (size_t i = 0; i < pass->changed.count; i++)
        if (store_load_match(&app->store, pass->changed.items[i], &app->file, &app->error))
            json_append(app->reply, state_full(&app->file));
    for (size_t i = 0; i < pass->matches.count; i++) {
        if (!store_load_match(&app->store, pass->matches.items[i], &app->file, &app->error))
            continue; /* it has been reported, or is gone */
        if (!quiet)
            act_report_owed(app);
        else if (delivery_is_pending(&app->file))
            app_raise(app, STATUS_UNDELIVERED);
    }
    return true;
}

/* The second run delivers what only the first one's news, or the time, has made due. */
static bool sync_once(App *app, SyncPass *pass) {
    if (!pick_each(app, LIVE_MATCHES, add_match, pass) || !add_default_sources(app, pass) ||
        !sync_pass_add_mailboxes(app, pass) || !sync_pass_run(app, pass))
        return false;
    pass->fetch = false;
    names_release(&pass->matches);
    app->hush_damaged = true;
    return pick_each(app, LIVE_MATCHES, tend, pass) && sync_pass_run(app, pass) &&
           report(app, pass, pass->quiet);
}

static unsigned pause_after(const SyncPass *pass) {
    unsigned seconds = 0;
    for (size_t i = 0; i < pass->sources.count; i++) {
        const char *spec = pass->sources.items[i];
        seconds += scan_text(&spec, "ntfy+")   ? TOPIC_PAUSE
                   : scan_text(&spec, "imap+") ? IMAP_PAUSE
                                               : 0;
    }
    return seconds ? seconds : FOLDER_PAUSE;
}

/* The store is sound at every instant, so there is nothing to finish first. */
static void stop(int number) {
    (void)number;
    _exit(STATUS_DONE);
}

/* A lasting failure is reported once, and again after a round that went well. */
_Noreturn static void watch(App *app, unsigned interval) {
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    if (isatty(STDERR_FILENO))
        app_warn(app, "watching for turns; Ctrl-C ends it");
    for (bool quiet = false;;) {
        SyncPass pass = {.fetch = true, .patient = true, .quiet = quiet};
        app->status = STATUS_DONE;
        app->hush_damaged = quiet;
        if (!sync_once(app, &pass) && !quiet)
            app_complain(app);
        app_flush(app);
        quiet = app->status >= STATUS_UNDELIVERED;
        sleep(interval ? interval : pause_after(&pass));
        sync_pass_release(&pass);
    }
}

bool cmd_sync(App *app) {
    int64_t interval = 0;
    bool watching = args_has(&app->args, OPT_WATCH);
    if (!args_number(&app->args, OPT_INTERVAL, 1, DAY, &interval, &app->error))
        return false;
    if (interval > 0 && !watching)
        return command_misused(app, "sync", "--interval goes with --watch");
    if (watching && app->json)
        return command_misused(app, "sync", "--watch never ends, so it has no --json");
    if (!app_load_settings(app))
        return false;
    app->responds_itself = true;
    if (watching)
        watch(app, (unsigned)interval);
    SyncPass pass = {.fetch = true, .patient = true};
    bool ok = sync_once(app, &pass);
    sync_pass_release(&pass);
    return ok;
}

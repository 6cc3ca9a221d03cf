#include "cmd/sync/brief_sync.h"

#include "cmd/sync/loop.h"
#include "store/delivery/backoff.h"

static bool is_server(const Host *host) {
    return host->kind != ROUTE_FOLDER && host->kind != ROUTE_MAILDIR;
}

static void leave_only_reading(App *app, SyncPass *pass, bool spares_servers) {
    for (Host *host = pass->hosts; host < pass->hosts + pass->host_count; host++) {
        names_release(&host->matches);
        if (spares_servers && is_server(host) && host->sources.count > 0)
            host->down = !backoff_allows_poll(&app->store, host->name.text);
        app->fetched.has_spared |= host->down;
    }
}

static void keep_outcome(App *app, const SyncPass *pass) {
    Fetched *fetched = &app->fetched;
    for (const Host *host = pass->hosts; host < pass->hosts + pass->host_count; host++)
        for (size_t i = 0; i < host->sources.count; i++) {
            const char *spec = host->sources.items[i];
            Names *list = names_contain(&pass->read, spec) ? &fetched->read : &fetched->missed;
            names_include(list, spec);
        }
    names_include_all(&fetched->changed, &pass->changed);
    names_include_all(&fetched->changed, &pass->answered);
}

static bool run_fetch(App *app, const FetchPlan *plan, SyncPass *pass) {
    if (plan->is_whole_store ? !sync_add_store(app, pass)
                             : !sync_pass_add_specs(app, pass, &plan->sources))
        return false;
    leave_only_reading(app, pass, plan->only_shows);
    sync_fetch(app, pass);
    if (plan->is_whole_store ? !sync_note_look(app, pass)
                             : !sync_note_read(app, pass, &plan->matches))
        app_complain(app);
    keep_outcome(app, pass);
    return true;
}

static bool fetch(App *app, const FetchPlan *plan) {
    AUTO(SyncPass)
    pass = {.fetch = true,
            .quiet = true,
            .is_brief = true,
            .deadline = time_milliseconds() + FETCH_SECONDS * INT64_C(1000)};
    return run_fetch(app, plan, &pass);
}

static bool take_folder(App *app, const Route *folder, Names *matches, Error *why_none) {
    AUTO(Inbox) inbox = {app};
    Status status = app->status;
    bool ok = inbox_take_folder(&inbox, folder);
    if (ok)
        names_include_all(matches, &inbox.changed);
    if (ok)
        names_include_all(matches, &inbox.known);
    if (ok)
        names_include_all(&app->fetched.changed, &inbox.changed);
    if (ok)
        names_include_all(&app->fetched.matches, &inbox.changed);
    inbox_explain_empty_folder(&inbox, folder, "invitation", why_none);
    app->status = status;
    return ok;
}

static bool mark_hosts(App *app, SyncPass *pass, const Names *specs, bool are_down) {
    Route route;
    for (size_t i = 0; i < specs->count; i++) {
        Host *host = route_from_spec(&route, specs->items[i], &app->error)
                         ? sync_pass_host(pass, &route)
                         : NULL;
        if (!host)
            return false;
        host->down = are_down;
    }
    return true;
}

/* A host of which nothing could be read is not kept waiting for again, and no other for long. */
static void follow_up(App *app, const Names *matches) {
    const Fetched *fetched = &app->fetched;
    AUTO(SyncPass)
    pass = {.does_not_wait = true, .backs_off = true, .quiet = true, .is_brief = true};
    pass.first_run = app->sent; /* what has failed in this command is not tried twice */
    app->settings.longest_wait = FETCH_SECONDS;
    bool ok = mark_hosts(app, &pass, &fetched->missed, true) &&
              mark_hosts(app, &pass, &fetched->read, false);
    if (ok)
        names_include_all(&pass.read, &fetched->read);
    if (ok)
        names_include_all(&pass.changed, &fetched->changed);
    ok = ok && sync_advance(app, &pass, matches);
    if (!ok)
        app_complain(app);
    app->settings.longest_wait = 0;
}

const Fetching brief_sync = {fetch, take_folder, follow_up};

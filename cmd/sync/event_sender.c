#include "cmd/sync/event_sender.h"

#include "cmd/sync/link_sender.h"
#include "cmd/view/event_message.h"
#include "cmd/view/event_words.h"
#include "cmd/view/link_text.h"
#include "store/event/codes.h"
#include "store/event/event_route.h"

/* One outlet */

static bool send_table(Post *post, const OutletView *view, Outcome *outcome) {
    Bulletin bulletin = {view->stored, view->progress};
    Route route = outlet_route(view);
    bool is_news = strcmp(view->outlet->shown.text, outlet_digest(view).text) != 0;
    bool rings = view->outlet->kind == OUTLET_LINK && outlet_has_milestone(view);
    AUTO(Buffer) state = {0}, words = {0};
    link_add_table(&state, &view->link, &view->stored->event, view->progress,
                   outlet_next_serial(view));
    buffer_add(&words, bulletin_summary(&bulletin));
    return post_publish(post, &route, &(Posting){&state, is_news ? SHOWS_NOW_AND_LASTS : LASTS},
                        outcome) &&
           (!rings || link_sender_ring(post, &view->link, &words, outcome));
}

static bool send_bulletin(Post *post, const OutletView *view, Outcome *outcome) {
    const Outlet *outlet = view->outlet;
    AUTO(Buffer) letter = {0};
    Bulletin bulletin = {view->stored, view->progress, &letter, outlet->kind == OUTLET_MAIL,
                         outlet_is_a_leavers(view)};
    Notice notice = {NOTICE_BULLETIN, .time = view->now, .quiet = !outlet_is_owed(view),
                     .bulletin = &bulletin};
    notice.id = id_of(formatted("%s %s %s", view->stored->event.id.text, outlet_digest(view).text,
                                outlet->progress.route.target));
    return (outlet->kind != OUTLET_SHARED ||
            letters_write(post->store, view->stored, view->progress, &letter, &outcome->error)) &&
           post_send(post, &outlet->progress.route, &notice, outcome);
}

static bool record(App *app, StoredEvent *stored, const OutletView *view, bool sent,
                   const Outcome *outcome) {
    Outlet after = *view->outlet;
    Txn txn;
    if (sent)
        outlet_note_sent(&after, view, outcome->kept);
    else
        sender_note_failure(&after.progress, outcome, view->now);
    after.progress.disabled = false; /* nothing could switch it on again */
    bool ok = stored_event_open(&txn, &app->store, stored, &app->error);
    Outlet *outlet = stored_event_outlet(stored, after.kind, after.number);
    if (ok && outlet && strcmp(outlet->progress.route.target, after.progress.route.target) == 0) {
        after.stopped = outlet->stopped;
        *outlet = after;
    }
    return stored_event_close(&txn, stored, ok, &app->error);
}

static bool serve(App *app, SyncPass *pass, Sender *sender, StoredEvent *stored,
                  const OutletView *view) {
    Route route = outlet_route(view);
    Host *host = sync_pass_host(pass, &route);
    Outcome outcome = {0};
    if (!host || host->down || pass->shuns[route.kind] ||
        !sender_may_try(sender, &view->outlet->progress))
        return host != NULL;
    bool sent =
        (link_exists(&view->link) ? send_table : send_bulletin)(&sender->post, view, &outcome);
    host->down = outcome.host_down;
    return record(app, stored, view, sent, &outcome);
}

/* All of them */

static void report_owed(App *app, const SyncPass *pass, const OutletView *view) {
    const Outlet *outlet = view->outlet;
    Route route = outlet_route(view);
    const char *problem = outlet->progress.problem;
    app_raise(app, STATUS_UNDELIVERED);
    if (!pass->quiet && !args_has(&app->args, OPT_QUIET))
        app_warn(app, problem[0] ? "%s: %s: not delivered (%s)" : "%s: %s: not delivered%s",
                 view->stored->name, route_label(&route).text, problem);
}

static bool serve_all(App *app, SyncPass *pass, StoredEvent *stored, const Progress *progress,
                      bool *is_owing) {
    AUTO(Sender)
    sender = {
        {&app->store, &app->settings}, .patient = pass->patient, .failed_since = pass->first_run};
    bool ok = true;
    for (size_t i = 0; ok && i < stored->outlet_count; i++) {
        OutletView view = outlet_view(&app->store, stored, progress, &stored->outlets[i]);
        ok = !outlet_is_due(&view) || serve(app, pass, &sender, stored, &view);
        *is_owing |= outlet_is_due(&view);
    }
    return ok;
}

/* One process at a time does it, so that nobody is told twice. What `progress` shows holds only for
 * the decisions that it was made with; whoever has added one will send for it. */
bool event_sender_serve(App *app, SyncPass *pass, StoredEvent *stored, const Progress *progress,
                        bool *is_owing) {
    Id id = stored->event.id;
    unsigned decisions = stored->event.decision_count;
    int patience = pass->hurried ? 0 : settings_number(&app->settings, SETTING_TIMEOUT) + 1;
    *is_owing = !store_lock_job(&app->store, id.text, patience, &app->error);
    if (*is_owing)
        return !error_is_fault(&app->error);
    bool ok = stored_event_load(&app->store, id.text, stored, &app->error);
    *is_owing = stored->event.decision_count != decisions;
    ok = ok && (*is_owing || serve_all(app, pass, stored, progress, is_owing));
    store_unlock_job(&app->store, id.text);
    return ok;
}

void event_sender_report(App *app, const SyncPass *pass, const StoredEvent *stored,
                         const Progress *progress) {
    for (size_t i = 0; i < stored->outlet_count; i++) {
        OutletView view = outlet_view(&app->store, stored, progress, &stored->outlets[i]);
        if (outlet_is_owed(&view))
            report_owed(app, pass, &view);
    }
}

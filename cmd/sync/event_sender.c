#include "cmd/sync/event_sender.h"

#include "cmd/sync/link_sender.h"
#include "cmd/view/event_message.h"
#include "cmd/view/event_words.h"
#include "cmd/view/link_text.h"
#include "store/event/codes.h"
#include "store/event/event_route.h"

/* One outlet */

static bool send_table(Post *post, const EventRouteView *view, Outcome *outcome) {
    EventMessage event_message = {view->stored, view->progress};
    Route route = event_route_target(view);
    bool is_news = strcmp(view->event_route->shown.text, event_route_digest(view).text) != 0;
    bool rings = view->event_route->kind == EVENT_ROUTE_LINK && event_route_has_milestone(view);
    AUTO(Buffer) state = {0}, words = {0};
    link_add_table(&state, &view->link, &view->stored->event, view->progress,
                   event_route_next_serial(view));
    buffer_add(&words, event_message_summary(&event_message));
    return post_publish(post, &route, &(Posting){&state, is_news ? SHOWS_NOW_AND_LASTS : LASTS},
                        outcome) &&
           (!rings || link_sender_ring(post, &view->link, &words, outcome));
}

static bool send_event_message(Post *post, const EventRouteView *view, Outcome *outcome) {
    const EventRoute *event_route = view->event_route;
    AUTO(Buffer) letter = {0};
    EventMessage event_message = {view->stored, view->progress, &letter,
                                  event_route->kind == EVENT_ROUTE_MAIL,
                                  event_route_is_a_leavers(view)};
    Message message = {MESSAGE_EVENT, .time = view->now, .quiet = !event_route_is_pending(view),
                       .event_message = &event_message};
    message.id =
        id_of(formatted("%s %s %s", view->stored->event.id.text, event_route_digest(view).text,
                        event_route->progress.route.target));
    return (event_route->kind != EVENT_ROUTE_SHARED ||
            event_codes_write(post->store, view->stored, view->progress, &letter,
                              &outcome->error)) &&
           post_send(post, &event_route->progress.route, &message, outcome);
}

static bool record(App *app, StoredEvent *stored, const EventRouteView *view, bool sent,
                   const Outcome *outcome) {
    EventRoute after = *view->event_route;
    Txn txn;
    SendResult result = sender_result(sent, outcome);
    if (sent)
        event_route_note_sent(&after, view, outcome->kept);
    else
        route_note_failure(&after.progress, &result, view->now);
    after.progress.disabled = false; /* nothing could switch it on again */
    bool ok = stored_event_open(&txn, &app->store, stored, &app->error);
    EventRoute *event_route = stored_event_find_route(stored, after.kind, after.number);
    if (ok && event_route &&
        strcmp(event_route->progress.route.target, after.progress.route.target) == 0) {
        after.stopped = event_route->stopped;
        *event_route = after;
    }
    return stored_event_close(&txn, stored, ok, &app->error);
}

static bool serve(App *app, Sync *sync, Sender *sender, StoredEvent *stored,
                  const EventRouteView *view) {
    Route route = event_route_target(view);
    Host *host = sync_host(sync, &route);
    Outcome outcome = {0};
    if (host->down || sync->skips_hosts[route.kind] ||
        !sender_may_try(sender, &view->event_route->progress))
        return true;
    bool sent =
        (link_exists(&view->link) ? send_table : send_event_message)(&sender->post, view, &outcome);
    host->down = outcome.host_down;
    return record(app, stored, view, sent, &outcome);
}

/* All of them */

static void report_pending(App *app, const Sync *sync, const EventRouteView *view) {
    const EventRoute *event_route = view->event_route;
    Route route = event_route_target(view);
    const char *problem = event_route->progress.problem;
    app_raise(app, STATUS_UNDELIVERED);
    if (!sync->quiet && !args_has(&app->args, OPT_QUIET))
        app_warn(app, problem[0] ? "%s: %s: not delivered (%s)" : "%s: %s: not delivered%s",
                 view->stored->name, route_label(&route).text, problem);
}

static bool serve_all(App *app, Sync *sync, StoredEvent *stored, const Progress *progress,
                      bool *is_owing) {
    AUTO(Sender)
    sender = {{&app->store, &app->settings}, sync};
    bool ok = true;
    for (size_t i = 0; ok && i < stored->route_count; i++) {
        EventRouteView view = event_route_view(&app->store, stored, progress, &stored->routes[i]);
        ok = !event_route_is_due(&view) || serve(app, sync, &sender, stored, &view);
        *is_owing |= event_route_is_due(&view);
    }
    return ok;
}

/* One process at a time does it, so that nobody is told twice. What `progress` shows holds only for
 * the decisions that it was made with; whoever has added one will send for it. */
bool event_sender_serve(Sync *sync, StoredEvent *stored, const Progress *progress, bool *is_owing) {
    App *app = sync->app;
    Id id = stored->event.id;
    unsigned decisions = stored->event.decision_count;
    int patience = sync->does_not_wait ? 0 : settings_number(&app->settings, SETTING_TIMEOUT) + 1;
    *is_owing = !store_lock_job(&app->store, id.text, patience, &app->error);
    if (*is_owing)
        return !error_is_fault(&app->error);
    bool ok = stored_event_load(&app->store, id.text, stored, &app->error);
    *is_owing = stored->event.decision_count != decisions;
    ok = ok && (*is_owing || serve_all(app, sync, stored, progress, is_owing));
    store_unlock_job(&app->store, id.text);
    return ok;
}

void event_sender_report(const Sync *sync, const StoredEvent *stored, const Progress *progress) {
    for (size_t i = 0; i < stored->route_count; i++) {
        EventRouteView view =
            event_route_view(&sync->app->store, stored, progress, &stored->routes[i]);
        if (event_route_is_pending(&view))
            report_pending(sync->app, sync, &view);
    }
}

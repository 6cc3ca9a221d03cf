#include "cmd/sync/event_sender.h"

#include "cmd/sync/announce.h"
#include "cmd/sync/link_sender.h"
#include "cmd/view/page.h"
#include "store/delivery/delivery.h"
#include "store/event/exchange.h"
#include "store/event/pending.h"

typedef struct {
    const EventRun *run;
    unsigned decisions; /* for which the run's progress holds. Whoever adds one will send */
    EventRoute route;   /* as it was when the message was prepared */
    RouteState state;   /* its progress, with the place that it leads to */
    EventRouteView view;
    Id digest;
} EventOutlet;

static bool open_event(Txn *txn, Store *store, void *context, Error *error) {
    const EventOutlet *outlet = context;
    return stored_event_open(txn, store, outlet->run->stored, error);
}

static EventRoute *find_route(const EventOutlet *outlet) {
    return stored_event_find_route(outlet->run->stored, outlet->route.kind, outlet->route.number);
}

static const RouteState *next_of_event(void *context) {
    EventOutlet *outlet = context;
    const EventRun *run = outlet->run;
    const EventRoute *route = find_route(outlet);
    if (!route || run->stored->event.decision_count != outlet->decisions)
        return NULL;
    outlet->route = *route;
    outlet->view = event_route_view(&run->sync->app->store, run->stored, &run->reconciled.progress,
                                    &outlet->route);
    outlet->digest = event_route_digest(&outlet->view);
    if (!event_route_is_due(&outlet->view))
        return NULL;
    outlet->state = route->progress;
    outlet->state.route = event_route_target(&outlet->view);
    return &outlet->state;
}

static bool send_table(Post *post, const EventOutlet *outlet, const EventMessage *about,
                       Outcome *outcome) {
    const EventRouteView *view = &outlet->view;
    const Event *event = &view->stored->event;
    const Held *held = &outlet->state.held;
    bool is_guests = outlet->route.kind == EVENT_ROUTE_LINK;
    bool is_news = !held_shows(held, outlet->digest) || held_is_gone(held);
    bool precedes_link = is_guests && !outlet->state.opened;
    AUTO(Buffer) state = {0};
    link_add_table(&state, &view->link, event, view->progress, event_route_next_serial(view));
    Posting posting = {&state, is_news && !precedes_link ? SHOWS_NOW_AND_LASTS : LASTS,
                       event->id.text};
    const char *ring =
        is_guests && event_route_has_milestone(view) ? event_message_summary(about) : NULL;
    return link_sender_post(post, &view->link, &posting, ring, outcome);
}

static bool send_of_event(Post *post, void *context, Outcome *outcome) {
    const EventOutlet *outlet = context;
    const EventRouteView *view = &outlet->view;
    const Route *route = &outlet->state.route;
    AUTO(Buffer) code = {0};
    EventMessage about = {view->stored, view->progress, &view->news, &code,
                          outlet->route.kind == EVENT_ROUTE_MAIL};
    if (link_exists(&view->link))
        return send_table(post, outlet, &about, outcome);
    Message message = {MESSAGE_EVENT, .time = view->now, .quiet = !event_route_is_pending(view),
                       .event_message = &about};
    message.id = id_of(formatted("%s %s %s", view->stored->event.id.text, event_route_subject(view),
                                 route->target));
    if (outlet->route.kind == EVENT_ROUTE_SHARED &&
        !event_codes_write(post->store, view->stored, view->progress, &code, &outcome->error))
        return false;
    return post_send(post, route, &message, outcome);
}

/* The route may have been changed while we were sending. */
static bool note_in_event(Txn *txn, void *context, const SendResult *result, Error *error) {
    const EventOutlet *outlet = context;
    EventRoute *route = find_route(outlet);
    if (route && same_text(route->progress.route.target, outlet->route.progress.route.target))
        event_route_note_result(route, &outlet->view, outlet->digest, result);
    return stored_event_save(txn, outlet->run->stored, error);
}

bool event_sender_serve(EventRun *run, EventAudience audience) {
    static const OutletKind kind = {next_of_event, send_of_event, note_in_event, open_event};
    const StoredEvent *stored = run->stored;
    EventOutlet outlet = {run, stored->event.decision_count};
    for (size_t i = 0; i < stored->route_count; i++) {
        outlet.route = stored->routes[i];
        if (!(audience & 1 << outlet.route.kind) || !next_of_event(&outlet))
            continue;

        if (!sender_serve_here(run->sync, &kind, &outlet, stored->event.id.text))
            return false;
        run->is_unfinished |= next_of_event(&outlet) != NULL;
    }
    run->is_unfinished |= stored->event.decision_count != outlet.decisions;
    return true;
}

/* What an event and the games that this store only hosts have not delivered. */
typedef struct {
    Sync *sync;
    Names *failed, *waiting; /* as for announce_list_pending */
} Backlog;

static bool add_game_to_backlog(void *context, unsigned game, StoredMatch *match, Error *error) {
    const Backlog *backlog = context;
    Sync *sync = backlog->sync;
    (void)game;
    (void)error;
    if (names_contain(&sync->sending, match->name) && stored_is_others_in_event(match) &&
        delivery_is_pending(match) && !sync_was_overtaken(sync, match)) {
        names_include(&sync->summed_up, match->name);
        announce_list_pending(match, backlog->failed, backlog->waiting);
    }
    return true;
}

bool event_sender_report(Sync *sync, const StoredEvent *stored) {
    App *app = sync->app;
    AUTO(Names) failed = {0}, waiting = {0};
    Backlog backlog = {sync, &failed, &waiting};
    Progress progress;
    if (!games_survey((GameWalk){&app->store, NULL, add_game_to_backlog, &backlog}, stored,
                      &progress, &app->error))
        return false;
    for (size_t i = 0; i < stored->route_count; i++) {
        EventRouteView view = event_route_view(&app->store, stored, &progress, &stored->routes[i]);
        const char *problem = stored->routes[i].progress.problem;
        if (!event_route_is_pending(&view))
            continue;
        Route route = event_route_target(&view);
        names_add(problem[0] ? &failed : &waiting,
                  formatted(problem[0] ? "%s: %s: not delivered (%s)" : "%s: %s: not delivered%s",
                            stored->name, route_label(&route).text, problem));
    }
    size_t count = failed.count + waiting.count;
    if (count == 0)
        return true;
    app_raise(app, STATUS_UNDELIVERED);
    if (sync->quiet || app_has(app, OPT_QUIET))
        return true;
    const char *example = failed.count > 0 ? failed.items[0] : waiting.items[0];
    if (count == 1)
        app_warn(app, "%s", example);
    else
        app_warn(app, "%s: %zu deliveries are left for a later 'grasshopper sync', such as %s",
                 stored->name, count, example);
    return true;
}

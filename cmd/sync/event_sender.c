#include "cmd/sync/event_sender.h"

#include "cmd/sync/link_sender.h"
#include "cmd/view/page.h"
#include "cmd/view/screen.h"
#include "store/delivery/linked.h"
#include "store/event/exchange.h"
#include "store/event/pending.h"

typedef struct {
    StoredEvent *stored;
    const Progress *progress;
    unsigned decisions; /* for which `progress` holds. Whoever adds one will send */
    const Store *store;
    EventRoute route; /* as it was when the message was prepared */
    EventRouteView view;
    Id digest;
} EventOutlet;

static bool open_event(Txn *txn, Store *store, void *context, Error *error) {
    const EventOutlet *outlet = context;
    return stored_event_open(txn, store, outlet->stored, error);
}

static EventRoute *find_route(const EventOutlet *outlet) {
    return stored_event_find_route(outlet->stored, outlet->route.kind, outlet->route.number);
}

static const RouteState *next_of_event(void *context) {
    EventOutlet *outlet = context;
    const EventRoute *route = find_route(outlet);
    if (!route || outlet->stored->event.decision_count != outlet->decisions)
        return NULL;
    outlet->route = *route;
    outlet->view =
        event_route_view(outlet->store, outlet->stored, outlet->progress, &outlet->route);
    outlet->digest = event_route_digest(&outlet->view);
    return event_route_is_due(&outlet->view) ? &outlet->route.progress : NULL;
}

static bool send_table(Post *post, const EventRouteView *view, Outcome *outcome) {
    Route route = event_route_target(view);
    const Held *held = &view->event_route->progress.held;
    bool is_news = !held_shows(held, event_route_digest(view)) || held_is_gone(held);
    AUTO(Buffer) state = {0}, words = {0};
    link_add_table(&state, &view->link, &view->stored->event, view->progress,
                   event_route_next_serial(view));
    bool precedes_link =
        view->event_route->kind == EVENT_ROUTE_LINK && !view->event_route->progress.opened;
    Posting posting = {&state, is_news && !precedes_link ? SHOWS_NOW_AND_LASTS : LASTS,
                       view->stored->event.id.text};
    if (!post_publish(post, &route, &posting, outcome))
        return false;
    if (view->event_route->kind != EVENT_ROUTE_LINK || !event_route_has_milestone(view))
        return true;
    buffer_add(&words,
               event_message_summary(&(EventMessage){view->stored, view->progress, &view->news}));
    return link_sender_ring(post, &view->link, &words, outcome);
}

static bool send_message(Post *post, const EventRouteView *view, Outcome *outcome) {
    EventRouteKind kind = view->event_route->kind;
    const Route *route = &view->event_route->progress.route;
    AUTO(Buffer) code = {0};
    EventMessage about = {view->stored, view->progress, &view->news, &code,
                          kind == EVENT_ROUTE_MAIL};
    Message message = {MESSAGE_EVENT, .time = view->now, .quiet = !event_route_is_pending(view),
                       .event_message = &about};
    message.id = id_of(formatted("%s %s %s", view->stored->event.id.text, event_route_subject(view),
                                 route->target));
    if (kind == EVENT_ROUTE_SHARED &&
        !event_codes_write(post->store, view->stored, view->progress, &code, &outcome->error))
        return false;
    return post_send(post, route, &message, outcome);
}

static bool send_of_event(Post *post, void *context, Outcome *outcome) {
    const EventRouteView *view = &((const EventOutlet *)context)->view;
    return (link_exists(&view->link) ? send_table : send_message)(post, view, outcome);
}

/* The route may have been changed while we were sending. */
static bool note_in_event(Txn *txn, void *context, const SendResult *result, Error *error) {
    const EventOutlet *outlet = context;
    EventRoute *route = find_route(outlet);
    if (route && same_text(route->progress.route.target, outlet->route.progress.route.target))
        event_route_note_result(route, &outlet->view, outlet->digest, result);
    return stored_event_save(txn, outlet->stored, error);
}

bool event_sender_serve(Sync *sync, StoredEvent *stored, const Progress *progress,
                        EventAudience audience, bool *is_unfinished) {
    static const OutletKind kind = {open_event, next_of_event, send_of_event, note_in_event};
    EventOutlet outlet = {stored, progress, stored->event.decision_count, &sync->app->store};
    for (size_t i = 0; i < stored->route_count; i++) {
        outlet.route = stored->routes[i];
        if (!(audience & 1 << outlet.route.kind) || !next_of_event(&outlet))
            continue;
        Route route = event_route_target(&outlet.view);
        if (!sender_serve_here(sync, &kind, &outlet, &route, stored->event.id.text))
            return false;
        *is_unfinished |= next_of_event(&outlet) != NULL;
    }
    *is_unfinished |= stored->event.decision_count != outlet.decisions;
    return true;
}

/* What an event and the games that this store only hosts have not delivered. */
typedef struct {
    Sync *sync;
    unsigned count;
    char example[2 * PROBLEM_SIZE]; /* where one of them was to go, and why it has not */
    bool has_problem;               /* the example says why */
} Backlog;

static void add_to_backlog(Backlog *backlog, const char *example, bool has_problem) {
    backlog->count++;
    if (!backlog->example[0] || (has_problem && !backlog->has_problem)) {
        text_copy_cut(backlog->example, sizeof backlog->example, example);
        backlog->has_problem = has_problem;
    }
}

static bool add_game_to_backlog(void *context, unsigned game, StoredMatch *match, Error *error) {
    Backlog *backlog = context;
    (void)game;
    (void)error;
    if (!names_contain(&backlog->sync->sending, match->name) || !stored_is_others_in_event(match) ||
        !delivery_is_pending(match) || sync_was_overtaken(backlog->sync, match))
        return true;
    names_include(&backlog->sync->summed_up, match->name);
    FOR_EACH (state, &match->ledger.routes)
        if (delivery_count_pending(match, state) || delivery_has_lapsed(match, state))
            add_to_backlog(backlog, formatted("%s: %s", match->name, screen_route(match, state)),
                           state->problem[0]);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_pending(match, kind))
            add_to_backlog(backlog, formatted("%s: %s", match->name, screen_link(match, kind)),
                           match->ledger.links[kind].progress.problem[0]);
    return true;
}

bool event_sender_report(Sync *sync, const StoredEvent *stored) {
    App *app = sync->app;
    Backlog backlog = {sync};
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
        add_to_backlog(
            &backlog,
            formatted(problem[0] ? "%s: %s: not delivered (%s)" : "%s: %s: not delivered%s",
                      stored->name, route_label(&route).text, problem),
            problem[0]);
    }
    if (backlog.count > 0)
        app_raise(app, STATUS_UNDELIVERED);
    if (backlog.count == 0 || sync->quiet || app_has(app, OPT_QUIET))
        return true;
    if (backlog.count == 1)
        app_warn(app, "%s", backlog.example);
    else
        app_warn(app, "%s: %u deliveries are left for a later 'grasshopper sync', such as %s",
                 stored->name, backlog.count, backlog.example);
    return true;
}

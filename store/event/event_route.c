#include "store/event/event_route.h"

#include "store/event/codes.h"

static bool is_link(const EventRoute *event_route) {
    return event_route->kind == EVENT_ROUTE_LINK || event_route->kind == EVENT_ROUTE_WATCH;
}

/* A link that is damaged counts as none, and is left to `sync` and `verify` to report. */
EventRouteView event_route_view(const Store *store, const StoredEvent *stored,
                                const Progress *progress, const EventRoute *event_route) {
    EventRouteView view = {stored, progress, event_route, .now = time_now()};
    const Event *event = &stored->event;
    if (event_route->kind == EVENT_ROUTE_LINK)
        (void)link_load(store, LINK_GUEST, event->roster.entrants[event_route->number].name,
                        &view.link, IGNORED);
    if (event_route->kind == EVENT_ROUTE_WATCH)
        (void)link_load(store, LINK_WATCH, event->id.text, &view.link, IGNORED);
    return view;
}

Route event_route_target(const EventRouteView *view) {
    return is_link(view->event_route) ? link_route(&view->link, TOPIC_STATES)
                                      : view->event_route->progress.route;
}

static const char *scores_text(const Crosstable *table) {
    char scores[MAX_GAMES + 1] = "";
    for (unsigned i = 0; i < table->game_count; i++)
        scores[i] = (char)(table->games[i].is_disputed && !table->games[i].decided
                               ? '?'
                               : '0' + fixture_score(&table->games[i]));
    return formatted("%s", scores);
}

bool event_route_is_a_leavers(const EventRouteView *view) {
    return view->event_route->kind == EVENT_ROUTE_MAIL &&
           event_withdrawal(&view->stored->event, view->event_route->number);
}

Id event_route_digest(const EventRouteView *view) {
    const StoredEvent *stored = view->stored;
    const char *scores = scores_text(&view->progress->table);
    unsigned decisions = stored->event.decision_count;
    if (view->event_route->kind == EVENT_ROUTE_SHARED)
        return id_of(formatted("%s %u", stored->key.text,
                               stored_event_is_ours(stored) ? decisions : stored->seat));
    if (is_link(view->event_route))
        return id_of(formatted("%s %u %s", view->link.secret.text, decisions, scores));
    if (view->progress->phase == PHASE_FINISHED)
        return id_of(scores);
    return id_of(event_route_is_a_leavers(view) ? "withdrawn" : "");
}

static bool has_other_digest(const EventRouteView *view) {
    return strcmp(view->event_route->shown.text, event_route_digest(view).text) != 0;
}

/* An end that a ruling has changed is told again. */
bool event_route_has_milestone(const EventRouteView *view) {
    if (view->progress->phase == PHASE_FINISHED)
        return !view->event_route->has_had_end || has_other_digest(view);
    return view->progress->phase == PHASE_PLAYING &&
           (!view->event_route->progress.opened ||
            (event_route_is_a_leavers(view) && has_other_digest(view)));
}

static bool is_in_use(const EventRouteView *view) {
    const EventRoute *event_route = view->event_route;
    bool is_guests = event_route->kind == EVENT_ROUTE_MAIL || event_route->kind == EVENT_ROUTE_LINK;
    if (is_guests && (event_route->stopped || view->progress->phase == PHASE_INVITED ||
                      !event_pairs(&view->stored->event, event_route->number)))
        return false;
    return event_route->kind == EVENT_ROUTE_SHARED
               ? !stored_event_has_lost_seat(view->stored)
               : !is_link(event_route) || link_has_relay(&view->link);
}

bool event_route_is_pending(const EventRouteView *view) {
    EventRouteKind kind = view->event_route->kind;
    return is_in_use(view) && (kind == EVENT_ROUTE_SHARED || kind == EVENT_ROUTE_WATCH
                                   ? has_other_digest(view)
                                   : event_route_has_milestone(view));
}

/* A time from the future was noted under a wrong clock. */
static bool was_told_before(const EventRouteView *view, Time span) {
    Time told = view->event_route->progress.told;
    return view->now >= told + span || view->now < told;
}

/* A member who has the final table has nothing more to ask for. */
static bool event_code_is_stale(const EventRouteView *view) {
    const Route *route = &view->event_route->progress.route;
    if (view->progress->phase == PHASE_FINISHED && !stored_event_is_ours(view->stored))
        return false;
    return was_told_before(view, EVENT_CODE_INTERVAL) ||
           (route_type(route)->target == TARGET_FOLDER &&
            file_is_absent(event_codes_folder_file(view->stored, route)));
}

/* A guest's link gets a new table once a day, to spare the relay. */
static bool link_is_stale(const EventRouteView *view) {
    const RouteState *progress = &view->event_route->progress;
    return was_told_before(view, (progress->expires - progress->told) * 5 / 6) ||
           (has_other_digest(view) && was_told_before(view, DAY));
}

bool event_route_is_due(const EventRouteView *view) {
    if (!is_in_use(view) || event_route_is_pending(view))
        return is_in_use(view);
    return view->event_route->kind == EVENT_ROUTE_SHARED
               ? event_code_is_stale(view)
               : is_link(view->event_route) && link_is_stale(view);
}

Time event_route_next_serial(const EventRouteView *view) {
    return time_max(view->now, view->event_route->serial + 1);
}

void event_route_note_sent(EventRoute *event_route, const EventRouteView *view, Time kept) {
    event_route->serial = event_route_next_serial(view);
    event_route->shown = event_route_digest(view);
    event_route->has_had_end = view->progress->phase == PHASE_FINISHED;
    event_route->progress.opened = view->progress->phase != PHASE_INVITED;
    event_route->progress.told = view->now;
    event_route->progress.expires = kept ? time_min(view->now + kept, TIME_MAX) : 0;
    route_forget_failures(&event_route->progress);
}

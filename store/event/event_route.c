#include "store/event/event_route.h"

#include "store/event/codes.h"

static bool is_link(const Outlet *outlet) {
    return outlet->kind == OUTLET_LINK || outlet->kind == OUTLET_WATCH;
}

/* A link that is damaged counts as none, and is left to `sync` and `verify` to report. */
OutletView outlet_view(const Store *store, const StoredEvent *stored, const Progress *progress,
                       const Outlet *outlet) {
    OutletView view = {stored, progress, outlet, .now = time_now()};
    const Event *event = &stored->event;
    if (outlet->kind == OUTLET_LINK)
        (void)link_load(store, LINK_GUEST, event->roster.entrants[outlet->number].name, &view.link,
                        IGNORED);
    if (outlet->kind == OUTLET_WATCH)
        (void)link_load(store, LINK_WATCH, event->id.text, &view.link, IGNORED);
    return view;
}

Route outlet_route(const OutletView *view) {
    return is_link(view->outlet) ? link_route(&view->link, TOPIC_STATES)
                                 : view->outlet->progress.route;
}

static const char *scores_text(const Crosstable *table) {
    char scores[MAX_GAMES + 1] = "";
    for (unsigned i = 0; i < table->game_count; i++)
        scores[i] = (char)(table->games[i].is_disputed && !table->games[i].decided
                               ? '?'
                               : '0' + fixture_score(&table->games[i]));
    return formatted("%s", scores);
}

bool outlet_is_a_leavers(const OutletView *view) {
    return view->outlet->kind == OUTLET_MAIL &&
           event_withdrawal(&view->stored->event, view->outlet->number);
}

Id outlet_digest(const OutletView *view) {
    const StoredEvent *stored = view->stored;
    const char *scores = scores_text(&view->progress->table);
    unsigned decisions = stored->event.decision_count;
    if (view->outlet->kind == OUTLET_SHARED)
        return id_of(formatted("%s %u", stored->key.text,
                               stored_event_is_ours(stored) ? decisions : stored->seat));
    if (is_link(view->outlet))
        return id_of(formatted("%s %u %s", view->link.secret.text, decisions, scores));
    if (view->progress->phase == PHASE_FINISHED)
        return id_of(scores);
    return id_of(outlet_is_a_leavers(view) ? "withdrawn" : "");
}

static bool has_other_digest(const OutletView *view) {
    return strcmp(view->outlet->shown.text, outlet_digest(view).text) != 0;
}

/* An end that a ruling has changed is told again. */
bool outlet_has_milestone(const OutletView *view) {
    if (view->progress->phase == PHASE_FINISHED)
        return !view->outlet->has_had_end || has_other_digest(view);
    return view->progress->phase == PHASE_PLAYING &&
           (!view->outlet->progress.opened ||
            (outlet_is_a_leavers(view) && has_other_digest(view)));
}

static bool is_in_use(const OutletView *view) {
    const Outlet *outlet = view->outlet;
    bool is_guests = outlet->kind == OUTLET_MAIL || outlet->kind == OUTLET_LINK;
    if (is_guests && (outlet->stopped || view->progress->phase == PHASE_INVITED ||
                      !event_pairs(&view->stored->event, outlet->number)))
        return false;
    return outlet->kind == OUTLET_SHARED ? !stored_event_has_lost_seat(view->stored)
                                         : !is_link(outlet) || link_has_relay(&view->link);
}

bool outlet_is_owed(const OutletView *view) {
    OutletKind kind = view->outlet->kind;
    return is_in_use(view) &&
           (kind == OUTLET_SHARED || kind == OUTLET_WATCH ? has_other_digest(view)
                                                          : outlet_has_milestone(view));
}

/* A time from the future was noted under a wrong clock. */
static bool was_told_before(const OutletView *view, Time span) {
    Time told = view->outlet->progress.told;
    return view->now >= told + span || view->now < told;
}

/* A member who has the final table has nothing more to ask for. */
static bool letter_is_stale(const OutletView *view) {
    const Route *route = &view->outlet->progress.route;
    if (view->progress->phase == PHASE_FINISHED && !stored_event_is_ours(view->stored))
        return false;
    return was_told_before(view, LETTER_INTERVAL) ||
           (route_type(route)->target == TARGET_FOLDER &&
            file_is_absent(letters_folder_file(view->stored, route)));
}

/* A guest's link gets a new table once a day, to spare the relay. */
static bool link_is_stale(const OutletView *view) {
    const RouteState *progress = &view->outlet->progress;
    return was_told_before(view, (progress->expires - progress->told) * 5 / 6) ||
           (has_other_digest(view) && was_told_before(view, DAY));
}

bool outlet_is_due(const OutletView *view) {
    if (!is_in_use(view) || outlet_is_owed(view))
        return is_in_use(view);
    return view->outlet->kind == OUTLET_SHARED ? letter_is_stale(view)
                                               : is_link(view->outlet) && link_is_stale(view);
}

Time outlet_next_serial(const OutletView *view) {
    return time_max(view->now, view->outlet->serial + 1);
}

void outlet_note_sent(Outlet *outlet, const OutletView *view, Time kept) {
    outlet->serial = outlet_next_serial(view);
    outlet->shown = outlet_digest(view);
    outlet->has_had_end = view->progress->phase == PHASE_FINISHED;
    outlet->progress.opened = view->progress->phase != PHASE_INVITED;
    outlet->progress.told = view->now;
    outlet->progress.expires = kept ? time_min(view->now + kept, TIME_MAX) : 0;
    route_forget_failures(&outlet->progress);
}

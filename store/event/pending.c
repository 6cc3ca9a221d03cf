#include "store/event/pending.h"

#include "store/event/seats.h"

/* How often an event code is sent again, to say how much of each game we have. */
#define EVENT_CODE_INTERVAL (2 * DAY)

static bool is_kind(const EventRouteView *view, EventRouteKind kind) {
    return view->event_route->kind == kind;
}

static bool is_link(const EventRouteView *view) {
    return is_kind(view, EVENT_ROUTE_LINK) || is_kind(view, EVENT_ROUTE_WATCH);
}

static bool is_over(const EventRouteView *view) {
    return view->progress->phase == PHASE_FINISHED;
}

static bool is_a_leavers(const EventRouteView *view) {
    return is_kind(view, EVENT_ROUTE_MAIL) &&
           event_withdrawal(&view->stored->event, view->event_route->number);
}

/* Results and rounds */

static Score score_told(const EventRoute *route, unsigned game) {
    return game < strlen(route->scores) ? (Score)(route->scores[game] - '0') : SCORE_NONE;
}

static void note_score(EventRoute *route, unsigned game, Score score) {
    for (size_t i = strlen(route->scores); i < game; i++)
        route->scores[i] = '0';
    route->scores[game] = (char)('0' + score);
}

static EventNews find_news(const EventRouteView *view) {
    const EventRoute *route = view->event_route;
    const Progress *progress = view->progress;
    EventNews news = {is_over(view)        ? NEWS_OF_END
                      : is_a_leavers(view) ? NEWS_OF_LEAVING
                                           : NEWS_OF_START};
    if (!is_kind(view, EVENT_ROUTE_CHANNEL))
        return news;
    bool takes_many = route_type(&route->progress.route)->batch_bytes > 0;
    bool takes_all_with_end = takes_many && is_over(view);
    if (!route->progress.opened && !takes_all_with_end)
        return (EventNews){NEWS_OF_START};

    for (unsigned i = 0; i < progress->table.game_count && (takes_many || news.game_count == 0);
         i++) {
        Score score = fixture_score(&progress->table.games[i]);
        if (score && score != score_told(route, i))
            news.games[news.game_count++] = i;
    }
    if (takes_all_with_end)
        return news;
    if (progress->open_rounds > route->rounds && !is_over(view) &&
        (takes_many || news.game_count == 0))
        news.round = progress->open_rounds;
    if (news.game_count > 0 || news.round)
        news.kind = news.game_count > 0 ? NEWS_OF_RESULT : NEWS_OF_ROUND;
    return news;
}

static void note_news(EventRoute *route, const EventRouteView *view) {
    const EventNews *news = &view->news;
    const Crosstable *table = &view->progress->table;
    for (unsigned i = 0; i < news->game_count; i++)
        note_score(route, news->games[i], fixture_score(&table->games[news->games[i]]));
    if (news->round || news->kind == NEWS_OF_END)
        route->rounds = view->progress->open_rounds;
    else if (news->kind == NEWS_OF_START)
        route->rounds = view->stored->event.roster.by_rounds ? 1 : table->rounds;
}

void event_catch_up_channels(StoredEvent *stored, const Progress *progress) {
    for (size_t i = 0; i < stored->route_count; i++) {
        EventRoute *route = &stored->routes[i];
        if (route->kind != EVENT_ROUTE_CHANNEL || !route->progress.opened)
            continue;
        for (unsigned game = 0; game < progress->table.game_count; game++) {
            Score score = fixture_score(&progress->table.games[game]);
            if (!route->rounds || (!score && score_told(route, game)))
                note_score(route, game, score);
        }
        if (!route->rounds)
            route->rounds = progress->open_rounds;
    }
}

/* Any route */

/* A link that is damaged counts as none, and is left to `sync` and `verify` to report. */
EventRouteView event_route_view(const Store *store, const StoredEvent *stored,
                                const Progress *progress, const EventRoute *event_route) {
    EventRouteView view = {stored, progress, event_route, .now = time_now()};
    if (event_route->kind == EVENT_ROUTE_SHARED)
        view.away = holiday_load(store).until;
    if (event_route->kind == EVENT_ROUTE_LINK)
        (void)link_load(store, LINK_GUEST, stored_event_link_subject(stored, event_route->number),
                        &view.link, IGNORED);
    if (event_route->kind == EVENT_ROUTE_WATCH)
        (void)link_load(store, LINK_WATCH, stored->event.id.text, &view.link, IGNORED);
    if (progress)
        view.news = find_news(&view);
    return view;
}

Route event_route_target(const EventRouteView *view) {
    return is_link(view) ? link_route(&view->link, TOPIC_STATES)
                         : view->event_route->progress.route;
}

/* The digests are stored, so a change to these texts would send every message again. */
Id event_route_digest(const EventRouteView *view) {
    const StoredEvent *stored = view->stored;
    const Crosstable *table = &view->progress->table;
    unsigned decisions = stored->event.decision_count;
    char scores[MAX_GAMES + 1] = "";
    for (unsigned i = 0; i < table->game_count; i++) {
        const Fixture *game = &table->games[i];
        scores[i] = (char)(game->is_disputed && !game->decided ? '?' : '0' + fixture_score(game));
    }
    if (is_kind(view, EVENT_ROUTE_SHARED))
        return id_of(formatted("%s %s%u%.0lld", stored->key.text, stored->signs_up_as,
                               stored_event_is_ours(stored) ? decisions : stored->seat,
                               (long long)view->away));
    if (is_link(view))
        return id_of(formatted("%s %u %s", view->link.secret.text, decisions, scores));
    if (is_over(view))
        return id_of(scores);
    return id_of(is_a_leavers(view) ? "withdrawn" : "");
}

const char *event_route_subject(const EventRouteView *view) {
    const EventNews *news = &view->news;
    const char *subject = formatted("round %u", news->round);
    for (unsigned i = 0; i < news->game_count; i++)
        subject = formatted("%s, %u %d", subject, news->games[i],
                            (int)fixture_score(&view->progress->table.games[news->games[i]]));
    if (news->kind == NEWS_OF_RESULT || news->kind == NEWS_OF_ROUND)
        return subject;
    return formatted("%d %s", (int)news->kind, event_route_digest(view).text);
}

static bool has_other_digest(const EventRouteView *view) {
    return !same_text(view->event_route->progress.held.state.text, event_route_digest(view).text);
}

bool event_route_has_milestone(const EventRouteView *view) {
    if (is_over(view)) /* an end that a ruling has changed is told again */
        return !view->event_route->has_had_end || has_other_digest(view);
    return view->progress->phase == PHASE_PLAYING &&
           (!view->event_route->progress.opened || (is_a_leavers(view) && has_other_digest(view)));
}

/* A request that the organiser's store has turned down stays, since the organiser may relent. */
static bool is_heeded(const StoredEvent *stored) {
    const char *name = stored_event_asked_name(stored);
    return name && seats_check(&stored->event, name, &stored->key, IGNORED);
}

static bool is_in_use(const EventRouteView *view) {
    if (is_kind(view, EVENT_ROUTE_SHARED))
        return stored_event_is_ours(view->stored) || is_heeded(view->stored);
    if (event_route_is_guests(view->event_route) &&
        (view->event_route->stopped || view->progress->phase == PHASE_INVITED ||
         !event_pairs(&view->stored->event, view->event_route->number)))
        return false;
    return !is_link(view) || link_has_relay(&view->link);
}

bool event_route_is_pending(const EventRouteView *view) {
    if (!is_in_use(view))
        return false;
    if (is_kind(view, EVENT_ROUTE_SHARED) || is_kind(view, EVENT_ROUTE_WATCH))
        return has_other_digest(view);
    return view->news.game_count > 0 || view->news.round || event_route_has_milestone(view);
}

bool event_route_is_due(const EventRouteView *view) {
    const RouteState *state = &view->event_route->progress;
    Time age = view->now - state->told;
    if (!is_in_use(view))
        return false;
    if (event_route_is_pending(view))
        return true;
    /* A link's table is sent again before the relay forgets it, and for mere scores once a day, to
     * spare the relay. An age below zero means that the last time was noted under a wrong clock. */
    if (is_link(view))
        return age < 0 || held_needs_renewal(&state->held, view->now) ||
               (age >= DAY && has_other_digest(view));
    /* Otherwise only codes are repeated, and a member who has the final table needs to send none.
     */
    if (!is_kind(view, EVENT_ROUTE_SHARED) ||
        (is_over(view) && !stored_event_is_ours(view->stored)))
        return false;
    return age < 0 || age >= EVENT_CODE_INTERVAL || held_needs_renewal(&state->held, view->now);
}

Time event_route_next_serial(const EventRouteView *view) {
    return time_max(view->now, view->event_route->serial + 1);
}

void event_route_note_result(EventRoute *route, const EventRouteView *view, Id digest,
                             const SendResult *result) {
    if (result->is_sent) {
        route->serial = event_route_next_serial(view);
        route->has_had_end = view->news.kind == NEWS_OF_END;
        route->progress.opened = view->progress->phase != PHASE_INVITED;
        route->progress.told = view->now;
        if (is_kind(view, EVENT_ROUTE_CHANNEL))
            note_news(route, view);
    }
    route_note_result(&route->progress, result, digest, view->now);
    route->progress.disabled = false; /* nothing could switch it on again */
}

void event_note_loss(StoredEvent *stored, const Loss *loss) {
    for (size_t i = 0; i < stored->route_count; i++)
        if (held_is_lost(&stored->routes[i].progress.held, loss))
            stored->routes[i].progress.held.mark = (Id){""};
}

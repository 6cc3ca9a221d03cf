#include "store/match/ledger.h"

#include "core/text/text.h"

static void set_problem(RouteState *state, const char *problem) {
    AUTO(Buffer) tidy = {0};
    text_add_tidy(&tidy, problem);
    text_copy_cut(state->problem, sizeof state->problem, buffer_text(&tidy));
}

void route_note_result(RouteState *state, const SendResult *result, Id shown, Time now) {
    Time until = result->kept ? time_min(now + result->kept, TIME_MAX) : 0;
    if (result->is_sent && shown.text[0])
        state->held = (Held){shown, result->mark, now, until};
    if (result->is_sent && !result->problem[0]) {
        route_forget_failures(state);
        return;
    }

    set_problem(state,
                formatted("%s%s", result->problem,
                          result->is_gone ? "; the route is off until 'route test' succeeds" : ""));
    if (!result->was_not_tried || state->failures == 0)
        state->failures++;
    state->tried = now;
    state->disabled = result->is_gone;
}

void route_note_bounce(RouteState *state, const char *problem) {
    set_problem(state, problem);
    state->bounced = true;
}

void route_forget_failures(RouteState *state) {
    state->problem[0] = '\0';
    state->failures = 0;
    state->tried = 0;
    state->disabled = state->bounced = false;
}

unsigned guest_count_acts(const Game *game, Side seat) {
    return game->taken.of[seat] - game->remarks[seat];
}

bool guest_is_current(const Guest *guest, const Game *game, Side seat) {
    return guest->ply == game->ply && guest->takebacks == game->takebacks &&
           guest->acts == guest_count_acts(game, seat);
}

void ledger_routes(const Ledger *ledger, Routes *routes) {
    routes->count = 0;
    FOR_EACH (state, &ledger->routes)
        routes->items[routes->count++] = state->route;
}

void ledger_start_routes(Ledger *ledger, const Routes *routes) {
    ledger->routes.count = 0;
    FOR_EACH (route, routes)
        ledger->routes.items[ledger->routes.count++] = (RouteState){*route};
}

RouteState *ledger_find(const Ledger *ledger, const Route *route) {
    FOR_EACH (state, &ledger->routes)
        if (route_equal(&state->route, route))
            return (RouteState *)state;
    return NULL;
}

void ledger_remove(Ledger *ledger, const Route *route) {
    const RouteState *state = ledger_find(ledger, route);
    if (state)
        array_remove(ledger->routes.items, &ledger->routes.count,
                     (size_t)(state - ledger->routes.items), sizeof *state);
}

bool ledger_has_route_to(const Ledger *ledger, TargetForm target) {
    FOR_EACH (state, &ledger->routes)
        if (route_type(&state->route)->target == target)
            return true;
    return false;
}

bool ledger_has_two_way_route(const Ledger *ledger) {
    FOR_EACH (state, &ledger->routes)
        if (route_type(&state->route)->two_way)
            return true;
    return false;
}

bool ledger_has_only_chats(const Ledger *ledger) {
    FOR_EACH (state, &ledger->routes)
        if (!route_type(&state->route)->is_chat)
            return false;
    return true;
}

RouteText ledger_route_to_them(const Ledger *ledger) {
    return ledger->reply.outdated.text[0] ? ledger->reply.outdated : ledger->reply.asked;
}

bool route_is_shared_as(const Route *route, RouteText spec) {
    return same_text(route_shared_spec(route).text, spec.text);
}

/* A folder, a topic or an address, rather than a webhook. */
static bool is_direct(const Route *route) {
    return route_type(route)->target != TARGET_URL;
}

bool ledger_awaits_consent(const Ledger *ledger, const Route *route) {
    return ledger->reply.shared_from && !ledger->routes.last_arrival &&
           route_type(route)->target == TARGET_TOPIC &&
           route_is_shared_as(route, ledger->reply.shared);
}

/* A folder, topic or address that the opponent has not asked for may be the user's own. It counts
 * as theirs only once a turn of theirs has been fetched. */
static bool reaches_their_store(const Ledger *ledger, const Route *route) {
    if (route_type(route)->is_chat || ledger_awaits_consent(ledger, route))
        return false;
    return (is_direct(route) && ledger->routes.last_arrival) ||
           route_is_shared_as(route, ledger->reply.asked);
}

bool ledger_is_for_reading(const Ledger *ledger, const Route *route) {
    FOR_EACH (other, &ledger->routes)
        if (route_type(route)->is_chat && reaches_their_store(ledger, &other->route))
            return true;
    return false;
}

bool ledger_leads_to_opponent(const Ledger *ledger, const Route *route) {
    if (ledger_awaits_consent(ledger, route) || ledger_is_for_reading(ledger, route))
        return false;
    FOR_EACH (other, &ledger->routes)
        if (is_direct(&other->route) && !ledger_awaits_consent(ledger, &other->route))
            return is_direct(route);
    return true;
}

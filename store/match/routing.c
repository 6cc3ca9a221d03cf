#include "store/match/routing.h"

#include "store/delivery/delivery.h"

/* The route that leads where the opponent was until now. If they never named one and have moved, it
 * is the address that we were given for them, provided that there is just one. */
static RouteText find_outdated(const Ledger *ledger, bool has_moved) {
    RouteText found = {""};
    size_t addresses = 0;
    if (ledger->reply.offered.text[0] && ledger->reply.outdated.text[0])
        return ledger->reply.outdated;
    for (const RouteState *state = ledger->routes.items;
         state < ledger->routes.items + ledger->routes.count; state++) {
        if (strcmp(route_shared_spec(&state->route).text, ledger->reply.asked.text) == 0)
            return ledger->reply.asked;
        if (route_type(&state->route)->target == TARGET_ADDRESS && addresses++ == 0)
            found = route_spec(&state->route);
    }
    return addresses == 1 && has_moved ? found : (RouteText){""};
}

/* A reply route is never a path or a command. */
void reply_route_note(StoredMatch *match, const MergeResult *result) {
    Ledger *ledger = &match->ledger;
    const char *spec = result->reply;
    Route route;
    if (!spec || strlen(spec) > MAX_REPLY_ROUTE || !route_from_spec(&route, spec, IGNORED) ||
        !route_type(&route)->shareable ||
        strcmp(route_shared_spec(&route).text, ledger->reply.asked.text) == 0)
        return;
    Side other = opponent(role_seat(match->signs));
    bool is_change = other == match->game.host || result->before.of[other] > 0;
    bool is_new = !ledger_find(ledger, &route);
    bool has_moved = is_change && route_type(&route)->target == TARGET_ADDRESS;
    ledger->reply.outdated = is_new ? find_outdated(ledger, has_moved) : (RouteText){""};
    ledger->reply.offered = is_new ? route_spec(&route) : (RouteText){""};
    ledger->reply.asked = route_shared_spec(&route);
}

void reply_route_offer_topic(StoredMatch *match, const Route *topic) {
    Ledger *ledger = &match->ledger;
    Side seat = role_seat(match->signs);
    if (!topic->target[0] || !stored_is_remote(match) || seat == NOBODY ||
        ledger_has_two_way_route(ledger))
        return;
    ledger->reply.shared = route_shared_spec(topic);
    ledger->reply.shared_from = match->copy.log.chains[seat].length + 1;
    ledger->routes.last_arrival = 0;
}

bool reply_route_adopt(StoredMatch *match, Error *error) {
    Ledger *ledger = &match->ledger;
    RouteText offered = ledger->reply.offered, outdated = ledger->reply.outdated;
    Route route;
    ledger->reply.offered = ledger->reply.outdated = (RouteText){""};
    if (!offered.text[0] || !route_from_spec(&route, offered.text, error))
        return !offered.text[0];
    if (!ledger_find(ledger, &route) && !delivery_add_route(match, &route, error))
        return false;
    if (route_from_spec(&route, outdated.text, IGNORED))
        ledger_remove(ledger, &route);
    return true;
}

#include "store/event/stored_event.h"

bool stored_event_takes_part(const StoredEvent *stored) {
    return stored->key.text[0];
}

bool stored_event_is_ours(const StoredEvent *stored) {
    return strcmp(stored->key.text, stored->event.roster.key.text) == 0;
}

unsigned stored_event_own_player(const StoredEvent *stored) {
    return event_member_with(&stored->event, &stored->key);
}

bool stored_event_has_lost_seat(const StoredEvent *stored) {
    return stored->seat && stored_event_own_player(stored) == NO_ENTRANT &&
           (event_key(&stored->event, stored->seat - 1) ||
            event_withdrawal(&stored->event, stored->seat - 1));
}

bool stored_event_is_active(const StoredEvent *stored, Time now) {
    return stored_event_takes_part(stored) && !stored->is_removed &&
           (!stored->ended || now <= stored->ended + RELAY_PATIENCE);
}

EventRoute *stored_event_find_route(const StoredEvent *stored, EventRouteKind kind,
                                    unsigned number) {
    for (size_t i = 0; i < stored->route_count; i++)
        if (stored->routes[i].kind == kind && stored->routes[i].number == number)
            return (EventRoute *)&stored->routes[i];
    return NULL;
}

void stored_event_set_route(StoredEvent *stored, EventRouteKind kind, unsigned number,
                            const Route *route) {
    EventRoute *slot = stored_event_find_route(stored, kind, number);
    if (!slot && stored->route_count == COUNT_OF(stored->routes))
        return; /* there is room for every route that an event can have */
    if (!slot)
        slot = &stored->routes[stored->route_count++];
    *slot = (EventRoute){kind, number};
    if (route)
        slot->progress.route = *route;
}

const Route *stored_event_route(const StoredEvent *stored) {
    const EventRoute *shared = stored_event_find_route(stored, EVENT_ROUTE_SHARED, 0);
    return shared ? &shared->progress.route : NULL;
}

const Decision *stored_event_unseating(const StoredEvent *stored) {
    return stored->seat ? event_unseating(&stored->event, stored->seat - 1, &stored->key) : NULL;
}

static unsigned last_unseating(const StoredEvent *stored) {
    const Decision *unseating = stored_event_unseating(stored);
    return unseating ? unseating->number : 0;
}

bool stored_event_merge(StoredEvent *stored, const Event *other, Error *error) {
    Event *event = &stored->event;
    unsigned rounds = event_open_rounds(event), decisions = event->decision_count;
    unsigned unseating = last_unseating(stored);
    if (!event_merge(event, other, error))
        return false;
    unsigned player = stored_event_own_player(stored);
    if (player == NO_ENTRANT && last_unseating(stored) != unseating) {
        /* The store is only invited again, and asks for a seat only if the user joins anew. */
        EventRoute *shared = stored_event_find_route(stored, EVENT_ROUTE_SHARED, 0);
        stored->seat = 0;
        stored->key = (KeyText){""};
        if (shared)
            shared->shown = (Id){""};
    }
    if (player != NO_ENTRANT && event_open_rounds(event))
        stored->seat = player + 1; /* a request to change seats may have come after the start */
    if (event_open_rounds(event) > rounds)
        stored->must_reread = true;
    if (event->decision_count > decisions)
        stored->ended = 0;
    return true;
}

bool stored_event_check_key(Store *store, const StoredEvent *stored, Error *error) {
    if (!store_load_key(store, error))
        return false;
    return strcmp(store->key.public.text, stored->key.text) == 0 ||
           store_fail_no_key(store, stored->name, error);
}

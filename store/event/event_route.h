/* What each of an event's outlets is owed. As with a match's routes, that is derived. */
#ifndef STORE_EVENT_EVENT_ROUTE_H
#define STORE_EVENT_EVENT_ROUTE_H

#include "store/event/games.h"

/* How often a letter goes again, unchanged: within a relay's memory. */
#define EVENT_CODE_INTERVAL (2 * DAY)

/* All that decides it. */
typedef struct {
    const StoredEvent *stored;
    const Progress *progress;
    const EventRoute *event_route;
    Link link; /* of an outlet that is one */
    Time now;
} EventRouteView;

EventRouteView event_route_view(const Store *store, const StoredEvent *stored,
                                const Progress *progress, const EventRoute *event_route);

/* Where it leads. For a link, that must have a relay. */
Route event_route_target(const EventRouteView *view);

/* Whether it leads to the mailbox of a guest who has been withdrawn. */
bool event_route_is_a_leavers(const EventRouteView *view);

/* It differs wherever what the outlet is to get does. */
Id event_route_digest(const EventRouteView *view);

/* Whether it has yet to be told of the start, of the end, or of its guest's withdrawal. */
bool event_route_has_milestone(const EventRouteView *view);

/* Whether it has news to get; and whether that, or else a repeat of what it has had. */
bool event_route_is_pending(const EventRouteView *view);
bool event_route_is_due(const EventRouteView *view);

/* Of the next table that a link gets. */
Time event_route_next_serial(const EventRouteView *view);

/* Notes in `outlet` that it has got what the view shows. `kept` is 0 unless it forgets. */
void event_route_note_sent(EventRoute *event_route, const EventRouteView *view, Time kept);

#endif

/* What each of an event's outlets is owed. As with a match's routes, that is derived. */
#ifndef STORE_EVENT_EVENT_ROUTE_H
#define STORE_EVENT_EVENT_ROUTE_H

#include "store/event/games.h"

/* How often a letter goes again, unchanged: within a relay's memory. */
#define LETTER_INTERVAL (2 * DAY)

/* All that decides it. */
typedef struct {
    const StoredEvent *stored;
    const Progress *progress;
    const Outlet *outlet;
    Link link; /* of an outlet that is one */
    Time now;
} OutletView;

OutletView outlet_view(const Store *store, const StoredEvent *stored, const Progress *progress,
                       const Outlet *outlet);

/* Where it leads. For a link, that must have a relay. */
Route outlet_route(const OutletView *view);

/* Whether it leads to the mailbox of a guest who has been withdrawn. */
bool outlet_is_a_leavers(const OutletView *view);

/* It differs wherever what the outlet is to get does. */
Id outlet_digest(const OutletView *view);

/* Whether it has yet to be told of the start, of the end, or of its guest's withdrawal. */
bool outlet_has_milestone(const OutletView *view);

/* Whether it has news to get; and whether that, or else a repeat of what it has had. */
bool outlet_is_owed(const OutletView *view);
bool outlet_is_due(const OutletView *view);

/* Of the next table that a link gets. */
Time outlet_next_serial(const OutletView *view);

/* Notes in `outlet` that it has got what the view shows. `kept` is 0 unless it forgets. */
void outlet_note_sent(Outlet *outlet, const OutletView *view, Time kept);

#endif

/* What a store exchanges with others about an event: the event codes that it takes in and writes,
 * and what is pending on each of the event's routes. As with a match, what is pending is derived,
 * and never queued. */
#ifndef STORE_EVENT_EXCHANGE_H
#define STORE_EVENT_EXCHANGE_H

#include "store/event/games.h"

/* Event codes */

/* The caller sets the first two members. */
typedef struct {
    Store *store;
    /* For a code that came by a route, unasked: our name. An event that is new to us is then taken
     * only if it invites that name. NULL takes any. */
    const char *only_for;
    bool is_new;    /* the event is new to this store */
    bool is_denied; /* the code is the first to show that we have no seat; `denial` says why */
    Error denial;

} EventIntake;

/* Takes in the bytes of a code, in a transaction of its own, and leaves the event in `stored`.
 * Fails with ERR_NO_EVENT for an event that is not in this store, nor meant for it. */
bool event_codes_take(EventIntake *intake, const Buffer *bytes, StoredEvent *stored, Error *error);

/* Adds this store's code to `out`: the organiser's, or else the one with which we join. */
bool event_codes_write(Store *store, const StoredEvent *stored, const Progress *progress,
                       Buffer *out, Error *error);

/* The name of the file with this store's code in a shared folder. */
const char *event_codes_file_name(const StoredEvent *stored);

/* Whether the organiser's code lies in the folder, which shows that it is the event's folder. */
bool event_codes_are_in_folder(const StoredEvent *stored, const Route *folder);

/* What is pending on a route */

/* One route of an event, with all that decides what it is to get. */
typedef struct {
    const StoredEvent *stored;
    const Progress *progress;
    const EventRoute *event_route;
    Link link; /* where the route is a link */
    Time away; /* where it is the members': the end of the user's holiday, or 0 */
    Time now;
} EventRouteView;

EventRouteView event_route_view(const Store *store, const StoredEvent *stored,
                                const Progress *progress, const EventRoute *event_route);

/* Where the route leads. A link must have a relay. */
Route event_route_target(const EventRouteView *view);

/* Whether it leads to the mailbox of a guest who has been withdrawn. */
bool event_route_is_a_leavers(const EventRouteView *view);

/* A digest of what the route is to get, which changes whenever that does. */
Id event_route_digest(const EventRouteView *view);

/* Whether it has yet to be told of the start, of the end, or of its guest's withdrawal. */
bool event_route_has_milestone(const EventRouteView *view);

/* Whether it has news to get. */
bool event_route_is_pending(const EventRouteView *view);

/* Whether it has news to get, or is to be sent again what it has had. */
bool event_route_is_due(const EventRouteView *view);

/* The serial number of the next table that a link gets. */
Time event_route_next_serial(const EventRouteView *view);

/* Notes in `route` how a try went at sending what the view showed, which had that digest. */
void event_route_note_result(EventRoute *route, const EventRouteView *view, Id digest,
                             const SendResult *result);

/* Notes that one of the event's routes has lost our message. */
void event_note_loss(StoredEvent *stored, const Loss *loss);

#endif

#ifndef STORE_EVENT_EXCHANGE_H
#define STORE_EVENT_EXCHANGE_H

#include "store/event/games.h"

/* Taking another store's letter in, and writing this one's. */

/* Set what comes before the gap. */
typedef struct {
    Store *store;
    /* For a letter that nobody handed to us: our name. An event that is new to us is then taken
     * only if it invites that name. NULL takes any. */
    const char *only_for;

    bool is_new; /* the event is, to this store */
} EventIntake;

/* Takes the bytes of a code, in a transaction of its own, and leaves the event in `stored`. Fails
 * with ERR_NO_EVENT for one that is not ours. */
bool event_codes_take(EventIntake *intake, const Buffer *bytes, StoredEvent *stored, Error *error);

/* Adds the code of our letter: the organiser's, or else that with which we join. */
bool event_codes_write(Store *store, const StoredEvent *stored, const Progress *progress,
                       Buffer *code, Error *error);

/* Where it lies in a shared folder. */
const char *event_codes_folder_file(const StoredEvent *stored, const Route *folder);

/* Whether the organiser's lies there, which shows that it is the event's folder. */
bool event_codes_are_in_folder(const StoredEvent *stored, const Route *folder);

/* Refuses a member who cannot have that seat with that key. */
bool event_codes_check_seat(const Event *event, unsigned player, const KeyText *key, Error *error);

/* What each of an event's outlets is owed. As with a match's routes, that is derived. */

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

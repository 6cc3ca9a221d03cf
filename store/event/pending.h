/* What is pending on each of an event's routes. As with a match, it is derived, and never queued.
 */
#ifndef STORE_EVENT_PENDING_H
#define STORE_EVENT_PENDING_H

#include "store/event/games.h"

/* What a route's next message is about. */
typedef enum {
    NEWS_OF_START,
    NEWS_OF_RESULT,
    NEWS_OF_ROUND,
    NEWS_OF_LEAVING,
    NEWS_OF_END
} EventNewsKind;

/* Only a channel is told of results and rounds. A chat gets all that is new in one message. */
typedef struct {
    EventNewsKind kind;
    unsigned games[MAX_GAMES], game_count; /* those whose results it has */
    unsigned round;                        /* that has been opened; or 0 */
} EventNews;

/* One route of an event, with all that decides what it is to get. */
typedef struct {
    const StoredEvent *stored;
    const Progress *progress;
    const EventRoute *event_route;
    Link link; /* where the route is a link */
    Time away; /* where it is the members': the end of the user's holiday, or 0 */
    Time now;
    EventNews news;
} EventRouteView;

/* With no `progress`, it serves only to tell where the route leads. */
EventRouteView event_route_view(const Store *store, const StoredEvent *stored,
                                const Progress *progress, const EventRoute *event_route);

/* Where the route leads. A link must have a relay. */
Route event_route_target(const EventRouteView *view);

/* A digest of what the route is to get, which changes whenever that does. */
Id event_route_digest(const EventRouteView *view);

/* What tells its next message from all others on it, and stays the same while that is retried. */
const char *event_route_subject(const EventRouteView *view);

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

/* Has the channels forget a result that no longer stands, so that it is news again if it returns.
 * To a channel that format 1 has told of the start, the results so far are no news. */
void event_catch_up_channels(StoredEvent *stored, const Progress *progress);

/* Notes that one of the event's routes has lost our message. */
void event_note_loss(StoredEvent *stored, const Loss *loss);

#endif

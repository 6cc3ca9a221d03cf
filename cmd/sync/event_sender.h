/* Sending an event's own messages, and reporting what is left of those and of its games'. */
#ifndef CMD_SYNC_EVENT_SENDER_H
#define CMD_SYNC_EVENT_SENDER_H

#include "cmd/sync/sync.h"
#include "store/event/games.h"

/* One event being advanced. */
typedef struct {
    Sync *sync;
    StoredEvent *stored;
    bool tells_of_rulings_due;
    Reconciled reconciled;
    bool must_fetch;    /* its route has to be read again before anything is sent */
    bool has_played;    /* a game has been played to its end here, as between two computers */
    bool is_unfinished; /* something is left for another time */
} EventRun;

/* A set of EventRouteKinds. */
typedef enum {
    TO_PLAYERS = 1 << EVENT_ROUTE_SHARED | 1 << EVENT_ROUTE_MAIL,
    TO_LINKS = 1 << EVENT_ROUTE_LINK | 1 << EVENT_ROUTE_WATCH,
    TO_CHANNELS = 1 << EVENT_ROUTE_CHANNEL,
} EventAudience;

/* Sends what is due on those routes. Sets `is_unfinished` if anything is left. Fails only where
 * the store does. */
bool event_sender_serve(EventRun *run, EventAudience audience);

/* Says what is pending in the event, and in the games that the Sync has sent for other people, and
 * raises the exit status. One failure of a relay may hold up hundreds of messages, so they share
 * one line. */
bool event_sender_report(Sync *sync, const StoredEvent *stored);

#endif

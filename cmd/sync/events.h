/* The loop for events: making and beginning their games, opening rounds, and telling whoever is to
 * be told. Settings must have been loaded. The user's own games that change are added to the
 * Sync's. */
#ifndef CMD_SYNC_EVENTS_H
#define CMD_SYNC_EVENTS_H

#include "cmd/sync/sync.h"
#include "store/event/stored_event.h"

/* Does all that is due in the event, and reports what could not be delivered. */
bool event_advance(Sync *sync, StoredEvent *stored);

/* The same after a fetch from the event's route, and without the report. */
bool event_catch_up(Sync *sync, StoredEvent *stored);

/* These go through all the events that are active, and report one that fails. The second passes
 * over any in which nothing has changed, and only on a command's last pass tells the channels and
 * reports what could not be delivered. */
bool events_add_sources(Sync *sync);
bool events_advance(Sync *sync, bool is_last);

#endif

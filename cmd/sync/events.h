/* Looking after events: making and beginning their games, opening rounds, and telling whoever is to
 * be told. Settings have been loaded. The user's own games that change are added to those of the
 * pass. */
#ifndef CMD_SYNC_EVENTS_H
#define CMD_SYNC_EVENTS_H

#include "cmd/sync/sync.h"
#include "store/event/games.h"

/* Does all that is due, and reports what could not be delivered. */
bool event_advance(App *app, SyncPass *pass, StoredEvent *stored);

/* The same after a fetch from the event's route, and without the report. */
bool event_catch_up(App *app, SyncPass *pass, StoredEvent *stored);

/* For sync and send: these go through all the events that are active, and report one that fails.
 * The second passes over any for which nothing has changed. */
bool events_add_sources(App *app, SyncPass *pass);
bool events_advance(App *app, SyncPass *pass, bool reports);

#endif

/* Sends what an event's outlets are owed, and notes how that went in the event's file. */
#ifndef CMD_SYNC_EVENT_SENDER_H
#define CMD_SYNC_EVENT_SENDER_H

#include "cmd/sync/sync.h"
#include "store/event/games.h"

/* Keeps to the manners of the pass, and marks the hosts there that do not answer. Sets `*is_owing`
 * if anything is left. False only where the store fails. */
bool event_sender_serve(Sync *sync, StoredEvent *stored, const Progress *progress, bool *is_owing);

/* Tells of what is still owed, and raises the exit status. */
void event_sender_report(const Sync *sync, const StoredEvent *stored, const Progress *progress);

#endif

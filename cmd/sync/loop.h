/* One sync: it sends and fetches, does what the news or the time has made due, and sends that. */
#ifndef CMD_SYNC_LOOP_H
#define CMD_SYNC_LOOP_H

#include "cmd/sync/sync.h"

/* The reply is the states of the matches that have changed. */
bool sync_once(App *app, SyncPass *pass);

/* Its steps, in their order, for brief_sync.c */

/* Adds all the store's sources, and what its matches owe. */
bool sync_add_store(App *app, SyncPass *pass);

/* Runs the pass, and once more for anything that had to wait until the rest was read. */
void sync_fetch(App *app, SyncPass *pass);

/* Notes when the sources were read: those of the whole store, or of these matches. */
bool sync_note_look(App *app, SyncPass *pass);
bool sync_note_read(App *app, SyncPass *pass, const Names *matches);

/* Does and sends what is due in the events, and in these matches or with NULL in all. */
bool sync_advance(App *app, SyncPass *pass, const Names *matches);

#endif

/* How far `sync` has read a source of turns, such as an ntfy topic. The text is the source's own
 * affair. Losing a cursor costs little, since taking in a turn twice is harmless.
 *
 * Hold the source's job lock (store_lock_job), or the store's lock, from loading to saving. */
#ifndef STORE_ROUTE_CURSOR_H
#define STORE_ROUTE_CURSOR_H

#include "store/store.h"

/* Adds nothing where there is no cursor. */
bool cursor_load(const Store *store, const char *source, Buffer *cursor, Error *error);
bool cursor_save(const Store *store, const char *source, const Buffer *cursor, Error *error);

/* For a cursor that is a list of ids. */
bool seen_mails_has(const Store *store, const char *source, Id id, bool *listed, Error *error);
bool seen_mails_add(const Store *store, const char *source, Id id, Error *error);

#endif

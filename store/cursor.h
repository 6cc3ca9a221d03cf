/* How far `sync` has read a source of turns, such as an ntfy topic. The text is the source's own
 * affair. Losing a cursor costs little, since taking in a turn twice is harmless.
 *
 * Hold the source's job lock (store_lock_job), or a transaction, from loading to saving. */
#ifndef STORE_CURSOR_H
#define STORE_CURSOR_H

#include "store/store.h"

/* Adds nothing where there is no cursor. */
bool cursor_load(const Store *store, const char *source, Buffer *cursor, Error *error);
bool cursor_save(const Store *store, const char *source, const Buffer *cursor, Error *error);

/* The source is then read from its start. */
bool cursor_forget(const Store *store, const char *source, Error *error);

const char *cursor_path(const Store *store, const char *source);

#endif

/* How far `sync` has read a source of turns, such as an ntfy topic. The text is the source's own
 * affair. Losing a mark costs little, since taking in a turn twice is harmless.
 *
 * Hold the source's claim (store_claim), or the store's lock, from loading to saving. */
#ifndef STORE_ROUTE_CURSOR_H
#define STORE_ROUTE_CURSOR_H

#include "store/store.h"

/* Adds nothing where there is no mark. */
bool mark_load(const Store *store, const char *source, Buffer *mark, Error *error);
bool mark_save(const Store *store, const char *source, const Buffer *mark, Error *error);

/* For a mark that is a list of ids. */
bool mark_lists(const Store *store, const char *source, Id id, bool *listed, Error *error);
bool mark_add(const Store *store, const char *source, Id id, Error *error);

#endif

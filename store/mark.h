/* How far `sync` has read a source of turns, such as an ntfy topic. The text is the source's own
 * affair. Losing a mark costs only time, since taking in a turn twice is harmless.
 *
 * Hold the source's claim (store_claim) from loading to saving. */
#ifndef STORE_MARK_H
#define STORE_MARK_H

#include "store/store.h"

/* Adds nothing where there is no mark. */
bool mark_load(const Store *store, const char *source, Buffer *mark, Error *error);
bool mark_save(const Store *store, const char *source, const Buffer *mark, Error *error);

#endif

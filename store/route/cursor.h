/* How far `sync` has read a source of turns, such as an ntfy topic. The text is the source's own
 * affair. Losing a cursor costs little, since taking in a turn twice is harmless.
 *
 * Hold the source's job lock (store_lock_job), or a transaction, from loading to saving. */
#ifndef STORE_ROUTE_CURSOR_H
#define STORE_ROUTE_CURSOR_H

#include "store/store.h"

/* Adds nothing where there is no cursor. */
bool cursor_load(const Store *store, const char *source, Buffer *cursor, Error *error);
bool cursor_save(const Store *store, const char *source, const Buffer *cursor, Error *error);

/* The mails that a match has handled, kept as a cursor whose source is the match's id. This one
 * must not be lost: a guest's old remark or "stop" would be applied again. */
bool seen_mails_has(const Store *store, const char *match_id, Id mail, bool *listed, Error *error);
bool seen_mails_add(const Store *store, const char *match_id, Id mail, Error *error);

#endif

/* The guests' replies and the bounces that a match has dealt with. A mailbox offers them again
 * whenever its cursor is lost, and an old remark or "stop" must not be applied twice.
 *
 * Call these in a transaction. */
#ifndef STORE_MATCH_HANDLED_H
#define STORE_MATCH_HANDLED_H

#include "store/store.h"

bool handled_has(const Store *store, const Id *match, Id mail, bool *listed, Error *error);
bool handled_add(const Store *store, const Id *match, Id mail, Error *error);

/* The first release kept the list among its cursors. The first of these needs no transaction. */
bool handled_is_only_a_cursor(const Store *store, const Id *match);
bool handled_copy_from_cursor(const Store *store, const Id *match, Error *error);

#endif

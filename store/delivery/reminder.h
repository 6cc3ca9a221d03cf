/* When the side to move is reminded: at each step before the deadline, at the deadline, and when a
 * win can be claimed; or once after a long silence, where there is no clock. */
#ifndef STORE_DELIVERY_REMINDER_H
#define STORE_DELIVERY_REMINDER_H

#include "store/match/stored_match.h"

/* Notes in the ledger a reminder that has newly fallen due, and returns whether there was one. Of
 * several that were missed, only the last counts. Saves nothing. */
bool reminder_raise(StoredMatch *match, const Settings *settings, Time now);
bool reminder_is_due(const StoredMatch *match, const Settings *settings, Time now);

/* Whether the route has yet to carry the last reminder, which nothing has overtaken. */
bool reminder_is_new_to(const StoredMatch *match, const RouteState *state);

/* The same, if the route is one that reminds the side to move. */
bool reminder_is_pending(const StoredMatch *match, const RouteState *state);

#endif

/* A source of turns, as its cursor knows it. */
#ifndef CMD_SYNC_SOURCE_H
#define CMD_SYNC_SOURCE_H

#include "store/people/route.h"

/* Has the next sync read the route from its start, for what an earlier one passed over as other
 * people's. Call it in a transaction. */
bool source_read_again(const Store *store, const Route *route, Error *error);

#endif

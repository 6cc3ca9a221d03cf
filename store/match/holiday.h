/* The user's holiday, which `pause --all` declares. A pause is an entry of one match, so this is
 * what reaches the games that begin later. */
#ifndef STORE_MATCH_HOLIDAY_H
#define STORE_MATCH_HOLIDAY_H

#include "core/match/match.h"
#include "store/store.h"

typedef struct {
    Time from, until; /* both 0 where there is none */
} Holiday;

/* A file that makes no sense counts as none. Save it only in a transaction. */
Holiday holiday_load(const Store *store);
bool holiday_save(const Store *store, Holiday holiday, Error *error);

/* Whether the seat has neither moved nor paused, so that a holiday is all that can cover it. */
bool holiday_can_cover(const Match *log, Side seat);

/* The pause that the holiday asks of the seat in a game; false where it asks none. It may be over
 * already, if the store was not run meanwhile. */
bool holiday_pause(Holiday holiday, const Match *log, const Game *game, Side seat, Entry *pause);

#endif

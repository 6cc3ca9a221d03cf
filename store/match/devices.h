/* What a store knows of other devices with its key. Two of them that each sign an entry with the
 * same number fork the match. Note things only within a transaction. */
#ifndef STORE_MATCH_DEVICES_H
#define STORE_MATCH_DEVICES_H

#include "store/match/stored_match.h"

typedef struct {
    Time copied; /* since when there may be another; or 0 */
    Time met;    /* when there last was a sign of one; 0 where a backup has only been saved */
} Devices;

/* Takes account of the setting key.shared. */
Devices devices_load(const Store *store, const Settings *settings);

/* Keeps the earliest `copied` and the latest `met`. */
bool devices_note(const Store *store, Devices news, Error *error);

/* Why another device may have signed something in a match that this store has not seen. */
typedef enum {
    DOUBT_NONE,
    DOUBT_NOT_FETCHED, /* a source could not be read; nothing is signed unasked until it is */
    DOUBT_NO_ROUTE,    /* no route of the match would show that device's turns */
    DOUBT_FORGOTTEN,   /* a relay may have had one, and forgotten it while we did not fetch */
} Doubt;

/* The one check that comes before signing. `read` has the specs of the sources just fetched. */
Doubt devices_doubt(const Store *store, const Settings *settings, const StoredMatch *match,
                    const Names *read);

#endif

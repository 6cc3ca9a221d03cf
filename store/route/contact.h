/* What a store remembers of an opponent between matches, under the opponent's name. */
#ifndef STORE_ROUTE_CONTACT_H
#define STORE_ROUTE_CONTACT_H

#include "store/match/stored_match.h"

typedef struct {
    KeyText key; /* empty for a stranger */
    Routes routes;
    RouteText shared; /* the reply route that we gave them */
    Address guest;    /* where they played as a guest */
} Contact;

bool contact_load(const Store *store, const char *player, Contact *contact, Error *error);

/* Remembers the opponent of this match as it now stands. Needs the store's lock. */
bool contact_remember(const Store *store, const StoredMatch *file, Error *error);

#endif

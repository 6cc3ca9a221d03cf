/* The user's mail address, and a change of it. Opponents must hear of a change, or their turns
 * would go to the old address. The store keeps a list of the addresses that mail.from has had, so a
 * change that is made in an editor is noticed too. */
#ifndef STORE_MATCH_OWN_ADDRESS_H
#define STORE_MATCH_OWN_ADDRESS_H

#include "store/match/txn.h"
#include "store/settings.h"

/* Start from {0} and end with own_addresses_release. */
typedef struct {
    Names known;       /* the specs of those in the list, the latest last */
    RouteText current; /* the spec of mail.from; empty where that is not set */
} OwnAddresses;

bool own_addresses_load(OwnAddresses *own, const Store *store, const Settings *settings,
                        Error *error);
void own_addresses_release(OwnAddresses *own);
#define RELEASE_OwnAddresses own_addresses_release

/* Whether mail.from is set, and is not the latest in the list. */
bool own_address_is_new(const OwnAddresses *own);

/* Adds the current one to the list, once all the matches have been told. */
bool own_addresses_save(const Txn *txn, const OwnAddresses *own, Error *error);

/* Whether the opponent in that match writes to a former address. */
bool own_address_is_news_to(const OwnAddresses *own, const StoredMatch *match);

/* Adds a remark that carries the new reply route. Saves nothing. */
bool own_address_tell(Txn *txn, StoredMatch *match, const OwnAddresses *own, Error *error);

/* Brings a remembered reply route up to date, if it is one of our former addresses. */
bool own_address_update(RouteText *shared, const Store *store, const Settings *settings,
                        Error *error);

#endif

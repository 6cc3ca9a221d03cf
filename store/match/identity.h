/* Who played in each seat, for statistics. A signed seat is its key, a guest is their contact, and
 * only in the user's own unsigned games does a name stand for a person. */
#ifndef STORE_MATCH_IDENTITY_H
#define STORE_MATCH_IDENTITY_H

#include "core/record/standings.h"
#include "store/match/person.h"

/* Start from {0} and end with identities_release. */
typedef struct {
    Contacts contacts;
    KeyText own_key;
    const char *own_name;
    Names strangers;   /* their identities, in the order in which they were met */
    Names first_names; /* the name under which each of those was met */
} Identities;

bool identities_load(Identities *identities, Store *store, const char *own_name, Error *error);
void identities_release(Identities *identities);
#define RELEASE_Identities identities_release

/* The seat's player. A stranger who has the name of somebody else gets a number after it. */
PlayerName identity_of(Identities *identities, const StoredMatch *match, Side seat);

#endif

/* What is known of an opponent, under the user's name for them; and the default routes, which every
 * match starts with. Save and forget them only within a transaction. */
#ifndef STORE_PEOPLE_CONTACT_H
#define STORE_PEOPLE_CONTACT_H

#include "store/people/route.h"

enum { MAX_FORMER_KEYS = 16 };

typedef struct {
    char name[PLAYER_SIZE]; /* the user's label for them */
    bool is_stored;
    bool is_blocked;
    KeyText key; /* empty until they have signed something for us */
    struct {
        KeyText items[MAX_FORMER_KEYS];
        size_t count;
    } former; /* the keys that they have given up, the latest last */
    Routes routes;
    bool is_chosen;   /* the user has set the routes; until then they follow the latest match */
    RouteText shared; /* the reply route that we gave them */
    RouteText asked;  /* and the one that they last gave us */
    Address guest;    /* where they play as a guest */
} Contact;

extern const RecordType contact_record, default_routes_record;

/* For someone who is not stored, it sets only the name. */
bool contact_load(const Store *store, const char *player, Contact *contact, Error *error);
bool contact_save(const Store *store, const Contact *contact, Error *error);

/* Leaves a file with nobody in it, so that loading a backup does not bring the person back. */
bool contact_forget(const Store *store, const Contact *contact, Error *error);

/* Keys. An empty one is nobody's. */

bool contact_has_key(const Contact *contact, const char *key);
bool contact_had_key(const Contact *contact, const char *key);

/* Adds a key to the former ones, of which the oldest may then be forgotten. */
void contact_retire_key(Contact *contact, KeyText key);

/* All contacts */

/* Start from {0} and end with contacts_release. */
typedef struct {
    Contact *items;
    size_t count, capacity;
} Contacts;

/* Adds them in the order of their names. A damaged one makes it fail, after it has loaded the
 * others. */
bool contacts_load(const Store *store, Contacts *contacts, Error *error);
void contacts_release(Contacts *contacts);
#define RELEASE_Contacts contacts_release

/* The contact who has that key, or else one who has had it; or NULL. */
const Contact *contacts_find_key(const Contacts *contacts, const char *key);

/* Adds the specs of the sources of all contacts, in which an invitation may come while no match is
 * being played. A damaged contact is left to `verify`. */
void contacts_add_sources(Names *specs, const Store *store);

/* Takes the route away, and clears the reply routes and the guest's address if they name it. */
void contact_drop_route(Contact *contact, const Route *route);

bool default_routes_load(const Store *store, Routes *routes, Error *error);
bool default_routes_save(const Store *store, const Routes *routes, Error *error);

#endif

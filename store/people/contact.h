/* What is known of an opponent, under their name; and the default routes, which every match starts
 * with. Save and forget them only within a transaction. */
#ifndef STORE_PEOPLE_CONTACT_H
#define STORE_PEOPLE_CONTACT_H

#include "store/people/route.h"

typedef struct {
    char name[PLAYER_SIZE];
    char our_name[PLAYER_SIZE]; /* in their last invitation that we accepted */
    bool is_stored;
    KeyText key; /* empty until they have signed something for us */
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

/* Adds the paths of all contacts, for contact_load_file. A forgotten one is not `is_stored`. */
bool contact_list_files(const Store *store, Names *paths, Error *error);
bool contact_load_file(const char *path, Contact *contact, Error *error);

/* Adds the specs of the sources of all contacts, in which an invitation may
 * come while no match is being played. A damaged contact is left to `verify`. */
bool contacts_add_sources(Names *specs, const Store *store, Error *error);

/* Takes the route away, and clears the reply routes and the guest's address if they name it. */
void contact_drop_route(Contact *contact, const Route *route);

bool default_routes_load(const Store *store, Routes *routes, Error *error);
bool default_routes_save(const Store *store, const Routes *routes, Error *error);

#endif

/* Which routes a match gets, and how they change afterwards.
 *
 * One rule serves every match. It starts with the default routes, or with those of the match that
 * it follows. It gains the routes that are remembered for the opponent, except those that something
 * newer replaces. Last come the routes that the user names.
 *
 * A reply route is where one player asks the other to send turns. The opponent's is only an offer
 * until the user agrees to it, since anybody can name any address.
 *
 * Nothing here saves the match. */
#ifndef STORE_MATCH_ROUTING_H
#define STORE_MATCH_ROUTING_H

#include "core/protocol/merge.h"
#include "store/match/txn.h"
#include "store/people/contact.h"

/* What the user has asked for. All zeros asks for nothing. */
typedef struct {
    Routes named;
    Route made;         /* the one of those whose ntfy topic we made up; or without a target */
    RouteText reply;    /* our reply route; empty to keep the one that is remembered */
    bool names_reply;   /* the user has typed that, rather than it following from `named` */
    bool refuses_offer; /* the opponent's reply route is not to be used */
    bool confirms_key;  /* the inviter's, where their name is known with another */
} RouteWishes;

typedef enum {
    FOR_NEW_MATCH,    /* `new` or `invite` */
    FOR_NEXT_MATCH,   /* our rematch, or a series' next game */
    FOR_ACCEPTING,    /* the opponent's invitation or rematch */
    FOR_DECLINING,    /* the refusal goes only where the inviter is known to be reached */
    FOR_OTHER_DEVICE, /* another device with our key has begun the match */
} RouteOccasion;

/* All that decides a match's routes. routing_load sets the last two members. */
typedef struct {
    RouteOccasion occasion;
    RouteWishes wishes;
    const Ledger *earlier; /* of the match that this one follows; or NULL */

    Routes defaults;
    Contact person; /* empty where nothing is remembered of the opponent */
} RouteFacts;

/* `opponent` is a player's name, or NULL where both seats are played from here. */
bool routing_load(RouteFacts *facts, const Store *store, const char *opponent, Error *error);

/* The same for the opponent in that match. A contact with another key is somebody else's. */
bool routing_load_for(RouteFacts *facts, const Store *store, const StoredMatch *match,
                      Error *error);

/* Applies the rule, and gives the match its routes and reply routes. It fails only for too many
 * routes. */
bool routing_apply(const RouteFacts *facts, StoredMatch *match, Error *error);

/* These load and apply the facts for an invitation that has just been answered. Accepting also
 * saves the inviter's contact, and may change the topic in `wishes`, as routing_reuse_topic
 * does. */
bool routing_accept(Txn *txn, StoredMatch *match, RouteWishes *wishes, Error *error);
bool routing_decline(const Store *store, StoredMatch *match, Error *error);

/* Adds the specs of the sources that accepting would bring: the route that is offered, and those of
 * the inviter's contact. */
bool routing_add_sources_to_come(Names *specs, const Store *store, const StoredMatch *match,
                                 Error *error);

/* Where we already share a topic with that person on the same server, it takes the place of the one
 * that was made up, so that their phone goes on ringing. */
void routing_reuse_topic(RouteWishes *wishes, const Contact *person);

/* Whether the user names a way for turns to travel, and not only a chat or a webhook to tell. */
bool routing_names_carrier(const RouteWishes *wishes);

/* Drops those of a person's routes whose place the named ones take. A new carrier replaces all, a
 * plain webhook any other plain webhook, and a chat none. Routes that the user has chosen with
 * `contact add` always stay. */
void routing_drop_replaced(const RouteWishes *wishes, Contact *person);

/* Later changes */

/* Notes the reply route that a turn asks for, which may be NULL. One that cannot be used is passed
 * over. `before` is how far the match had got without the turn. */
void reply_route_note(StoredMatch *match, const char *spec, EntryCounts before);

/* Agrees to the opponent's reply route, if one is on offer, in place of their last. */
bool reply_route_adopt(StoredMatch *match, Error *error);

/* What `contact add` or `contact remove` does to a person. */
typedef struct {
    RouteWishes added;
    Routes removed;
    Route guest; /* their new address as a guest; or without a target */
} ContactChange;

bool routing_change_contact(Contact *contact, const ContactChange *change, Error *error);

/* Makes the same change in one of that person's matches. */
bool routing_change_match(StoredMatch *match, const char *person, const ContactChange *change,
                          Error *error);

/* The user's mail address, and a change of it. Opponents must hear of a change, or their turns
 * would go to the old address. The store keeps a list of the addresses that mail.from has had, so a
 * change that is made in an editor is noticed too. */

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

/* Adds the current address to the list. Call it once all the matches have been told. */
bool own_addresses_save(const Txn *txn, const OwnAddresses *own, Error *error);

/* Whether the opponent in that match writes to a former address. */
bool own_address_is_news_to(const OwnAddresses *own, const StoredMatch *match);

/* Adds a remark that carries the new reply route. Saves nothing. */
bool own_address_tell(Txn *txn, StoredMatch *match, const OwnAddresses *own, Error *error);

/* Brings a remembered reply route up to date, if it is one of our former addresses. */
bool own_address_update(RouteText *shared, const Store *store, const Settings *settings,
                        Error *error);

#endif

/* A link: a secret with which a page shows matches, and perhaps plays a seat in them. There is one
 * for each guest, by their name; one for the user's own seats; and one for watching each match or
 * series. Save them only within a transaction. */
#ifndef STORE_PEOPLE_LINK_H
#define STORE_PEOPLE_LINK_H

#include "core/link/secret.h"
#include "store/people/route.h"

/* LINK_SECOND_GUEST is a guest's link like any other, as a match between two guests holds it. */
typedef enum { LINK_GUEST, LINK_OWN, LINK_WATCH, LINK_SECOND_GUEST, LINK_KIND_COUNT } LinkKind;

static inline bool link_is_for_guest(LinkKind kind) {
    return kind == LINK_GUEST || kind == LINK_SECOND_GUEST;
}

extern const char *const link_kind_names[LINK_KIND_COUNT];

typedef struct {
    LinkKind kind;
    char subject[PLAYER_SIZE]; /* the guest's name, the id of what is watched, or empty */
    Id secret;                 /* empty where there is no link, or it has been revoked */
    Id signer;                 /* what states are signed with; it never leaves the store */
    char relay[TARGET_SIZE];   /* the server's URL, perhaps with a login; or empty */
    Time relayed;              /* since when it has had the relay */
    Time used;                 /* when a tap first came by it; or 0 */

    /* Since when its page is known to read encrypted states. It is 0 only for a link from a release
     * that had none, until the page has been published anew; and then `was_warned` says that the
     * user knows. */
    Time readable;
    bool was_warned;
} Link;

extern const RecordType link_record;

bool link_exists(const Link *link);
bool link_has_relay(const Link *link);

/* Whether the page that it opens may be too old to show what is on its relay. */
bool link_awaits_page(const Link *link);

/* The subject of the link of a guest in the event that has that nonce. It opens their games there,
 * and no namesake's matches. */
const char *link_subject_in_event(const char *nonce, const char *guest);

/* The guest's name, without what that adds. */
const char *link_holder(const Link *link);

/* Where there is no such link, or loading fails, `link` has only the kind and the subject. */
bool link_load(const Store *store, LinkKind kind, const char *subject, Link *link, Error *error);
bool link_is_stored(const Store *store, const Link *link);
bool link_save(const Store *store, const Link *link, Error *error);

/* Gives it a secret if it has none, and the relay if it has none or only the login differs.
 * `relay` may be NULL. */
bool link_prepare(Link *link, const char *relay, Time now, Error *error);

/* The file stays, without its secrets, so that no backup brings them back. */
bool link_revoke(const Store *store, const Link *link, Error *error);

/* These need a link that has a relay. The public relay has no login, and is what a page is told. */
Route link_route(const Link *link, LinkTopic topic);
RouteText link_public_relay(const Link *link);

/* Adds the specs of the topics that the store reads: that of its own states, and that of taps. */
void link_add_sources(Names *specs, const Link *link);

/* Start from {0}, and free `items`. */
typedef struct {
    Link *items;
    size_t count, capacity;
} Links;

/* False only where the store has never had a link. */
bool links_may_exist(const Store *store);

/* Adds all links but the revoked. A damaged one makes it fail, after it has loaded the others. */
bool links_load(const Store *store, Links *links, Error *error);

#endif

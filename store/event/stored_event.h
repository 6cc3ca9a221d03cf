/* An event as one store has it: the roster and decisions that all members share, and the routes on
 * which this store tells of it. It is one private file, named by its id. Its games are ordinary
 * matches; see games.h. */
#ifndef STORE_EVENT_STORED_EVENT_H
#define STORE_EVENT_STORED_EVENT_H

#include "core/event/event.h"
#include "store/match/txn.h"

typedef enum {
    EVENT_ROUTE_SHARED,  /* the members' folder or topic, which gets our event codes */
    EVENT_ROUTE_CHANNEL, /* any other route: it is told of the start, each result and round, and the
                            end */
    EVENT_ROUTE_MAIL,    /* to a guest, who is told of the start and the end */
    EVENT_ROUTE_LINK,    /* of a guest, which shows the table */
    EVENT_ROUTE_WATCH,   /* the event's own link */
    EVENT_ROUTE_KIND_COUNT
} EventRouteKind;

/* Somewhere that messages about the event go. exchange.h says what is pending on each. */
typedef struct {
    EventRouteKind kind;
    unsigned number;     /* the guest, or which channel it is */
    RouteState progress; /* `opened` once it has been told of the start. A link's has no route */

    Time serial; /* of a link's last table */
    bool has_had_end;
    bool stopped; /* the guest wants no more mail */

    /* What a channel has been told: a digit for each game's Score, and how many rounds are open */
    char scores[MAX_GAMES + 1];
    unsigned rounds;
} EventRoute;

static inline bool event_route_is_guests(const EventRoute *route) {
    return route->kind == EVENT_ROUTE_MAIL || route->kind == EVENT_ROUTE_LINK;
}

typedef struct {
    Event event;
    char name[NAME_SIZE];
    KeyText key;   /* with which this store takes part; empty while it is only invited */
    unsigned seat; /* the member that it has asked to be, from 1; or 0 */
    char signs_up_as[PLAYER_SIZE]; /* or its name, for as long as the roster lacks that */
    EventRoute routes[MAX_ENTRANTS + MAX_ROUTES + 2];
    size_t route_count;
    Time heard[MAX_ENTRANTS + 1]; /* the date of each sender's latest event code */
    Time away[MAX_ENTRANTS + 1];  /* the end of each member's holiday, by that code */
    unsigned announced;           /* how many decisions the user has been told of */
    Time ended;                   /* when this store found the table final; or 0 */
    bool must_reread;             /* its route may hold turns that came before their games did */
    bool
        has_own_links; /* or else it is of format 1, and its guests have the links of their names */
    bool is_removed;
} StoredEvent;

/* Whether this store has joined or organises the event; and whether it organises it. */
bool stored_event_takes_part(const StoredEvent *stored);
bool stored_event_is_ours(const StoredEvent *stored);

/* The member whom this store plays, as the organiser has confirmed; or NO_ENTRANT. */
unsigned stored_event_own_player(const StoredEvent *stored);

/* The last decision that took from this store the seat that it has asked for; or {0}. */
Decision stored_event_unseating(const StoredEvent *stored);

/* The name under which this store has asked to play, or NULL; and changing that. The first gives a
 * formatted string, which outlasts a change to the event. */
const char *stored_event_asked_name(const StoredEvent *stored);
void stored_event_ask_for(StoredEvent *stored, const char *name);

/* Whether sync is to advance it: the store takes part, and it has not been over for long. */
bool stored_event_is_active(const StoredEvent *stored, Time now);

/* NULL where the event has no such route. Like strchr, it leaves constness to the caller. */
EventRoute *stored_event_find_route(const StoredEvent *stored, EventRouteKind kind,
                                    unsigned number);

/* Replaces any route of that kind and number. `route` is NULL for a link, which keeps its serial
 * number. */
void stored_event_set_route(StoredEvent *stored, EventRouteKind kind, unsigned number,
                            const Route *route);

/* The name under which a guest's link is kept. */
const char *stored_event_link_subject(const StoredEvent *stored, unsigned player);

/* The route that the members share; or NULL. */
const Route *stored_event_route(const StoredEvent *stored);

/* Files */

/* Adds the ids of all, those that are removed too. */
bool stored_event_list(const Store *store, Names *ids, Error *error);

/* Fails with ERR_NO_EVENT where the store has none with the id. */
bool stored_event_load(const Store *store, const char *id, StoredEvent *stored, Error *error);
extern const RecordType event_record;

/* By its name here, in any letter case; or with NULL any. One that is removed is not found. */
bool stored_event_find(const Store *store, const char *name, StoredEvent *stored, Error *error);

/* Gives it the name that it has, or else the roster's; with a number after it if that is taken. */
bool stored_event_choose_name(const Store *store, StoredEvent *stored, Error *error);

/* As txn_open. */
bool stored_event_open(Txn *txn, Store *store, StoredEvent *stored, Error *error);

/* Writes it if it has changed. */
bool stored_event_save(const Txn *txn, const StoredEvent *stored, Error *error);

/* Adds another copy's decisions; see event_merge. */
bool stored_event_merge(StoredEvent *stored, const Event *other, Error *error);

/* Refuses where the store no longer has the key with which it takes part. */
bool stored_event_check_key(Store *store, const StoredEvent *stored, Error *error);

#endif

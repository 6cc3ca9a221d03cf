/* Who gets a seat in an event. The organiser's store decides on each request, and a member's store
 * works out by the same rule what has become of its own. */
#ifndef STORE_EVENT_SEATS_H
#define STORE_EVENT_SEATS_H

#include "core/event/event_code.h"
#include "store/event/stored_event.h"

/* Refuses a key that cannot play under that name, be that in the roster or new to it. */
bool seats_check(const Event *event, const char *name, const KeyText *key, Error *error);

/* Whether this store has asked for a seat, and the organiser's decisions leave it none. `why` then
 * has the reason, and the next step as its hint. */
bool seats_are_denied(const StoredEvent *stored, Error *why);

/* For the organiser: gives the key that seat, which a newcomer's name adds to the roster. It has
 * passed seats_check. */
bool seats_give(Event *event, const char *name, const KeyText *key, Time time, Error *error);

/* For the organiser: decides on a member's code, unless that is outdated. Even a refusal may add a
 * decision, and so the event needs saving either way. */
bool seats_decide(const Store *store, Event *event, const EventCode *code, bool is_polled,
                  Error *error);

#endif

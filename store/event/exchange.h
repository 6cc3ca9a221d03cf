/* The event codes that a store takes in and writes. */
#ifndef STORE_EVENT_EXCHANGE_H
#define STORE_EVENT_EXCHANGE_H

#include "store/event/games.h"

/* The caller sets the first two members. */
typedef struct {
    Store *store;
    /* For a code that came by a route, unasked: our name. An event that is new to us is then taken
     * only if it invites that name. NULL takes any. */
    const char *only_for;
    bool is_new;    /* the event is new to this store */
    bool is_denied; /* the code is the first to show that we have no seat; `denial` says why */
    Error denial;
} EventIntake;

/* Takes in the bytes of a code, in a transaction of its own, and leaves the event in `stored`.
 * Fails with ERR_NO_EVENT for an event that is not in this store, nor meant for it. */
bool event_codes_take(EventIntake *intake, const Buffer *bytes, StoredEvent *stored, Error *error);

/* Adds this store's code to `out`: the organiser's, or else the one with which we join. */
bool event_codes_write(Store *store, const StoredEvent *stored, const Progress *progress,
                       Buffer *out, Error *error);

/* The name of the file with this store's code in a shared folder. */
const char *event_codes_file_name(const StoredEvent *stored);

/* Whether the organiser's code lies in the folder, which shows that it is the event's folder. */
bool event_codes_are_in_folder(const StoredEvent *stored, const Route *folder);

#endif

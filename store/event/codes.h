/* Taking another store's letter in, and writing this one's. */
#ifndef STORE_EVENT_CODES_H
#define STORE_EVENT_CODES_H

#include "store/event/games.h"

/* Set what comes before the gap. */
typedef struct {
    Store *store;
    /* For a letter that nobody handed to us: our name. An event that is new to us is then taken
     * only if it invites that name. NULL takes any. */
    const char *only_for;

    bool is_new; /* the event is, to this store */
} EventIntake;

/* Takes the bytes of a code, in a transaction of its own, and leaves the event in `stored`. Fails
 * with ERR_NO_EVENT for one that is not ours. */
bool event_codes_take(EventIntake *intake, const Buffer *bytes, StoredEvent *stored, Error *error);

/* Adds the code of our letter: the organiser's, or else that with which we join. */
bool event_codes_write(Store *store, const StoredEvent *stored, const Progress *progress,
                       Buffer *code, Error *error);

/* Where it lies in a shared folder. */
const char *event_codes_folder_file(const StoredEvent *stored, const Route *folder);

/* Whether the organiser's lies there, which shows that it is the event's folder. */
bool event_codes_are_in_folder(const StoredEvent *stored, const Route *folder);

/* Refuses a member who cannot have that seat with that key. */
bool event_codes_check_seat(const Event *event, unsigned player, const KeyText *key, Error *error);

#endif

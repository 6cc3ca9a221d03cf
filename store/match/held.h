/* Our message on a route that can be read back: a folder, a repository or a relay's topic.
 *
 * The store keeps one such message for each thing that it tells of there, and every fetch looks for
 * it. So a deleted file, a relay that has restarted and a message that has run out are one case:
 * the message is gone, and is posted again if it is still needed. */
#ifndef STORE_MATCH_HELD_H
#define STORE_MATCH_HELD_H

#include "core/base/timestamp.h"
#include "core/protocol/crypto.h"

typedef struct {
    Id state;    /* a digest of what it shows; empty where the route is to get it anew */
    Id mark;     /* by which a fetch knows it; empty once one has not found it */
    Time posted; /* by our own clock */
    Time until;  /* when the route forgets it; or 0 for never */
} Held;

/* A fetch that has read a route to its end, and has not found a mark there. */
typedef struct {
    Id mark;
    Time time;         /* when the fetch began */
    Time intact_since; /* the route has lost nothing that was posted from then on */
} Loss;

/* The mark of a text in a place, which is a folder's path or a topic. Only letters and digits
 * count, since relays trim a text and sync tools change its line ends. */
Id held_mark(const char *place, const char *text);

bool held_shows(const Held *held, Id state);
bool held_is_gone(const Held *held);

/* Whether it is gone, or its time is up, whatever a fetch would find. */
bool held_has_run_out(const Held *held, Time now);

/* Whether it is gone, or half of its time had passed at `time`. */
bool held_needs_renewal(const Held *held, Time time);

/* Whether the loss is of this message. One that has only just been posted may not be listed yet. */
bool held_is_lost(const Held *held, const Loss *loss);

/* For a message that may or may not be there, so that the next fetch counts it as lost. */
void held_doubt(Held *held);

#endif

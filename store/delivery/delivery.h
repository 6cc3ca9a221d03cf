/* What is pending on each route of a match. It is derived from the match and its ledger, and
 * nothing here saves.
 *
 * A route is told of the match's start and of each entry made in this store, in order. A plain
 * webhook gets a message for each entry, and a person gets all that is waiting at once. Entries
 * from the opponent's store are left out, since that store has announced them. An observer
 * announces the entries of both seats, but no turn on a route by which turns come in.
 *
 * A route that can be read back also holds our state of the match, which says how much of it we
 * have and carries what the other side may lack. See held.h. */
#ifndef STORE_DELIVERY_DELIVERY_H
#define STORE_DELIVERY_DELIVERY_H

#include "core/protocol/merge.h"
#include "store/match/stored_match.h"

/* How long a win on time is posted again. That is longer than ROUTE_PATIENCE: the loser is away,
 * and if they came back to an empty route they would claim a win themselves. */
#define CLAIM_PATIENCE (90 * DAY)

/* How long our file stays in a folder after the match. */
#define FILE_PATIENCE (90 * DAY)

/* A file in a folder has this name, and then so many digits of its match's or event's id. */
#define FOLDER_FILE_PREFIX "grasshopper-"
enum { FILE_ID_DIGITS = 16 };

/* Whether another store may depend on the route, so that its messages carry turn codes. */
bool delivery_carries_turns(const StoredMatch *match, const Route *route);

/* The seats whose remarks the route gets as words. A guest gets their opponent's, and whatever else
 * the user has added gets the user's own. A relay, a folder and a repository get none. */
Role delivery_voices(const StoredMatch *match, const Route *route);

/* Whether the route can do without our reply route, for as long as that cannot be encrypted. */
bool delivery_hides_reply(const StoredMatch *match, const Route *route);

/* How many things are pending on the route: news, then any answers to a guest, then a reminder. The
 * second counts only the news, which is the start and the entries. */
unsigned delivery_count_pending(const StoredMatch *match, const RouteState *state);
unsigned delivery_count_news(const StoredMatch *match, const RouteState *state);
/* Whether anything is pending on any route or link. */
bool delivery_is_pending(const StoredMatch *match);
/* Whether a mail has come back on any route. */
bool delivery_has_bounced(const StoredMatch *match);

/* The guest to whom the route leads; or NULL. See seat_guest. */
Guest *delivery_guest(const StoredMatch *match, const Route *route);

/* Whether the route leads to a guest who has asked for no more mail. Only the answer that confirms
 * this is still sent. */
bool delivery_is_unwanted(const StoredMatch *match, const RouteState *state);

/* Whether the entry is no news to the guest to whom the route leads: their own remark, or the
 * beginning of an event's game in which they wait. */
bool delivery_is_echo(const StoredMatch *match, const RouteState *state, const Entry *entry);

/* The news that goes in one message. */
typedef struct {
    bool opens;              /* it has the match's start */
    EntryCounts after, upto; /* it has the entries between these */
    const Entry *last;       /* the last of those entries; or NULL */
} Batch;

/* The next news for a route that has some pending. */
Batch delivery_next(const StoredMatch *match, const RouteState *state);

/* Notes that the route has been told of the start, and of the entries up to `upto`. */
void delivery_note(RouteState *state, EntryCounts upto);

/* Notes every route as up to date, for a match whose entries another device has sent. */
void delivery_note_all(StoredMatch *match);

/* Gives its routes to a new match that needs no invitation. Another store is sent no message about
 * its start, since the first entry tells it that. */
void delivery_start_agreed(StoredMatch *match, const Routes *routes);

/* Notes what a merge has shown the opponent to have. */
void delivery_note_merge(StoredMatch *match, const MergeResult *result);

/* Adds routes, and clears the failures of those that the match has already. What is pending on the
 * other routes is pending on a new one too. Fails past MAX_ROUTES. */
bool delivery_add_route(StoredMatch *match, const Route *route, Error *error);
bool delivery_add_routes(StoredMatch *match, const Routes *routes, Error *error);

/* Our state on the routes that can be read back */

/* The name of the file that this store writes in a folder. */
const char *delivery_file_name(const StoredMatch *match);

/* When that file may be removed; TIME_MAX while that is not known. */
Time delivery_file_needed_until(const StoredMatch *match);

/* Whether our state asks whoever has more of the match to post it. */
bool delivery_asks(const StoredMatch *match);

/* A digest of our state; and of one that has and asks as much. */
Id delivery_state(const StoredMatch *match);
Id delivery_digest(EntryCounts has, bool asks);

/* Whether its routes are still kept up: while it goes on, and for a time after that. */
bool delivery_is_looked_after(const StoredMatch *match);

/* Whether the route is to get our state. By itself that does not count as pending, so the user is
 * never warned about a receipt. */
bool delivery_needs_state(const StoredMatch *match, const RouteState *state);

/* Whether some route is to be sent the whole match, quietly. */
bool delivery_needs_whole(const StoredMatch *match);

/* Whether there is anything to send on the route, if only a receipt. */
bool delivery_is_due(const StoredMatch *match, const RouteState *state);

/* Whether the route has lost a turn of ours that the opponent is not known to have. */
bool delivery_has_lapsed(const StoredMatch *match, const RouteState *state);

/* Whether anything is pending, or has lapsed on any route, however long ago the match ended. */
bool delivery_needs_sending(const StoredMatch *match);

/* Makes our state due wherever such a turn is gone or its time is up. Returns whether it did. */
bool delivery_renew(StoredMatch *match);

/* Whether the opponent's store is known to have all that we have written. */
bool delivery_is_confirmed(const StoredMatch *match);

/* Whether there is such a store, which still needs that and is not known to have it. */
bool delivery_is_unconfirmed(const StoredMatch *match);

/* Whether the match is over, with nothing left to send, show or wait for. It can then be
 * archived. */
bool delivery_is_settled(const StoredMatch *match, Time now);

/* Whether something is pending on a route whose last try failed before `since`. */
bool delivery_is_backing_off(const StoredMatch *match, Time since);

/* The user's changes */

/* Makes all that may have been lost pending again, on every route and link. */
void delivery_send_again(StoredMatch *match);

/* Clears the failures of a route that has passed a test, even one that was switched off. */
void delivery_revive_route(StoredMatch *match, const Route *route);

void delivery_remove_route(StoredMatch *match, const Route *route);

#endif

/* What each route of a match is owed, derived from the match and its ledger.
 *
 * A route is told of the match's start and of each entry made in this store, in order: a plain
 * webhook one by one, and a person all that is waiting at once. Entries that came from the
 * opponent's store were announced there. An observer announces both seats', and only reads the
 * routes by which turns come in. */
#ifndef STORE_DELIVERY_DELIVERY_H
#define STORE_DELIVERY_DELIVERY_H

#include "core/protocol/merge.h"
#include "store/match/stored_match.h"

/* A win on time is sent for longer than RELAY_PATIENCE, since its loser is away and would otherwise
 * come back to claim in turn. */
#define CLAIM_PATIENCE (90 * DAY)

#define FOLDER_FILE_PREFIX "grasshopper-"

/* Whether another store may depend on the route, so that its notices carry turn codes. */
bool delivery_carries_turns(const StoredMatch *match, const Route *route);

/* How many notices the route is owed: news, then any answers to a guest, then a reminder. */
unsigned delivery_count_pending(const StoredMatch *match, const RouteState *state);
unsigned delivery_count_news(const StoredMatch *match, const RouteState *state);
bool delivery_is_pending(const StoredMatch *match);
bool delivery_has_bounced(const StoredMatch *match);

/* The guest to whom the route leads; or NULL. See seat_guest. */
Guest *delivery_guest(const StoredMatch *match, const Route *route);

/* Whether the route leads to a guest who has asked for no more mail. It is owed only the
 * answer that confirms this. */
bool delivery_is_unwanted(const StoredMatch *match, const RouteState *state);

/* Whether the entry is no news to the guest to whom the route leads: their own remark, or the
 * beginning of an event's game in which they wait. */
bool delivery_is_echo(const StoredMatch *match, const RouteState *state, const Entry *entry);

/* The news that goes in one notice. */
typedef struct {
    bool opens;              /* it has the match's start */
    EntryCounts after, upto; /* and the entries between these */
    const Entry *last;       /* of them; NULL where it has none */
} Batch;

/* What the route is to be told next. News is owed. */
Batch delivery_next(const StoredMatch *match, const RouteState *state);

/* Notes that the route has been told of the start, and of the entries up to these. */
void delivery_note(RouteState *state, EntryCounts upto);

/* For a match that another device began, and whose entries it has sent. */
void delivery_note_all(StoredMatch *match);

/* Gives a new match that is agreed its routes. To another store, its first entry is the news. */
void delivery_start_agreed(StoredMatch *match, const Routes *routes);

/* Notes what a merge has shown the opponent to have. */
void delivery_note_merge(StoredMatch *match, const MergeResult *result);

/* Notes that a turn has come again, which on a relay shows that our receipt did not get through. */
void delivery_note_repeat(Ledger *ledger);

/* Makes the route owed again all that the opponent has not confirmed, or else its last notice. */
void delivery_rewind(const StoredMatch *match, RouteState *state);

/* Adds routes, and gives known ones a fresh start. A new route takes over what is still owed. */
bool delivery_add_route(StoredMatch *match, const Route *route, Error *error);
bool delivery_add_routes(StoredMatch *match, const Routes *routes, Error *error);

/* The file that a folder route holds for this store. */
const char *delivery_folder_file(const StoredMatch *match, const Route *route);

/* Whether the opponent's entries should be confirmed on this route. That is never "undelivered". */
bool delivery_needs_receipt(const StoredMatch *match, const RouteState *state);

/* Whether a route is to get all of the match, quietly. Neither is that. */
bool delivery_needs_whole(const StoredMatch *match);

/* Whether there is anything to send on the route, if only a receipt. */
bool delivery_is_due(const StoredMatch *match, const RouteState *state);

/* Whether a relay has forgotten a turn, and its copy too, and a fetch since has found no receipt.
 */
bool delivery_has_lapsed(const StoredMatch *match, const RouteState *state);

/* Whether anything is owed, or has lapsed. */
bool delivery_needs_sending(const StoredMatch *match);

/* Whether a relay has forgotten a turn by now, and no receipt is known. */
bool delivery_may_have_lapsed(const StoredMatch *match);

/* Makes relays owed again, quietly, what has expired there without a receipt. Unasked, that is done
 * only while it is needed. */
void delivery_renew(StoredMatch *match, Time now);
bool delivery_needs_renewal(const StoredMatch *match, Time now);

/* Whether the opponent's store is known to have all that we have written. */
bool delivery_is_confirmed(const StoredMatch *match);

/* Over, with nothing left to send, show or wait for: daily commands need not read it any more. */
bool delivery_is_settled(const StoredMatch *match, Time now);

/* Whether something is pending on a route that has failed, and that has not been tried since then.
 */
bool delivery_is_backing_off(const StoredMatch *match, Time since);

/* Noting what has been tried */

/* One message for a route. It is kept apart from the match, which is loaded afresh to note it. */
typedef struct {
    SendResult result;
    Id answer;     /* that it gave a guest; or empty */
    Time reminder; /* that it gave; or 0 */
    bool has_news, is_quiet;
    bool is_whole;      /* it has all of the match */
    EntryCounts upto;   /* the entries that its news reaches to */
    EntryCounts shown;  /* how much of the match it told */
    unsigned receipted; /* how many of the opponent's entries it confirmed */
} Attempt;

void delivery_note_attempt(StoredMatch *match, const Route *route, const Attempt *attempt);

/* A mail that the server took has come back. */
void delivery_note_bounce(StoredMatch *match, const Route *route, const char *problem);

/* The user's changes */

/* Has every route and link sent again what may have been lost. */
void delivery_send_again(StoredMatch *match);

/* Gives a route that has passed a test a fresh start, even one that was switched off. */
void delivery_revive_route(StoredMatch *match, const Route *route);

void delivery_remove_route(StoredMatch *match, const Route *route);

#endif

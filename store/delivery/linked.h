/* A match and the links that show it: what a link's relay is owed, and what the store notes of it.
 * As with routes, what is owed is derived. Nothing here saves. */
#ifndef STORE_DELIVERY_LINKED_H
#define STORE_DELIVERY_LINKED_H

#include "core/link/tap.h"
#include "store/match/stored_match.h"

/* The subject of the match's link of that kind; NULL where it can have none. */
const char *linked_subject(const StoredMatch *match, LinkKind kind);

/* Sets `links`. One that is damaged counts as none, and is left to `sync` and `verify` to report.
 */
void linked_load(const Store *store, StoredMatch *match);

/* The seat that the link plays in `game`, which is the match's at some time; NOBODY for a watcher.
 * Where both seats are the user's, it is the one to move. */
Side linked_seat(const StoredMatch *match, LinkKind kind, const Game *game);

/* Whether the link has a relay, and shows the match there. A match joins by itself while it is
 * live, except a local one: a few games against the computer would use up a relay's day. */
bool linked_is_relayed(const StoredMatch *match, LinkKind kind);

/* Whether the relay has not had the match as it stands. */
bool linked_is_pending(const StoredMatch *match, LinkKind kind);

/* Whether that is so, or the relay is about to forget the match: for one link, or any. */
bool linked_is_due(const StoredMatch *match, LinkKind kind);
bool linked_is_any_due(const StoredMatch *match);

/* Whether what is owed is news for a guest, and so worth ringing their phone. */
bool linked_rings(const StoredMatch *match, LinkKind kind);

/* Whether the opponent can only be told of the match by a new link, passed on by hand. */
bool linked_goes_by_hand(const StoredMatch *match);

/* Whether a turn of ours is stuck here, which somebody who plays from afar must be told. */
bool linked_turn_is_stuck(const StoredMatch *match);

/* It differs wherever what the page is to show does. */
Id linked_digest(const StoredMatch *match, LinkKind kind);

/* Of the next state, by which a page tells the later of two. */
Time linked_next_serial(const StoredMatch *match, LinkKind kind);

/* Owes the link the match, even if that is over or has been sent. */
void linked_show_again(StoredMatch *match, LinkKind kind);

/* For a match that had been removed, as its links were told. */
void linked_note_return(StoredMatch *match);

/* NULL where the tap is not among the last that were answered. */
const TapAnswer *linked_find_answer(const StoredMatch *match, LinkKind kind, const Tap *tap);

/* `refusal` is NULL for a tap that stands. Returns false, and notes nothing, after many that have
 * not changed the match: each answer costs the relay's messages. */
bool linked_answer(StoredMatch *match, LinkKind kind, const Tap *tap, const char *refusal);

/* The guest's taps from between those times may have been lost. If it was their turn, that
 * begins anew. Returns whether it does. */
bool linked_note_gap(StoredMatch *match, Side seat, Time from, Time until);

#endif

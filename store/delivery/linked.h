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

/* One state for a link. It is kept apart from the match, which is loaded afresh to note it. */
typedef struct {
    LinkKind kind;
    ShortId link;
    Id digest;
    EntryCounts shown;
    Time serial, reminder;
    SendResult result;
} LinkAttempt;

/* For the match as it stands, and without a result yet. */
LinkAttempt linked_attempt(const StoredMatch *match, LinkKind kind);

/* It saves the link, where the relay has turned out to keep states for another time than before. */
bool linked_note_attempt(const Store *store, StoredMatch *match, const LinkAttempt *attempt,
                         Error *error);

/* For a match that had been removed, as its links were told. */
void linked_note_return(StoredMatch *match);

/* The kind as which the match has that link; LINK_KIND_COUNT where it does not have it. */
LinkKind linked_kind_of(const StoredMatch *match, const Link *link);

/* A tap has come again. If the state has expired meanwhile, its page has missed the answer. */
void linked_note_repeat(StoredMatch *match, LinkKind kind);

/* NULL where the tap is not among the last that were answered. */
const TapAnswer *linked_find_answer(const StoredMatch *match, LinkKind kind, const Tap *tap);

/* `refusal` is NULL for a tap that stands. Returns false, and notes nothing, after many that have
 * not changed the match: each answer costs the relay's messages. */
bool linked_answer(StoredMatch *match, LinkKind kind, const Tap *tap, const char *refusal);

/* A time in which a guest's taps may have been lost, through no fault of theirs. */
typedef struct {
    const char *guest; /* NULL for any whose link shows the match */
    Time from, until;  /* when the taps were made */
    bool is_revoked;   /* the guest's link is about to be */
} LostTaps;

/* Whether it is that guest's turn. */
bool linked_is_turn_of(const StoredMatch *match, const LostTaps *lost);

/* If it was their turn then, that begins anew. Returns whether it does. */
bool linked_note_lost_taps(StoredMatch *match, const LostTaps *lost);

#endif

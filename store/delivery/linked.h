/* A match and the links that show it. A link's page reads the match's state from a relay, and
 * answers with taps. This derives when a state is to be posted, and keeps the ledger's notes on
 * both. Nothing here saves the match. */
#ifndef STORE_DELIVERY_LINKED_H
#define STORE_DELIVERY_LINKED_H

#include "core/link/tap.h"
#include "store/match/stored_match.h"

/* The subject of the match's link of that kind; NULL where it can have none. */
const char *linked_subject(const StoredMatch *match, LinkKind kind);

/* Sets the match's `links`. A damaged link counts as none, and is left for `sync` and `verify` to
 * report. */
void linked_load(const Store *store, StoredMatch *match);

/* The seat that the link plays in `game`, which is the match at some time; NOBODY for a watcher.
 * Where the user plays both seats, it is the one to move. */
Side linked_seat(const StoredMatch *match, LinkKind kind, const Game *game);

/* Whether the match is posted to the link's relay. A live match is posted unasked, but not a local
 * one: a few games against the computer would use up a relay's daily allowance. */
bool linked_is_relayed(const StoredMatch *match, LinkKind kind);

/* Whether its state is to be kept there: while the match is live, and for a time after that. */
bool linked_must_stay(const StoredMatch *match, LinkKind kind);

/* Why no state may be posted and no tap taken, with the next step; or NULL. The link may have shown
 * a later game than this store has. */
const char *linked_why_held_back(const StoredMatch *match, LinkKind kind);

/* Whether that holds up a state that is pending on any link. */
bool linked_is_any_held_back(const StoredMatch *match);

/* Notes the user's word that a match from a backup is current, for the links that a fetch has found
 * empty. */
void linked_vouch(StoredMatch *match);

/* Whether the relay lacks the match's present state. */
bool linked_is_pending(const StoredMatch *match, LinkKind kind);

/* Whether the state is pending, or the relay is about to forget it. The second asks about all
 * links. */
bool linked_is_due(const StoredMatch *match, LinkKind kind);
bool linked_is_any_due(const StoredMatch *match);

/* Whether the next state is a guest's first of a game that comes with the start of an event. Nobody
 * has their link before that, so no page is open to be shown it, and no phone to be rung. */
bool linked_precedes_link(const StoredMatch *match, LinkKind kind);

/* Whether the state can wait until others have been posted. In an event, whose games may be more
 * than a relay takes at once, it can unless the game waits for the link's holder. */
bool linked_can_wait(const StoredMatch *match, LinkKind kind);

/* Whether the next state is news for a guest, and so worth ringing their phone. */
bool linked_rings(const StoredMatch *match, LinkKind kind);

/* Whether the opponent can only be told of the match by a new link, passed on by hand. */
bool linked_goes_by_hand(const StoredMatch *match);

/* Whether a turn of ours cannot be sent. The user's own page must then say so. */
bool linked_turn_is_stuck(const StoredMatch *match);

/* The serial number for the next state. A page shows the state with the highest. */
Time linked_next_serial(const StoredMatch *match, LinkKind kind);

/* Makes the state pending, even if the match is over or the relay has it already. */
void linked_show_again(StoredMatch *match, LinkKind kind);

/* One try at posting a state. That happens outside any transaction, so this holds all that must be
 * noted in the match once that has been loaded again. */
typedef struct {
    LinkKind kind;
    ShortId link;
    Id digest;
    EntryCounts shown;
    Time serial;
} LinkAttempt;

/* Describes posting the match as it stands.  */
LinkAttempt linked_attempt(const StoredMatch *match, LinkKind kind);

/* Notes a state of this match that has been found on the link's relay. */
void linked_note_state(StoredMatch *match, LinkKind kind, EntryCounts shown, Time serial);

/* For a match that is being restored. Its links were told of its removal, so they are sent it
 * again. */
void linked_note_return(StoredMatch *match);

/* Which of the match's links that one is; LINK_KIND_COUNT where it is none of them. */
LinkKind linked_kind_of(const StoredMatch *match, const Link *link);

/* Notes that a tap has come again. If the state has expired meanwhile, the page has missed the
 * answer, so the state is posted again. */
void linked_note_repeat(StoredMatch *match, LinkKind kind);

/* The answer that the tap was given; NULL where it is not among the latest. */
const TapAnswer *linked_find_answer(const StoredMatch *match, LinkKind kind, const Tap *tap);

/* Notes an answer for the page to show. `refusal` is NULL for a tap that was accepted. After many
 * taps that have not changed the match it notes nothing and returns false, since each answer uses
 * up some of the relay's allowance. */
bool linked_answer(StoredMatch *match, LinkKind kind, const Tap *tap, const char *refusal);

/* Starts a guest's turn afresh, since their taps have not been taken: those of the named guest,
 * whose link is about to be revoked, or with NULL any in a match that was removed. Returns whether
 * it did. */
bool linked_note_lost_taps(StoredMatch *match, const char *guest);

#endif

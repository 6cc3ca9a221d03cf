/* A match as one store has it: the copy that all stores share, and what is this store's own. This
 * says how the match stands for the user, who sits in its seats, and when a win on time can be
 * claimed. All that rests on the clock notes is in stored_clock.c. Nothing here reads or writes the
 * match's files. */
#ifndef STORE_MATCH_STORED_MATCH_H
#define STORE_MATCH_STORED_MATCH_H

#include "core/match/fair.h"
#include "core/protocol/turn.h"
#include "store/match/holiday.h"
#include "store/match/ledger.h"

/* Start from {0} and end with stored_release, whatever happened in between. */
typedef struct {
    SignedMatch copy;
    char name[NAME_SIZE];
    bool archived;
    Role role;  /* the seats that the user plays */
    Role signs; /* the seats that the store signs for: the user's, and any that it hosts */
    Ledger ledger;
    ClockNotes clock_notes;
    Link links[LINK_KIND_COUNT];
    Time synced;           /* when its sources had last been read, as of loading it */
    bool has_other_device; /* see devices_note */
    bool lacks_link;       /* the file of a guest's link is missing or damaged */
    Holiday holiday;       /* only where the match has a clock */

    /* How the match stands in this store, as stored_update last found */
    Time now;
    Game game; /* without what is disputed, and with the clocks that the store would defend */
    Dispute dispute;

    /* What is on disk, so that only what has changed is parsed again, or written */
    Buffer saved_text;
    EntryCounts saved_counts;
    cJSON *saved_ledger; /* set only when a transaction loads the match */
} StoredMatch;

/* Short ways to ask about the log. They count disputed entries too. */

static inline const Header *stored_header(const StoredMatch *match) {
    return &match->copy.log.header;
}

static inline const char *stored_id(const StoredMatch *match) {
    return match->copy.id.text;
}

static inline const char *stored_player(const StoredMatch *match, Side seat) {
    return stored_header(match)->players[seat];
}

static inline bool stored_is_local(const StoredMatch *match) {
    return stored_header(match)->kind == MATCH_LOCAL;
}

static inline EntryCounts stored_counts(const StoredMatch *match) {
    return match_counts(&match->copy.log);
}

static inline unsigned stored_chain_length(const StoredMatch *match, Side seat) {
    return match->copy.log.chains[seat].length;
}

static inline const Entry *stored_entry(const StoredMatch *match, Side seat, unsigned number) {
    return match_entry(&match->copy.log, seat, number);
}

static inline Time stored_last_change(const StoredMatch *match) {
    return match_last_change(&match->copy.log);
}

/* Short ways to ask about the game, as this store judges it */

static inline bool stored_is_over(const StoredMatch *match) {
    return game_is_over(&match->game);
}

static inline Side stored_turn(const StoredMatch *match) {
    return game_turn(&match->game);
}

static inline Time stored_deadline(const StoredMatch *match) {
    return game_deadline(&match->game);
}

/* The user's seat; NOBODY where they play both or neither. */
static inline Side stored_seat(const StoredMatch *match) {
    return role_seat(match->role);
}

/* The seat that the store signs for; NOBODY where it signs for both or neither. */
static inline Side stored_signing_seat(const StoredMatch *match) {
    return role_seat(match->signs);
}

static inline bool stored_plays(const StoredMatch *match, Side seat) {
    return role_plays(match->role, seat);
}

static inline bool stored_signs_for(const StoredMatch *match, Side seat) {
    return role_plays(match->signs, seat);
}

/* Leaves the match as {0}, ready for reuse. */
void stored_release(StoredMatch *match);
#define RELEASE_StoredMatch stored_release

/* Releases `to`, gives it all that `from` has, and leaves that as {0}. */
void stored_move(StoredMatch *to, StoredMatch *from);

/* Works out `role` and `signs` from the store's key and the ledger. */
bool stored_find_role(StoredMatch *match, Store *store, Error *error);

/* A remote match that the store neither signs for nor observes has lost its key. The check then
 * fails with ERR_NO_KEY. */
bool stored_lacks_key(const StoredMatch *match);
bool stored_check_key(const StoredMatch *match, const Store *store, Error *error);

/* Fails with ERR_NEW_KEY where the match is live, and the opponent has given up its key. */
bool stored_check_their_key(const StoredMatch *match, Error *error);

/* Fails with ERR_DAMAGED where a live match has lost one of its private files. Nobody then knows
 * what the opponent was sent, or where their answer would be. */
bool stored_check_complete(const StoredMatch *match, Error *error);

/* Refuses other people's match. */
bool stored_check_not_observed(const StoredMatch *match, Error *error);

/* Whether the opponent's turns come in by a route or a link that sync reads. */
bool stored_has_source(const StoredMatch *match);

/* Whether a route that is read has lost nothing since the match last changed. */
bool stored_has_intact_route(const StoredMatch *match);

/* Whether it is a game of an event; and whether it is such a game in which the user has no seat. */
bool stored_is_in_event(const StoredMatch *match);
bool stored_is_others_in_event(const StoredMatch *match);

/* The match as the user's seat sees it. Where the store only hosts, it is the view of the side that
 * waits. */
SeatView stored_view(const StoredMatch *match);

/* Works out `game` and `dispute`. Call it after any change to the log, the ledger's routes or the
 * clock notes. */
void stored_update(StoredMatch *match, Time now);

/* Whether this store's own notes allow an entry. The rules are not asked. */
bool stored_allows(const StoredMatch *match, const Entry *entry, Error *error);

/* As signed_add, but refuses what this store's own notes forbid. A resignation concedes a dispute.
 * By itself it only previews the entry; txn_add makes one that can be saved. */
bool stored_add(StoredMatch *match, Entry entry, Error *error);

/* Adds a turn code from our seat to `code`. Refuses a match that is not played between two
 * stores. */
bool stored_write_turn(const StoredMatch *match, const Store *store, TurnScope scope, Buffer *code,
                       Error *error);

/* Whether that would succeed. */
bool stored_can_write_turn(const StoredMatch *match);

/* Whether it is our open invitation, and could be accepted during our holiday. It cannot be paused
 * yet, so its turn code tells of the holiday. */
bool stored_invites_into_holiday(const StoredMatch *match);

bool stored_is_remote(const StoredMatch *match);

/* Whether the opponent signs with that key. */
bool stored_is_against(const StoredMatch *match, const char *key);

/* Neither over nor continued by a rematch. */
bool stored_is_live(const StoredMatch *match);

/* Finished, and not continued by a rematch: it counts in statistics. */
bool stored_has_result(const StoredMatch *match);

/* Live, and no longer an invitation. */
bool stored_is_in_play(const StoredMatch *match);

/* Whether its series goes on in a game that this store does not have yet. */
bool stored_awaits_next_game(const StoredMatch *match);

/* Whether this store is to start that game. Between two stores, it is the one that did not end this
 * game. That one has all its own entries and the last, so no turn on its way can change the
 * result. But a player on holiday starts it in any case, so as to pause it before they leave. */
bool stored_owes_next_game(const StoredMatch *match);

/* The seat for which the store is to begin a game of an event; or NOBODY. Where a guest moves
 * first, the opponent's seat begins, so that the guest's clock starts only once they have been
 * told. If that takes days, the guest's seat does, or a silent member's clock would never run. */
Side stored_owed_beginning(const StoredMatch *match);

/* Whether the match waits for a seat that is played from here. */
bool stored_awaits_us(const StoredMatch *match);

/* Whether a seat that is played from here can move now. */
bool stored_awaits_move(const StoredMatch *match);

/* Whether a seat that is played from here has been made such an offer. */
bool stored_has_offer(const StoredMatch *match, OfferKind offer);

/* When the user can claim a win on time. If they cannot, it returns 0 and `why` has the reason. The
 * second tells whether that time has come. */
Time stored_claimable_at(const StoredMatch *match, Error *why);
bool stored_may_claim(const StoredMatch *match);

/* Whether the store is to end a game of an event on time: by a claim for the user or a seat that it
 * hosts, or by saying that the time of a guest whom it hosts has run out. It never does so against
 * the user or the computer, who could not move while it was off. */
bool stored_owes_time_out(const StoredMatch *match);

/* Whether the store knows for itself that the opponent was told, and that an answer would have
 * arrived. Otherwise the user must vouch for a claim. */
bool stored_can_vouch(const StoredMatch *match);

/* When this store began the other store's present turn anew, since their answer may have been
 * lost; or 0. */
Time stored_turn_begun_anew(const StoredMatch *match);

/* Whether it waits for a guest whose page may not be able to show it. */
bool stored_awaits_page(const StoredMatch *match);
#define OLD_PAGE_MESSAGE "the page at link.page may be too old to show the board"
#define OLD_PAGE_HINT                                                                              \
    "publish what 'grasshopper link --page' prints in its place, and run 'grasshopper sync'"

/* Whether a dispute will not lapse: the opponent's copy is over, and this one goes no further. */
bool stored_is_deadlocked(const StoredMatch *match);

/* Whether the opponent has, or a link has shown, entries of ours that this copy lacks. The second
 * asks only about the links. */
bool stored_is_behind(const StoredMatch *match);
bool stored_is_behind_link(const StoredMatch *match);
#define BEHIND_LINK_MESSAGE "its link shows a later game than this device has"
#define BEHIND_LINK_HINT                                                                           \
    "load a later backup; or to go on from this board, give a new link after 'link --revoke'"

/* Why this store disputes a result, as the end of a sentence. */
const char *dispute_reason(DisputeKind kind);

/* For a match that is imported with the result that an organiser gave it. */
void stored_set_ruling(StoredMatch *match, Score ruling);

/* These save nothing. Plans are numbered from 1, and 0 drops all. */
bool stored_add_plan(StoredMatch *match, const Plan *plan, Error *error);
void stored_drop_plan(StoredMatch *match, size_t number);

/* Who sits in each seat of a match, as this store sees it, and how they are told of it.
 *
 * A seat is the user's, the computer's, a guest's or another store's. An organiser's store hosts
 * the guests and computers of its event, so there a match may have two guests and no seat of the
 * user's. */

/* The user's seat against somebody else; NOBODY where they have none, and in a local match. */
Side seat_of_user(const StoredMatch *match);

/* The other seat, for a match in which the user has one. */
Side seat_of_opponent(const StoredMatch *match);

/* The seat that another store plays against this one; or NOBODY. */
Side seat_of_peer(const StoredMatch *match);

/* Whether this store takes the requests of a guest in that seat, which may be NOBODY. The second
 * asks about both seats. */
bool seat_has_guest(const StoredMatch *match, Side seat);
bool seat_any_has_guest(const StoredMatch *match);

/* The guest to whom the route leads, so that it may carry their tokens; or NOBODY. */
Side seat_of_guest_at(const StoredMatch *match, const Route *route);

/* What the user calls the seat's player. */
const char *seat_label(const StoredMatch *match, Side seat);

/* The name under which the link of the guest in that seat is kept. */
const char *seat_link_subject(const StoredMatch *match, Side seat);

/* The seat of the player with that name, of the guest whom the user calls so, and of the guest
 * whose link has that subject; or NOBODY. */
Side seat_named(const Header *header, const char *name);
Side seat_of_guest_named(const StoredMatch *match, const char *name);
Side seat_of_link_subject(const StoredMatch *match, const char *subject);

/* Whether the user has blocked the seat's player. */
bool seat_is_blocked(const StoredMatch *match, Side seat);

/* The entry as news, which has no remark if its author is blocked. One that is not encrypted is
 * signed text, and so has to stay in the log. */
Entry stored_as_news(const StoredMatch *match, const Entry *entry);

/* Seats a guest opposite the host of a new match. A guest who plays by link has an empty
 * address. */
void seat_add_guest(StoredMatch *match, const Address *address);

/* The ledger's record of the guest in that seat, and the kind of their link. Like strchr, the first
 * leaves constness to the caller. */
Guest *seat_guest(const StoredMatch *match, Side seat);
LinkKind seat_link(const StoredMatch *match, Side seat);

/* Whether sending on the route counts as telling the seat's player, and so starts their clock. */
bool seat_is_told_by(const StoredMatch *match, Side seat, const Route *route);

/* The same for a guest's link. It counts if it has a relay and the guest has used it. */
bool seat_is_told_by_link(const StoredMatch *match, Side seat);

/* The match as that seat's opponent sees it, which decides when that seat's time runs out. */
SeatView seat_view_towards(const StoredMatch *match, Side seat);

#endif

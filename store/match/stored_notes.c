/* The part of a stored match that applies the store's own notes: to its clocks, to claims, and to
 * new entries. */
#include "store/match/stored_match.h"

#include "core/protocol/merge.h"
#include "store/match/seat.h"

SeatView stored_view(const StoredMatch *match) {
    if (seat_of_user(match) != NOBODY)
        return seat_view_towards(match, opponent(seat_of_user(match)));
    if (stored_is_remote(match) && match->signs)
        return seat_view_towards(match, game_position(&match->copy.game)->turn);
    return (SeatView){&match->copy.log, &match->clock_notes, NOBODY, .now = match->now};
}

void stored_update(StoredMatch *match, Time now) {
    match->now = now;
    SeatView view = stored_view(match);
    EntryCounts applied = match_counts(view.log);
    match->dispute =
        match->role && !match->ledger.event.ruling ? fair_dispute(&view) : (Dispute){0};
    if (match->dispute.kind && match->dispute.entry <= applied.of[opponent(view.seat)])
        applied.of[opponent(view.seat)] = match->dispute.entry - 1;
    if (match->dispute.kind || game_deadline(&match->copy.game))
        fair_replay(&view, applied, &match->game);
    else
        match->game = match->copy.game; /* the same, and faster */
    if (stored_is_deadlocked(match))
        match->game.clock.control.time = 0;
    game_rule(&match->game, (Score)match->ledger.event.ruling, match_last_change(view.log));
}

Side stored_owed_beginning(const StoredMatch *match) {
    Side first = game_turn(&match->game);
    if (!stored_is_in_event(match) || match->game.phase != PHASE_INVITED || stored_is_behind(match))
        return NOBODY;
    if (role_plays(match->signs, opponent(first)))
        return opponent(first);
    return role_plays(match->signs, first) && !seat_has_guest(match, first) ? first : NOBODY;
}

/* Claiming */

static bool fail_disputed(const StoredMatch *match, Error *error) {
    error_set(error, ERR_DISPUTED, "%s is disputed: it is over in your opponent's copy",
              match->name);
    return FAIL_HINT(error, "'grasshopper status %s' says what can be done", match->name);
}

/* What a guest is being asked about may be a move, so they get the day of grace to say so. */
static Time after_question(const StoredMatch *match, Time at, Error *why) {
    Side seat = game_turn(&match->game);
    const Guest *guest = seat_guest(match, seat);
    if (!at || !guest->question.words[0] || !guest_is_current(guest, &match->game, seat))
        return at;
    if (!guest->question.sent && guest->answer_count > 0)
        return FAIL(why, ERR_UNREACHED, "your guest has not been asked yet what they meant");
    return time_max(at, guest->question.sent + CLAIM_GRACE);
}

/* A turn that no move of ours began has no note by which the witness could begin it anew. */
static Time after_lost_taps(const StoredMatch *match, Time at) {
    const Game *game = &match->game;
    Time unheard = match->ledger.links[seat_link(match, game_turn(game))].unheard;
    return at && unheard ? time_max(at, unheard + game->clock.bank[game_turn(game)] + CLAIM_GRACE)
                         : at;
}

/* From when the side to move could be claimed on, by this store's notes. */
static Time time_runs_out(const StoredMatch *match, Error *why) {
    SeatView view = stored_view(match);
    if (match->dispute.kind)
        return fail_disputed(match, why);
    if (match->ledger.next.superseded)
        return FAIL(why, ERR_MATCH_OVER, "%s goes on in a rematch", match->name);
    Time at = fair_claimable_at(&view, &match->game, why);
    return after_question(match, after_lost_taps(match, at), why);
}

Time stored_claimable_at(const StoredMatch *match, Error *why) {
    Time at = time_runs_out(match, why);
    if (at && !role_plays(match->role, opponent(game_turn(&match->game))))
        return FAIL(why, ERR_NOT_YOUR_SEAT, "the seat that waits is not played from this store");
    return at && game_awaits_overdue(&match->game) ? FAIL(why, ERR_TOO_EARLY, OVERDUE_MESSAGE) : at;
}

bool stored_owes_overdue(const StoredMatch *match) {
    if (!game_awaits_overdue(&match->game) || !seat_has_guest(match, game_turn(&match->game)))
        return false;
    Time at = time_runs_out(match, IGNORED);
    return at && at <= match->now && stored_can_vouch(match);
}

bool stored_may_claim(const StoredMatch *match) {
    Time at = stored_claimable_at(match, IGNORED);
    return at && at <= match->now;
}

bool stored_can_vouch(const StoredMatch *match) {
    SeatView view = stored_view(match);
    return view.seat == NOBODY || seat_is_told_by_link(match, opponent(view.seat)) ||
           (view.has_route && !match->ledger.conflict.warning[0] &&
            !ledger_has_only_chats(&match->ledger));
}

/* Adding an entry */

/* A guest has only the dates to go by against the user, whose store this is. */
static bool is_to_vouch_for(const StoredMatch *match, Side claimant) {
    return role_plays(match->role, claimant) ||
           (!match->role && role_plays(match->signs, claimant));
}

static bool check_own_claim(const StoredMatch *match, Error *error) {
    Time at = time_runs_out(match, error);
    return at && (at <= match->now || FAIL(error, ERR_TOO_EARLY,
                                           "your opponent has not had all their time, and a day "
                                           "more, since the turn reached them"));
}

bool stored_allows(const StoredMatch *match, const Entry *entry, Error *error) {
    if (match->ledger.event.ruling && entry->kind != ENTRY_REMARK)
        return entry_check(&match->game, entry, error); /* which says so */
    if (match->ledger.next.superseded && entry->kind == ENTRY_MOVE)
        return FAIL(error, ERR_MATCH_OVER, "%s goes on in a rematch", match->name);
    if (stored_is_behind(match)) {
        error_set(error, ERR_BEHIND, BEHIND_MESSAGE);
        return FAIL_HINT(error, CATCH_UP_HINT);
    }
    if (stored_is_deadlocked(match) && entry->kind != ENTRY_REMARK && entry->kind != ENTRY_RESIGN)
        return fail_disputed(match, error);
    return entry->kind != ENTRY_CLAIM || !is_to_vouch_for(match, entry->seat) ||
           !entry_check(&match->copy.game, entry, IGNORED) || check_own_claim(match, error);
}

/* While a result is disputed, our entries cross it. One that has seen it accepts it. */
static bool add_to_log(StoredMatch *match, Entry entry, Error *error) {
    unsigned applied = match->game.taken.of[opponent(entry.seat)];
    if (applied == match->copy.log.chains[opponent(entry.seat)].length)
        return signed_add(&match->copy, entry, error);
    if (entry.kind != ENTRY_RESIGN)
        return signed_add_crossing(&match->copy, entry, applied, error);
    entry.kind = ENTRY_REMARK;
    entry.text = entry.text ? entry.text : "I accept this result.";
    return signed_add(&match->copy, entry, error);
}

bool stored_add(StoredMatch *match, Entry entry, Error *error) {
    stored_update(match, time_max(match->now, entry.time));
    bool added = stored_allows(match, &entry, error) && add_to_log(match, entry, error);
    stored_update(match, match->now);
    return added;
}

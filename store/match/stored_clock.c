/* What a store's own notes make of a match: when each player was told of it, how its clocks and
 * disputes stand by that, and so which claims and entries the store allows. */
#include "store/match/stored_match.h"

#include "core/protocol/merge.h"

/* How a player is told of the match */

bool seat_is_told_by(const StoredMatch *match, Side seat, const Route *route) {
    if (seat_has_guest(match, seat))
        return seat_of_guest_at(match, route) == seat;
    if (seat == NOBODY || seat != seat_of_peer(match))
        return false;
    return match->role ? ledger_leads_to_opponent(&match->ledger, route)
                       : route_type(route)->two_way;
}

bool seat_is_told_by_link(const StoredMatch *match, Side seat) {
    LinkKind kind = seat_link(match, seat);
    return seat_has_guest(match, seat) && link_has_relay(&match->links[kind]) &&
           match->ledger.links[kind].is_used;
}

/* Adds what is known of one of the routes by which the seat's player is told. */
static void add_route_to_view(SeatView *view, const RouteState *state) {
    bool is_gone = held_is_gone(&state->held);

    if (!is_gone && !state->bounced && state->sent.of[view->seat] > view->sent)
        view->sent = state->sent.of[view->seat];
    /* A route that will not keep our message would not keep their answer. */
    if (is_gone && state->failures)
        view->not_before = view->now;
}

/* The link of a guest who has no mail, if it has been sent a state that their page may not have
 * shown; or NULL. */
static const Link *blind_link(const StoredMatch *match, Side seat) {
    const Guest *guest = seat_guest(match, seat);
    LinkKind kind = seat_link(match, seat);
    bool has_mail = guest->address.text[0] && !guest->stopped;
    return seat_has_guest(match, seat) && !has_mail && link_has_relay(&match->links[kind]) &&
                   match->ledger.links[kind].was_unreadable
               ? &match->links[kind]
               : NULL;
}

bool stored_awaits_page(const StoredMatch *match) {
    const Link *link = blind_link(match, stored_turn(match));
    return stored_is_live(match) && link && link_awaits_page(link);
}

SeatView seat_view_towards(const StoredMatch *match, Side seat) {
    const Ledger *ledger = &match->ledger;
    bool has_stopped = seat_has_guest(match, seat) && seat_guest(match, seat)->stopped;
    SeatView view = {&match->copy.log, &match->clock_notes, opponent(seat), .now = match->now};
    if (seat == seat_of_peer(match))
        view.sent = ledger->routes.acknowledged;
    /* A time in the future was noted under a wrong clock. */
    if (seat != NOBODY && ledger->routes.unheard[seat] <= match->now)
        view.not_before = ledger->routes.unheard[seat];
    /* Nobody gets more time by a holiday than their leave would give them. */
    if (seat != NOBODY && ledger->routes.away[seat] && holiday_can_cover(view.log, seat)) {
        const Clock *clock = &match->copy.game.clock;
        Time back = time_min(ledger->routes.away[seat], clock->started + clock->allowance[seat]);
        view.not_before = time_max(view.not_before, back);
    }
    FOR_EACH (state, &ledger->routes)
        if (seat_is_told_by(match, seat, &state->route)) {
            view.has_route = !has_stopped;
            view.has_shared_route |= route_type(&state->route)->two_way;
            add_route_to_view(&view, state);
        }
    const Link *link = blind_link(match, seat);
    if (link)
        view.not_before = time_max(
            view.not_before, link->readable ? time_min(link->readable, match->now) : match->now);
    if (seat_is_told_by_link(match, seat)) {
        view.has_route = true;
        add_route_to_view(&view, &ledger->links[seat_link(match, seat)].progress);
    }
    return view;
}

/* Applying the store's clock notes */

SeatView stored_view(const StoredMatch *match) {
    if (seat_of_user(match) != NOBODY)
        return seat_view_towards(match, seat_of_opponent(match));
    if (stored_is_remote(match) && match->signs)
        return seat_view_towards(match, game_position(&match->copy.game)->turn);
    return (SeatView){&match->copy.log, &match->clock_notes, NOBODY, .now = match->now};
}

void stored_update(StoredMatch *match, Time now) {
    match->now = now;
    SeatView view = stored_view(match);
    EntryCounts applied = stored_counts(match);
    match->dispute =
        match->role && !match->ledger.event.ruling ? fair_dispute(&view) : (Dispute){0};
    if (match->dispute.kind && match->dispute.entry <= applied.of[opponent(view.seat)])
        applied.of[opponent(view.seat)] = match->dispute.entry - 1;
    if (match->dispute.kind || game_deadline(&match->copy.game))
        fair_replay(&view, applied, &match->game);
    else
        match->game = match->copy.game; /* a replay would give the same */
    if (stored_is_deadlocked(match) || match->ledger.person.has_left_key)
        match->game.clock.control.time = 0; /* no clock runs in a game that cannot go on */
    game_rule(&match->game, (Score)match->ledger.event.ruling, stored_last_change(match));
}

/* Claiming */

static bool fail_disputed(const StoredMatch *match, Error *error) {
    error_set(error, ERR_DISPUTED, "%s is disputed: it is over in your opponent's copy",
              match->name);
    return FAIL_HINT(error, "'grasshopper status %s' says what can be done", match->name);
}

/* When the side to move could be claimed on, by this store's notes. Otherwise it returns 0, and
 * `why` has the reason. */
static Time time_runs_out(const StoredMatch *match, Error *why) {
    SeatView view = stored_view(match);
    Side seat = stored_turn(match);
    if (match->dispute.kind)
        return fail_disputed(match, why);
    if (!stored_check_complete(match, why))
        return 0;
    if (match->ledger.next.superseded)
        return FAIL(why, ERR_MATCH_OVER, "%s goes on in a rematch", match->name);
    if (stored_awaits_page(match) && stored_deadline(match)) {
        error_set(why, ERR_UNREACHED, "your guest's clock waits, since " OLD_PAGE_MESSAGE);
        return FAIL_HINT(why, OLD_PAGE_HINT);
    }
    Time at = fair_claimable_at(&view, &match->game, why);
    if (!at)
        return 0;

    /* An unclear reply may have been a move, so the guest gets a day to answer our question. */
    const Guest *guest = seat_guest(match, seat);
    if (!guest->question.words[0] || !guest_is_current(guest, &match->game, seat))
        return at;
    if (!guest->question.sent && guest->answer_count > 0)
        return FAIL(why, ERR_UNREACHED, "your guest has not been asked yet what they meant");
    return time_max(at, guest->question.sent + CLAIM_GRACE);
}

Time stored_claimable_at(const StoredMatch *match, Error *why) {
    Time at = time_runs_out(match, why);
    if (at && !stored_plays(match, opponent(stored_turn(match))))
        return FAIL(why, ERR_NOT_YOUR_SEAT, "the side that waits is not played on this device");
    if (at && game_awaits_overdue(&match->game))
        return FAIL(why, ERR_TOO_EARLY, OVERDUE_MESSAGE);
    return at;
}

bool stored_owes_time_out(const StoredMatch *match) {
    Side late = stored_turn(match);
    if (!stored_is_in_event(match) || !stored_is_in_play(match) || stored_plays(match, late) ||
        header_level(stored_header(match), late))
        return false;
    /* Until their opponent has an entry, no clock note says when a guest was told. */
    bool can_act =
        game_awaits_overdue(&match->game)
            ? seat_has_guest(match, late) && stored_chain_length(match, opponent(late)) > 0
            : stored_signs_for(match, opponent(late));
    Time at = can_act ? time_runs_out(match, IGNORED) : 0;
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

/* Our clock notes must bear out a claim by the user, or by a hosted seat where the user has none. A
 * guest who claims against the user has only the dates in the entries to go by. */
static bool check_claim(const StoredMatch *match, const Entry *claim, Error *error) {
    if (!role_plays(match->role ? match->role : match->signs, claim->seat))
        return true;
    if (!entry_check(&match->copy.game, claim, IGNORED))
        return true; /* the rules will refuse it, with their own reason */
    Time at = time_runs_out(match, error);
    if (at && at > match->now)
        return FAIL(error, ERR_TOO_EARLY,
                    "your opponent has not had all their time, and a day more, since the turn "
                    "reached them");
    return at != 0;
}

bool stored_allows(const StoredMatch *match, const Entry *entry, Error *error) {
    if (match->ledger.person.has_left_key)
        return stored_check_their_key(match, error) &&
               FAIL(error, ERR_NEW_KEY, "%s was played by a key that has been given up",
                    match->name);
    if (match->ledger.event.ruling && entry->kind != ENTRY_REMARK)
        return entry_check(&match->game, entry, error); /* the ruling has ended the game */
    if (match->ledger.next.superseded && entry->kind == ENTRY_MOVE)
        return FAIL(error, ERR_MATCH_OVER, "%s goes on in a rematch", match->name);
    if (stored_is_behind_link(match)) {
        error_set(error, ERR_BEHIND, BEHIND_LINK_MESSAGE);
        return FAIL_HINT(error, BEHIND_LINK_HINT);
    }
    if (stored_is_behind(match)) {
        error_set(error, ERR_BEHIND, BEHIND_MESSAGE);
        return FAIL_HINT(error, CATCH_UP_HINT);
    }
    if (stored_is_deadlocked(match) && entry->kind != ENTRY_REMARK && entry->kind != ENTRY_RESIGN)
        return fail_disputed(match, error);
    return !entry_is_claim(entry->kind) || check_claim(match, entry, error);
}

/* While we dispute a result, our entries are written as if we had not seen it, since an entry that
 * has seen a result accepts it. So to resign, we add a remark that has seen it. */
static bool add_to_log(StoredMatch *match, Entry entry, Error *error) {
    unsigned applied = match->game.taken.of[opponent(entry.seat)];
    if (applied == stored_chain_length(match, opponent(entry.seat)))
        return signed_add(&match->copy, entry, error);
    if (entry.kind != ENTRY_RESIGN)
        return signed_add_crossing(&match->copy, entry, applied, error);
    entry.kind = ENTRY_REMARK;
    entry.text = entry.text ? entry.text : "I accept this result.";
    return signed_add(&match->copy, entry, error);
}

bool stored_add(StoredMatch *match, Entry entry, Error *error) {
    stored_update(match, time_max(match->now, entry.time));
    /* The next round of an event may rest on a result, so there a claim is final, and the organiser
     * decides a dispute. */
    if (entry.kind == ENTRY_CLAIM && stored_turn_begun_anew(match) && !stored_is_in_event(match))
        entry.kind = ENTRY_PROVISIONAL_CLAIM;
    bool added = stored_allows(match, &entry, error) && add_to_log(match, entry, error);
    stored_update(match, match->now);
    return added;
}

#include "store/match/stored_match.h"

#include "core/protocol/merge.h"
#include "core/text/text.h"

/* How long a guest's first move waits for a member's store to begin the game. */
#define BEGINNING_PATIENCE (2 * DAY)

void stored_release(StoredMatch *match) {
    signed_release(&match->copy);
    clock_notes_release(&match->clock_notes);
    buffer_release(&match->saved_text);
    cJSON_Delete(match->saved_ledger);
    *match = (StoredMatch){0};
}

void stored_move(StoredMatch *to, StoredMatch *from) {
    stored_release(to);
    *to = *from;
    *from = (StoredMatch){0};
}

bool stored_find_role(StoredMatch *match, Store *store, Error *error) {
    if (stored_is_remote(match) && !store_load_key(store, error))
        return false;
    const Header *header = stored_header(match);
    match->signs = signed_role(&match->copy, &store->key.public);
    /* A host whose key is lost must not be taken for the player who was invited. */
    if (match->ledger.is_observed ||
        (match->ledger.keys.is_host && !stored_signs_for(match, header->host)))
        match->signs = ROLE_OBSERVER;
    Role hosted =
        (header->hosted[WHITE] ? ROLE_WHITE : 0) | (header->hosted[BLACK] ? ROLE_BLACK : 0);
    match->role = match->signs & ~hosted;
    return true;
}

bool stored_lacks_key(const StoredMatch *match) {
    return stored_is_remote(match) && !match->signs && !match->ledger.is_observed;
}

bool stored_check_key(const StoredMatch *match, const Store *store, Error *error) {
    return !stored_lacks_key(match) || store_fail_no_key(store, match->name, error);
}

bool stored_check_their_key(const StoredMatch *match, Error *error) {
    if (!match->ledger.person.has_left_key || !stored_is_live(match))
        return true;
    error_set(error, ERR_NEW_KEY, "%s has given up the key that plays %s, so it goes no further",
              seat_label(match, opponent(seat_of_user(match))), match->name);
    return FAIL_HINT(error,
                     "'grasshopper rematch %s --continue' plays on with their new key, and "
                     "'remove' puts it away",
                     match->name);
}

bool stored_check_complete(const StoredMatch *match, Error *error) {
    if (!stored_is_live(match))
        return true;
    if (match->lacks_link) {
        error_set(error, ERR_DAMAGED, "%s: the file of its guest's link is missing or damaged",
                  match->name);
        return FAIL_HINT(error, "load a backup, or give a new link: grasshopper link %s",
                         match->name);
    }
    if (!match->ledger.is_incomplete)
        return true;
    error_set(error, ERR_DAMAGED, "%s: its file private/%s.%s has gone missing", match->name,
              stored_id(match), match->ledger.has_clock_notes ? "witness" : "ledger");
    return FAIL_HINT(
        error, "load a backup; or see 'grasshopper route %s list', add what it lacks, and play on",
        match->name);
}

bool stored_check_not_observed(const StoredMatch *match, Error *error) {
    return !match->ledger.is_observed ||
           FAIL(error, ERR_NOT_YOUR_SEAT, "%s is other people's match, which you only observe",
                match->name);
}

bool stored_has_source(const StoredMatch *match) {
    return (stored_is_remote(match) && ledger_has_two_way_route(&match->ledger)) ||
           link_has_relay(&match->links[LINK_GUEST]) ||
           link_has_relay(&match->links[LINK_SECOND_GUEST]);
}

bool stored_has_intact_route(const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (route_is_source(&state->route) && state->lost < stored_last_change(match))
            return true;
    return false;
}

bool stored_is_in_event(const StoredMatch *match) {
    return stored_header(match)->event[0];
}

bool stored_is_others_in_event(const StoredMatch *match) {
    return match->ledger.event.name[0] && !match->role && !stored_lacks_key(match);
}

bool stored_is_deadlocked(const StoredMatch *match) {
    return match->dispute.kind && match->dispute.kind != DISPUTE_AHEAD;
}

bool stored_is_behind_link(const StoredMatch *match) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        FOR_EACH_SIDE (seat)
            if (link_exists(&match->links[kind]) && seat != seat_of_peer(match) &&
                !match->ledger.is_observed &&
                match->ledger.links[kind].seen.of[seat] > stored_chain_length(match, seat))
                return true;
    return false;
}

bool stored_is_behind(const StoredMatch *match) {
    FOR_EACH_SIDE (seat)
        if (stored_signs_for(match, seat) &&
            match->clock_notes.known.of[seat] > stored_chain_length(match, seat))
            return !match->ledger.conflict.is_fork;
    return stored_is_behind_link(match);
}

bool stored_invites_into_holiday(const StoredMatch *match) {
    return stored_is_remote(match) && match->game.phase == PHASE_INVITED &&
           !match->game.is_agreed && stored_plays(match, match->game.host) &&
           match->now < match->holiday.until;
}

bool stored_can_write_turn(const StoredMatch *match) {
    Side seat = match->signs == ROLE_BLACK ? BLACK : WHITE;
    return stored_is_remote(match) && match->signs && signed_has_joined(&match->copy, seat);
}

bool stored_write_turn(const StoredMatch *match, const Store *store, TurnScope scope, Buffer *code,
                       Error *error) {
    const ReplyRoutes *reply = &match->ledger.reply;
    unsigned acknowledged = match->ledger.routes.acknowledged;
    TurnAuthor author = {.seat = match->signs == ROLE_BLACK ? BLACK : WHITE,
                         .key = &store->key,
                         .confirmed = acknowledged,
                         .name = match->name,
                         .reply = reply->shared.text,
                         .reply_is_new = reply->shared_from > acknowledged,
                         .away = stored_invites_into_holiday(match) ? match->holiday.until : 0};
    if (!stored_is_remote(match))
        return FAIL(error, ERR_NO_TURN,
                    "%s is played from this store alone, so it has no turn code", match->name);
    if (!stored_check_not_observed(match, error) || !stored_check_key(match, store, error)) {
        error->code = ERR_NOT_YOUR_SEAT;
        return false;
    }
    author.anew = stored_turn_begun_anew(match);
    if (match->signs == ROLE_BOTH)
        scope.kind = TURN_WHOLE;
    return turn_write(&match->copy, &author, scope, code, error);
}

bool stored_is_remote(const StoredMatch *match) {
    return signed_is_remote(&match->copy);
}

bool stored_is_against(const StoredMatch *match, const char *key) {
    Side seat = stored_seat(match);
    return seat != NOBODY && same_text(match->copy.signatures[opponent(seat)].key.text, key);
}

bool stored_is_live(const StoredMatch *match) {
    return !stored_is_over(match) && !match->ledger.next.superseded;
}

bool stored_has_result(const StoredMatch *match) {
    return match->game.phase == PHASE_FINISHED && !match->ledger.next.superseded;
}

bool stored_is_in_play(const StoredMatch *match) {
    return match->game.phase == PHASE_PLAYING && !match->ledger.next.superseded;
}

bool stored_awaits_next_game(const StoredMatch *match) {
    bool guest_has_left = match->ledger.guest.stopped && !link_exists(&match->links[LINK_GUEST]);
    return game_has_next_game(&match->game) && !match->ledger.next.game.text[0] &&
           !match->ledger.next.superseded && !guest_has_left && !match->ledger.person.has_left_key;
}

bool stored_owes_next_game(const StoredMatch *match) {
    if (!stored_awaits_next_game(match) || match->ledger.is_observed)
        return false;
    bool is_ours = stored_plays(match, opponent(match->game.ended_by)) ||
                   (match->role && match->now < match->holiday.until);
    return !stored_is_remote(match) ||
           (is_ours && !match->dispute.kind && !match->ledger.conflict.warning[0] &&
            !stored_is_behind(match));
}

bool stored_awaits_us(const StoredMatch *match) {
    if (match->ledger.person.has_left_key)
        return false;
    FOR_EACH_SIDE (seat)
        if (stored_plays(match, seat) &&
            (game_awaits(&match->game, seat) || stored_is_deadlocked(match)))
            return stored_is_live(match);
    return false;
}

bool stored_awaits_move(const StoredMatch *match) {
    Side turn = stored_turn(match);
    return stored_plays(match, turn) && game_may_move(&match->game, turn) &&
           !stored_is_deadlocked(match);
}

bool stored_has_offer(const StoredMatch *match, OfferKind offer) {
    const unsigned *open = match->game.open[offer];
    return (stored_plays(match, WHITE) && open[BLACK]) ||
           (stored_plays(match, BLACK) && open[WHITE]);
}

const char *dispute_reason(DisputeKind kind) {
    static const char *const reasons[] = {
        [DISPUTE_CONFIRMED] = "it undoes a move that had been confirmed",
        [DISPUTE_IN_TIME] = "the move was made in time",
        [DISPUTE_TOO_EARLY] =
            "the time had not run out, counted from when the turn could be fetched",
        [DISPUTE_AHEAD] = "it is dated ahead",
    };
    return reasons[kind];
}

void stored_set_ruling(StoredMatch *match, Score ruling) {
    match->ledger.event.ruling = ruling;
}

bool stored_add_plan(StoredMatch *match, const Plan *plan, Error *error) {
    return plans_add(&match->ledger.plans, plan, error);
}

void stored_drop_plan(StoredMatch *match, size_t number) {
    Plans *plans = &match->ledger.plans;
    if (number == 0)
        plans->count = 0;
    else
        array_remove(plans->items, &plans->count, number - 1, sizeof(Plan));
}

/* Seats */

Side seat_of_user(const StoredMatch *match) {
    return stored_is_local(match) ? NOBODY : stored_seat(match);
}

Side seat_of_peer(const StoredMatch *match) {
    Side ours = stored_signing_seat(match);
    return stored_is_remote(match) && ours != NOBODY ? opponent(ours) : NOBODY;
}

Side seat_named(const Header *header, const char *name) {
    FOR_EACH_SIDE (seat)
        if (text_equal_folded(name, header->players[seat]))
            return seat;
    return NOBODY;
}

bool seat_has_guest(const StoredMatch *match, Side seat) {
    return seat != NOBODY && header_has_guest_at(stored_header(match), seat) &&
           (stored_is_remote(match) ? stored_signs_for(match, seat) : !match->ledger.is_observed);
}

bool seat_any_has_guest(const StoredMatch *match) {
    return seat_has_guest(match, WHITE) || seat_has_guest(match, BLACK);
}

void seat_add_guest(StoredMatch *match, const Address *address) {
    match->ledger.guest = (Guest){.address = *address, .secret = id_random()};
}

Guest *seat_guest(const StoredMatch *match, Side seat) {
    const Ledger *ledger = &match->ledger;
    return (Guest *)(seat == stored_header(match)->host ? &ledger->second_guest : &ledger->guest);
}

LinkKind seat_link(const StoredMatch *match, Side seat) {
    return seat == stored_header(match)->host ? LINK_SECOND_GUEST : LINK_GUEST;
}

Side seat_of_guest_at(const StoredMatch *match, const Route *route) {
    FOR_EACH_SIDE (seat)
        if (seat_has_guest(match, seat) && route_leads_to(route, &seat_guest(match, seat)->address))
            return seat;
    return NOBODY;
}

const char *seat_label(const StoredMatch *match, Side seat) {
    const char *label = match->ledger.person.label;
    return label[0] && seat == opponent(seat_of_user(match)) ? label : stored_player(match, seat);
}

const char *seat_link_subject(const StoredMatch *match, Side seat) {
    const char *subject = seat_guest(match, seat)->link_subject;
    return subject[0] ? subject : seat_label(match, seat);
}

Side seat_of_guest_named(const StoredMatch *match, const char *name) {
    FOR_EACH_SIDE (seat)
        if (seat_has_guest(match, seat) && text_equal_folded(name, seat_label(match, seat)))
            return seat;
    return NOBODY;
}

Side seat_of_link_subject(const StoredMatch *match, const char *subject) {
    FOR_EACH_SIDE (seat)
        if (seat_has_guest(match, seat) &&
            text_equal_folded(subject, seat_link_subject(match, seat)))
            return seat;
    return NOBODY;
}

bool seat_is_blocked(const StoredMatch *match, Side seat) {
    return match->ledger.person.is_blocked && seat == opponent(seat_of_user(match));
}

Entry stored_as_news(const StoredMatch *match, const Entry *entry) {
    Entry news = *entry;
    if (seat_is_blocked(match, entry->seat))
        news.text = NULL;
    return news;
}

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
        return seat_view_towards(match, opponent(seat_of_user(match)));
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

Side stored_owed_beginning(const StoredMatch *match) {
    Side first = stored_turn(match);
    if (!stored_is_in_event(match) || match->game.phase != PHASE_INVITED || stored_is_behind(match))
        return NOBODY;
    if (stored_signs_for(match, opponent(first)))
        return opponent(first);
    bool waits =
        seat_has_guest(match, first) && match->now < match->ledger.event.began + BEGINNING_PATIENCE;
    return stored_signs_for(match, first) && !waits ? first : NOBODY;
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
        return FAIL(why, ERR_NOT_YOUR_SEAT, "the seat that waits is not played from this store");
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

Time stored_turn_begun_anew(const StoredMatch *match) {
    Side peer = seat_of_peer(match);
    if (peer == NOBODY || stored_turn(match) != peer)
        return 0;
    Time unheard = match->ledger.routes.unheard[peer];
    return unheard > match->copy.game.clock.started ? unheard : 0;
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

/* The next round of an event may rest on a result, so there a claim is final, and the organiser
 * decides a dispute. */
static bool is_claim_provisional(const StoredMatch *match) {
    return stored_turn_begun_anew(match) && !stored_is_in_event(match);
}

bool stored_add(StoredMatch *match, Entry entry, Error *error) {
    stored_update(match, time_max(match->now, entry.time));
    if (entry.kind == ENTRY_CLAIM && is_claim_provisional(match))
        entry.kind = ENTRY_PROVISIONAL_CLAIM;
    bool added = stored_allows(match, &entry, error) && add_to_log(match, entry, error);
    stored_update(match, match->now);
    return added;
}

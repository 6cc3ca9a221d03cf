#include "store/match/stored_match.h"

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
              seat_label(match, seat_of_opponent(match)), match->name);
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
                         .away = stored_invites_into_holiday(match) ? match->holiday.until : 0,
                         .anew = stored_turn_begun_anew(match)};
    if (!stored_is_remote(match))
        return FAIL(error, ERR_NO_TURN, "%s is played on this device alone, so it has no turn code",
                    match->name);
    if (!stored_check_not_observed(match, error) || !stored_check_key(match, store, error)) {
        error->code = ERR_NOT_YOUR_SEAT;
        return false;
    }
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

Time stored_turn_begun_anew(const StoredMatch *match) {
    Side peer = seat_of_peer(match);
    if (peer == NOBODY || stored_turn(match) != peer)
        return 0;
    Time unheard = match->ledger.routes.unheard[peer];
    return unheard > match->copy.game.clock.started ? unheard : 0;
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

Side seat_of_opponent(const StoredMatch *match) {
    return opponent(seat_of_user(match));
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
    return label[0] && seat == seat_of_opponent(match) ? label : stored_player(match, seat);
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
    return match->ledger.person.is_blocked && seat == seat_of_opponent(match);
}

Entry stored_as_news(const StoredMatch *match, const Entry *entry) {
    Entry news = *entry;
    if (seat_is_blocked(match, entry->seat))
        news.text = NULL;
    return news;
}

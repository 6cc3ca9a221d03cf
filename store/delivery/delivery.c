#include "store/delivery/delivery.h"

#include "store/delivery/alert.h"
#include "store/delivery/linked.h"
#include "store/match/unread.h"

/* Roughly what a turn code needs for an entry without its remark, and for the header. */
enum { ENTRY_BYTES = 40, START_BYTES = 500 };

/* Whether another store reads or writes the route too. Each store then announces only its own
 * entries there. */
static bool serves_two_stores(const StoredMatch *match, const Route *route) {
    bool is_for_players = seat_of_peer(match) != NOBODY && match->role;
    return stored_is_remote(match) &&
           (route_type(route)->two_way || is_for_players || stored_lacks_key(match));
}

bool delivery_carries_turns(const StoredMatch *match, const Route *route) {
    return serves_two_stores(match, route) && !ledger_is_for_reading(&match->ledger, route);
}

Role delivery_voices(const StoredMatch *match, const Route *route) {
    const RouteType *type = route_type(route);
    bool is_their_chat = type->is_chat && route_is_shared_as(route, match->ledger.reply.asked);
    if (seat_of_guest_at(match, route) != NOBODY)
        return ROLE_BOTH;
    return type->two_way || is_their_chat ? ROLE_OBSERVER : match->role;
}

bool delivery_hides_reply(const StoredMatch *match, const Route *route) {
    const Ledger *ledger = &match->ledger;
    if (route_type(route)->two_way)
        return !route_is_shared_as(route, ledger->reply.shared);
    return route_type(route)->is_chat &&
           (ledger_has_two_way_route(ledger) || ledger_has_route_to(ledger, TARGET_ADDRESS));
}

/* The entries that this store announces on the route. */
static EntryCounts announced(const StoredMatch *match, const Route *route) {
    EntryCounts counts = stored_counts(match);
    FOR_EACH_SIDE (seat)
        if (serves_two_stores(match, route) && !stored_signs_for(match, seat))
            counts.of[seat] = 0;
    return counts;
}

unsigned delivery_count_news(const StoredMatch *match, const RouteState *state) {
    EntryCounts all = announced(match, &state->route);
    unsigned count = !state->opened;
    FOR_EACH_SIDE (seat)
        if (all.of[seat] > state->sent.of[seat])
            count += all.of[seat] - state->sent.of[seat];
    return count;
}

Guest *delivery_guest(const StoredMatch *match, const Route *route) {
    Side seat = seat_of_guest_at(match, route);
    return seat == NOBODY ? NULL : seat_guest(match, seat);
}

bool delivery_is_unwanted(const StoredMatch *match, const RouteState *state) {
    const Guest *guest = delivery_guest(match, &state->route);
    return guest && guest->stopped;
}

unsigned delivery_count_pending(const StoredMatch *match, const RouteState *state) {
    const Guest *guest = delivery_guest(match, &state->route);
    unsigned answers = guest ? (unsigned)guest->answer_count : 0;
    if (guest && guest->stopped)
        return answers;
    return delivery_count_news(match, state) + answers + reminder_is_pending(match, state);
}

bool delivery_has_bounced(const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (state->bounced)
            return true;
    return false;
}

/* When the store stops looking after the routes of a match that goes no further. */
static Time end_of_patience(const StoredMatch *match) {
    bool is_untold_win = game_is_won_on_time(&match->game) && !delivery_is_confirmed(match);
    return time_max(stored_last_change(match), stored_deadline(match)) +
           (is_untold_win ? CLAIM_PATIENCE : ROUTE_PATIENCE);
}

bool delivery_is_looked_after(const StoredMatch *match) {
    bool goes_on =
        stored_is_live(match) && !match->ledger.conflict.is_fork && !stored_is_deadlocked(match);
    return goes_on || match->now <= end_of_patience(match);
}

bool delivery_is_pending(const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (delivery_count_pending(match, state) ||
            (delivery_has_lapsed(match, state) && delivery_is_looked_after(match)))
            return true;
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_pending(match, kind))
            return true;
    return false;
}

/* The next entry to send, between `sent` and `all`. Where both seats have one, Black's goes first
 * if White's had seen it. */
static const Entry *entry_after(const StoredMatch *match, EntryCounts sent, EntryCounts all) {
    const Entry *next = NULL;
    FOR_EACH_SIDE (seat) {
        if (sent.of[seat] >= all.of[seat])
            continue;
        const Entry *entry = stored_entry(match, seat, sent.of[seat] + 1);
        if (!next || next->seen >= entry->number)
            next = entry;
    }
    return next;
}

static size_t bytes_of(const StoredMatch *match, const Entry *entry) {
    const char *remark = entry->cipher ? entry->cipher : entry->text;
    size_t name = strlen(stored_player(match, entry->seat));
    return (stored_is_remote(match) ? ENTRY_BYTES : 1) + (remark ? name + strlen(remark) : 0);
}

bool delivery_is_echo(const StoredMatch *match, const RouteState *state, const Entry *entry) {
    return entry && entry->seat == seat_of_guest_at(match, &state->route) &&
           (entry->kind == ENTRY_REMARK ||
            (entry->kind == ENTRY_ACCEPT && stored_is_in_event(match)));
}

Batch delivery_next(const StoredMatch *match, const RouteState *state) {
    Batch batch = {!state->opened, state->sent, state->sent};
    size_t bytes = batch.opens ? START_BYTES : 0;
    EntryCounts done = state->sent, all = announced(match, &state->route);
    for (const Entry *entry; (entry = entry_after(match, done, all));) {
        bool is_empty = !batch.opens && !batch.last;
        bytes += bytes_of(match, entry);
        if (!is_empty && bytes > route_type(&state->route)->batch_bytes)
            break;
        done.of[entry->seat]++;
        /* A message is about its last entry, so one with real news does not end in an echo. */
        if (!delivery_is_echo(match, state, entry) || is_empty ||
            delivery_is_echo(match, state, batch.last)) {
            batch.upto = done;
            batch.last = entry;
        }
    }
    return batch;
}

void delivery_note(RouteState *state, EntryCounts upto) {
    state->opened = true;
    state->sent = counts_max(state->sent, upto);
}

void delivery_note_all(StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        delivery_note(state, announced(match, &state->route));
}

void delivery_start_agreed(StoredMatch *match, const Routes *routes) {
    ledger_start_routes(&match->ledger, routes);
    FOR_EACH (state, &match->ledger.routes)
        state->opened = serves_two_stores(match, &state->route) || stored_is_in_event(match);
}

static bool invitation_is_unanswered(const StoredMatch *match) {
    Side host = stored_header(match)->host;
    return stored_is_remote(match) && !match->game.is_agreed && stored_signs_for(match, host) &&
           stored_chain_length(match, opponent(host)) == 0;
}

bool delivery_is_confirmed(const StoredMatch *match) {
    Side seat = stored_signing_seat(match);
    return stored_is_remote(match) && seat != NOBODY && !invitation_is_unanswered(match) &&
           match->ledger.routes.acknowledged >= stored_chain_length(match, seat);
}

void delivery_note_merge(StoredMatch *match, const MergeResult *result) {
    Ledger *ledger = &match->ledger;
    EntryCounts after = stored_counts(match);
    if (!ledger->conflict.is_fork && !counts_equal(result->before, after))
        ledger->conflict.warning[0] = '\0';
    if (result->confirmed > ledger->routes.acknowledged)
        ledger->routes.acknowledged = result->confirmed;
    FOR_EACH (state, &ledger->routes) {
        /* Entries of ours that come from a backup or another device have been sent already. */
        FOR_EACH_SIDE (seat)
            if (stored_signs_for(match, seat) && state->sent.of[seat] == result->before.of[seat])
                state->sent.of[seat] = after.of[seat];
    }
}

/* The state of a route that is added now. Only what the opponent's store has not confirmed is
 * pending on it. */
static RouteState fresh_state(const StoredMatch *match, const Route *route) {
    RouteState state = {*route, !invitation_is_unanswered(match), announced(match, route)};
    unsigned acknowledged = match->ledger.routes.acknowledged;
    Side seat = stored_signing_seat(match);
    if (serves_two_stores(match, route) && seat != NOBODY && acknowledged < state.sent.of[seat])
        state.sent.of[seat] = acknowledged;
    return state;
}

/* Makes what is pending on `other` pending on `state` too. */
static void take_over(RouteState *state, const RouteState *other) {
    if (!other->opened)
        state->opened = false;
    FOR_EACH_SIDE (seat)
        if (other->sent.of[seat] < state->sent.of[seat])
            state->sent.of[seat] = other->sent.of[seat];
}

/* Makes all that the opponent has not confirmed pending again. If that is nothing, the route's last
 * message is sent again. */
static void rewind_route(const StoredMatch *match, RouteState *state) {
    RouteState start = fresh_state(match, &state->route);
    take_over(state, &start);
    state->held.state = (Id){""};
    if (delivery_count_pending(match, state))
        return;
    EntryCounts all = announced(match, &state->route);
    bool black_is_last =
        all.of[BLACK] > 0 && stored_entry(match, BLACK, all.of[BLACK])->seen >= all.of[WHITE];
    Side last = black_is_last ? BLACK : WHITE;
    if (all.of[last] > 0)
        state->sent.of[last] = all.of[last] - 1;
    else
        state->opened = stored_is_remote(match);
}

bool delivery_add_route(StoredMatch *match, const Route *route, Error *error) {
    RouteStates *routes = &match->ledger.routes;
    RouteState *known = ledger_find(&match->ledger, route);
    if (known) {
        known->route = *route;
        route_forget_failures(known);
        return true;
    }
    if (routes->count == MAX_ROUTES)
        return FAIL(error, ERR_LIMIT, "a match has a limit of %d routes", MAX_ROUTES);
    RouteState state = fresh_state(match, route);
    FOR_EACH (other, routes)
        if (serves_two_stores(match, route) == serves_two_stores(match, &other->route))
            take_over(&state, other);
    routes->items[routes->count++] = state;
    return true;
}

bool delivery_add_routes(StoredMatch *match, const Routes *routes, Error *error) {
    FOR_EACH (route, routes)
        if (!delivery_add_route(match, route, error))
            return false;
    return true;
}

/* Our state on the routes that can be read back */

const char *delivery_file_name(const StoredMatch *match) {
    Side seat = stored_signing_seat(match);
    return formatted(FOLDER_FILE_PREFIX "%.*s-%s.txt", FILE_ID_DIGITS, stored_id(match),
                     seat == NOBODY ? "both" : side_name(seat));
}

bool delivery_is_unconfirmed(const StoredMatch *match) {
    return seat_of_peer(match) != NOBODY && !delivery_is_confirmed(match) &&
           !match->ledger.next.superseded;
}

Time delivery_file_needed_until(const StoredMatch *match) {
    if (stored_is_live(match) || delivery_is_unconfirmed(match) || !match->signs)
        return TIME_MAX;
    return stored_last_change(match) + FILE_PATIENCE;
}

/* An observer asks after a silence in which a relay could have forgotten a turn. A member of an
 * event asks in the event's code instead. */
bool delivery_asks(const StoredMatch *match) {
    EntryCounts has = stored_counts(match);
    Time silence = match->now - stored_last_change(match);
    if (!stored_is_live(match) || match->ledger.conflict.is_fork)
        return false;
    if (match->ledger.is_observed)
        return !stored_is_in_event(match) && silence > RELAY_MEMORY && silence < CLAIM_PATIENCE;
    return counts_exceed(match->clock_notes.known, has) ||
           (match->has_other_device && !stored_has_intact_route(match));
}

Id delivery_digest(EntryCounts has, bool asks) {
    return id_of(formatted("%u %u %d", has.of[WHITE], has.of[BLACK], asks));
}

Id delivery_state(const StoredMatch *match) {
    return delivery_digest(stored_counts(match), delivery_asks(match));
}

/* An invited player has nothing to say before they answer, nor has anybody in an empty game. */
static bool has_state(const StoredMatch *match, const Route *route) {
    if (!stored_is_remote(match) || !route_type(route)->two_way)
        return false;
    if (!match->signs)
        return route_type(route)->target == TARGET_TOPIC && delivery_asks(match);
    return delivery_asks(match) || (stored_can_write_turn(match) &&
                                    (game_entries(&match->copy.game) || !match->game.is_agreed));
}

/* Once the opponent has our turn, the message still serves as a witness: its loss shows that their
 * answer, or another device's turn, may have been lost too. */
static bool must_stay(const StoredMatch *match) {
    bool needs_witness = seat_of_peer(match) != NOBODY && stored_is_live(match) &&
                         (stored_header(match)->clock.time || match->has_other_device);
    return delivery_is_unconfirmed(match) || needs_witness || delivery_asks(match);
}

/* Its age counts as of the last fetch, since a repeat without a look would hide a loss. */
bool delivery_needs_state(const StoredMatch *match, const RouteState *state) {
    if (!has_state(match, &state->route))
        return false;
    if (state->needs_whole)
        return true;
    return delivery_is_looked_after(match) &&
           (!held_shows(&state->held, delivery_state(match)) ||
            (must_stay(match) &&
             held_needs_renewal(&state->held, time_min(match->synced, match->now))));
}

bool delivery_needs_whole(const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (state->needs_whole && has_state(match, &state->route))
            return true;
    return false;
}

bool delivery_is_due(const StoredMatch *match, const RouteState *state) {
    return delivery_count_pending(match, state) || delivery_needs_state(match, state);
}

bool delivery_has_lapsed(const StoredMatch *match, const RouteState *state) {
    return held_is_gone(&state->held) && delivery_is_unconfirmed(match) &&
           !delivery_count_pending(match, state);
}

bool delivery_needs_sending(const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (delivery_has_lapsed(match, state))
            return true;
    return delivery_is_pending(match);
}

bool delivery_renew(StoredMatch *match) {
    bool has_renewed = false;
    FOR_EACH (state, &match->ledger.routes)
        if (delivery_is_unconfirmed(match) && held_has_run_out(&state->held, match->now))
            has_renewed = state->needs_whole = true;
    return has_renewed;
}

/* The end of a match */

bool delivery_is_settled(const StoredMatch *match, Time now) {
    if (stored_is_live(match) || stored_awaits_next_game(match) || delivery_is_pending(match) ||
        delivery_needs_whole(match) || unread_next_remark(match, NULL) || unread_has_result(match))
        return false;
    if (stored_is_others_in_event(match) && !match->signs)
        return true; /* its route is read for the event's sake anyway */
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_must_stay(match, kind))
            return false;
    /* For a while, a late turn may still come. */
    return !stored_is_remote(match) || !ledger_has_two_way_route(&match->ledger) ||
           now > end_of_patience(match);
}

bool delivery_is_backing_off(const StoredMatch *match, Time since) {
    FOR_EACH (state, &match->ledger.routes)
        if (delivery_count_pending(match, state) && state->failures && !state->disabled &&
            state->tried < since)
            return true;
    return false;
}

/* The user's changes */

void delivery_send_again(StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes) {
        rewind_route(match, state);
        state->again = id_random();
    }
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_relayed(match, kind))
            linked_show_again(match, kind);
}

void delivery_revive_route(StoredMatch *match, const Route *route) {
    RouteState *state = ledger_find(&match->ledger, route);
    if (state)
        route_forget_failures(state);
}

void delivery_remove_route(StoredMatch *match, const Route *route) {
    ledger_remove(&match->ledger, route);
}

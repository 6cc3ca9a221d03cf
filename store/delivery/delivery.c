#include "store/delivery/delivery.h"

#include "store/delivery/alert.h"
#include "store/delivery/linked.h"
#include "store/match/observe.h"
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

bool delivery_is_pending(const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (delivery_count_pending(match, state))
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
    size_t name = strlen(stored_player(match, entry->seat));
    return (stored_is_remote(match) ? ENTRY_BYTES : 1) +
           (entry->text ? name + strlen(entry->text) : 0);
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

/* Drops an answer that has been sent to the guest, and any older ones, which it makes needless. */
static void note_answer(Guest *guest, const Id *answer, Time now) {
    bool is_found = false;
    if (same_text(guest->question.id.text, answer->text))
        guest->question.sent = now;
    for (size_t i = guest->answer_count; i-- > 0;) {
        if (same_text(guest->answers[i].id.text, answer->text))
            is_found = true;
        if (is_found)
            array_remove(guest->answers, &guest->answer_count, i, sizeof(Answer));
    }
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
        if (delivery_is_confirmed(match))
            state->expires = 0;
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
    state->expires = 0;
    state->repeating = 0;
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

const char *delivery_folder_file(const StoredMatch *match, const Route *route) {
    Side seat = stored_signing_seat(match);
    return formatted("%s/" FOLDER_FILE_PREFIX "%.16s-%s.txt", route->target, stored_id(match),
                     seat == NOBODY ? "both" : side_name(seat));
}

bool delivery_needs_receipt(const StoredMatch *match, const RouteState *state) {
    Side seat = stored_signing_seat(match);
    return stored_is_remote(match) && seat != NOBODY && match->copy.signatures[seat].key.text[0] &&
           route_type(&state->route)->two_way &&
           state->receipted < stored_chain_length(match, opponent(seat));
}

bool delivery_needs_whole(const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (state->needs_whole)
            return true;
    return false;
}

bool delivery_is_due(const StoredMatch *match, const RouteState *state) {
    return delivery_count_pending(match, state) || delivery_needs_receipt(match, state) ||
           state->needs_whole;
}

/* When the store stops posting to a relay again, and polling it, for a match in which nothing
 * happens. */
static Time end_of_patience(const StoredMatch *match) {
    bool is_untold_win = game_is_won_on_time(&match->game) && !delivery_is_confirmed(match);
    return time_max(stored_last_change(match), stored_deadline(match)) +
           (is_untold_win ? CLAIM_PATIENCE : RELAY_PATIENCE);
}

/* Whether it is time to post our unconfirmed turns to that relay again. */
static bool has_expired(const StoredMatch *match, const RouteState *state, Time now) {
    return state->expires && now >= state->expires && seat_of_peer(match) != NOBODY &&
           !delivery_is_confirmed(match) && !match->ledger.next.superseded &&
           !delivery_count_pending(match, state);
}

static bool had_lapsed_by(const StoredMatch *match, const RouteState *state, Time time) {
    return has_expired(match, state, time) && time >= state->lapses;
}

static bool any_had_lapsed_by(const StoredMatch *match, Time time) {
    FOR_EACH (state, &match->ledger.routes)
        if (had_lapsed_by(match, state, time))
            return true;
    return false;
}

bool delivery_has_lapsed(const StoredMatch *match, const RouteState *state) {
    return had_lapsed_by(match, state, match->synced);
}

bool delivery_needs_sending(const StoredMatch *match) {
    return any_had_lapsed_by(match, match->synced) || delivery_is_pending(match);
}

bool delivery_may_have_lapsed(const StoredMatch *match) {
    return any_had_lapsed_by(match, match->now);
}

bool delivery_needs_renewal(const StoredMatch *match, Time now) {
    FOR_EACH (state, &match->ledger.routes)
        if (has_expired(match, state, now))
            return now <= end_of_patience(match);
    return false;
}

void delivery_renew(StoredMatch *match, Time now) {
    FOR_EACH (state, &match->ledger.routes) {

        if (!has_expired(match, state, now))
            continue;
        rewind_route(match, state);
        state->repeating = announced(match, &state->route).of[stored_signing_seat(match)] + 1;
    }
}

bool delivery_is_settled(const StoredMatch *match, Time now) {
    if (stored_is_live(match) || stored_awaits_next_game(match) || delivery_is_pending(match) ||
        delivery_needs_whole(match) || unread_next_remark(match, NULL) || unread_has_result(match))
        return false;
    if (stored_is_others_in_event(match) && !match->signs)
        return true; /* its route is read for the event's sake anyway */
    /* For a while, a late turn may still come, and a guest's page must show the result. */
    bool is_polled = linked_is_relayed(match, LINK_GUEST) ||
                     linked_is_relayed(match, LINK_SECOND_GUEST) ||
                     (stored_is_remote(match) && ledger_has_two_way_route(&match->ledger));
    return !is_polled || now > end_of_patience(match);
}

bool delivery_is_backing_off(const StoredMatch *match, Time since) {
    FOR_EACH (state, &match->ledger.routes)
        if (delivery_count_pending(match, state) && state->failures && !state->disabled &&
            !state->not_before && state->tried < since)
            return true;
    return false;
}

/* Noting what has been tried */

/* A relay may lose its messages when it restarts, so an unconfirmed turn is posted this often. */
#define REPEAT_INTERVAL (12 * HOUR)

/* Notes when to post again, and when the relay forgets. Both go by the oldest turn without a
 * receipt. */
static void note_expiry(RouteState *state, Time kept, Time now) {
    state->lapses = state->expires ? time_min(state->lapses, now + kept) : now + kept;
    if (!state->expires)
        state->expires = now + time_min(kept, REPEAT_INTERVAL);
}

void delivery_note_attempt(StoredMatch *match, const Route *route, const Attempt *attempt) {
    RouteState *state = ledger_find(&match->ledger, route);
    Guest *guest = delivery_guest(match, route);
    Time now = match->now, kept = attempt->result.kept;
    if (!state)
        return; /* the route was removed while we were sending */
    if (!attempt->result.is_sent) {
        route_note_failure(state, &attempt->result, now);
        return;
    }
    FOR_EACH_SIDE (seat)
        if (seat_is_told_by(match, seat, route))
            observe_sending(match, seat, attempt->shown, kept);
    if (attempt->answer.text[0] && guest)
        note_answer(guest, &attempt->answer, now);
    if (attempt->reminder)
        state->reminded = attempt->reminder;
    if (attempt->has_news) {
        delivery_note(state, attempt->upto);
        if (!attempt->is_quiet && route_type(route)->batch_bytes)
            state->told = now;
        if (kept && !delivery_is_confirmed(match))
            note_expiry(state, kept, now);
    }
    if (!delivery_count_news(match, state))
        state->again = (Id){""};
    if (attempt->is_whole)
        state->needs_whole = false;
    state->receipted = attempt->receipted;
    route_forget_failures(state);
}

void delivery_note_bounce(StoredMatch *match, const Route *route, const char *problem) {
    route_note_bounce(ledger_find(&match->ledger, route), problem);
    FOR_EACH_SIDE (seat)
        if (seat_is_told_by(match, seat, route))
            observe_bounce(match, seat);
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

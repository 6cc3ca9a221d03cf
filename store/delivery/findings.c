#include "store/delivery/findings.h"

#include "store/delivery/delivery.h"
#include "store/match/observe.h"

/* What has been fetched */

/* Whether all that the opponent may lack is the word that we have their last entry. After entries
 * that have crossed it holds for White alone, or else receipts would answer each other for ever. */
static bool owes_only_a_receipt(const StoredMatch *match) {
    const Match *log = &match->copy.log;
    Side seat = stored_signing_seat(match), peer = opponent(seat);
    return delivery_is_confirmed(match) &&
           match_count_seen(log, peer) < stored_chain_length(match, peer) &&
           (seat == WHITE || match_count_seen(log, seat) == stored_chain_length(match, seat));
}

/* Of several losses since the match last changed, the longest is kept: only in that one may a whole
 * turn of ours have come and run out unseen. */
static void note_gap(const StoredMatch *match, RouteState *state, const Loss *loss) {
    bool was_longer = state->lost > stored_last_change(match) &&
                      state->lost - state->lost_from > loss->intact_since - match->synced;
    if (was_longer)
        return;
    state->lost_from = match->synced;
    state->lost = loss->intact_since;
}

/* `reader` is the player whom the message told; or NOBODY. A message that has merely run out
 * between two fetches hides nothing, since their answer would have been kept for as long. */
static Unheard note_loss(StoredMatch *match, RouteState *state, Side reader, const Loss *loss) {
    const Held held = state->held;
    Time gap = loss->time - time_max(match->synced, stored_header(match)->created);
    bool hides_nothing = held.until && loss->time >= held.until && gap <= held.until - held.posted;
    Unheard unheard = {hides_nothing ? NOBODY : reader};
    unheard.begins_anew =
        unheard.seat != NOBODY && observe_lost_answer(match, reader, match->synced);
    state->held.mark = (Id){""};

    /* A file that the opponent has put back looks unchanged, so its receipt cannot wait for that.
     */
    if (route_has_files(&state->route) && owes_only_a_receipt(match))
        state->held.state = (Id){""};
    note_gap(match, state, loss);
    if (unheard.begins_anew) {
        observe_undelivered(match, reader);
        state->told = 0; /* so that a guest's phone rings again */
    }
    return unheard;
}

static Side reader_of_link(const StoredMatch *match, LinkKind kind) {
    return link_is_for_guest(kind) ? linked_seat(match, kind, &match->game) : NOBODY;
}

static Side reader_of(const StoredMatch *match, const Route *route) {
    Side peer = seat_of_peer(match);
    return seat_is_told_by(match, peer, route) ? peer : NOBODY;
}

Unheard delivery_note_loss(StoredMatch *match, const Loss *loss) {
    FOR_EACH (state, &match->ledger.routes)
        if (held_is_lost(&state->held, loss))
            return note_loss(match, state, reader_of(match, &state->route), loss);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        RouteState *state = &match->ledger.links[kind].progress;
        if (held_is_lost(&state->held, loss))
            return note_loss(match, state, reader_of_link(match, kind), loss);
    }
    return (Unheard){NOBODY};
}

/* Another device's state serves as ours if it has all our entries. An opponent who is still posting
 * when our state has left the route may have missed it, and one who repeats their state may lack
 * our receipt. */
void delivery_note_found(StoredMatch *match, const Route *route, const Turn *turn,
                         const Held *held) {
    RouteState *state = ledger_find(&match->ledger, route);
    Side seat = stored_signing_seat(match);
    if (!state || seat == NOBODY)
        return;

    if (turn->sender != seat) {
        bool may_be_gone = match->archived || held_has_run_out(&state->held, match->now);
        bool shows_all =
            held_shows(&state->held, delivery_state(match)) || !delivery_is_looked_after(match);
        state->needs_whole |=
            may_be_gone && shows_all &&
            (delivery_is_unconfirmed(match) || route_type(route)->target == TARGET_TOPIC);
        if (held && shows_all && owes_only_a_receipt(match))
            state->held.state = (Id){""};
    } else if (held && held->posted >= state->held.posted &&
               !same_text(held->mark.text, state->held.mark.text) &&
               turn->has.of[seat] == stored_chain_length(match, seat)) {
        state->held = *held;
        state->held.state = delivery_digest(turn->has, false);
    }
}

void delivery_note_asking(StoredMatch *match, const Route *route, EntryCounts has) {
    RouteState *state = ledger_find(&match->ledger, route);
    if (state && match->signs && counts_exceed(stored_counts(match), has))
        state->needs_whole = true;
}

void delivery_note_mended(StoredMatch *match) {
    Ledger *ledger = &match->ledger;
    if (!ledger->is_incomplete)
        return;
    ledger->is_incomplete = ledger->has_clock_notes = false;
    FOR_EACH_SIDE (seat)
        ledger->routes.unheard[seat] = match->now;
}

void delivery_vouch(StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        state->lost_from = state->lost = 0;
    linked_vouch(match);
    delivery_note_mended(match);
}

void delivery_note_restored(StoredMatch *match) {
    if (!stored_is_live(match))
        return;
    FOR_EACH (state, &match->ledger.routes)
        if (held_is_gone(&state->held))
            held_doubt(&state->held);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        LinkState *link = &match->ledger.links[kind];
        link->is_restored = link->progress.held.state.text[0];
        if (link->is_restored)
            held_doubt(&link->progress.held);
    }
}

/* What has been tried */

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

/* No fetch will look for a message that we have replaced, so one that had run out is lost now. */
static void note_replacement(StoredMatch *match, RouteState *state, Side reader) {
    if (state->held.mark.text[0] && held_has_run_out(&state->held, match->now))
        (void)note_loss(match, state, reader, &(Loss){.time = match->now, match->now});
}

void delivery_note_attempt(StoredMatch *match, const Route *route, const Attempt *attempt,
                           const SendResult *result) {
    RouteState *state = ledger_find(&match->ledger, route);
    Guest *guest = delivery_guest(match, route);
    Time now = match->now;
    if (!state)
        return; /* the route was removed while we were sending */
    if (!result->is_sent) {
        route_note_result(state, result, attempt->state, now);
        return;
    }

    if (attempt->state.text[0])
        note_replacement(match, state, reader_of(match, route));
    FOR_EACH_SIDE (seat)
        if (seat_is_told_by(match, seat, route) && !result->problem[0])
            observe_sending(match, seat, attempt->shown, result->kept);
    if (attempt->answer.text[0] && guest)
        note_answer(guest, &attempt->answer, now);
    if (attempt->has_news)
        delivery_note(state, attempt->upto);
    if (attempt->is_reminder ||
        (attempt->has_news && !attempt->is_quiet && route_type(route)->batch_bytes))
        state->told = now;
    if (!delivery_count_news(match, state))
        state->again = (Id){""};
    if (attempt->is_whole)
        state->needs_whole = false;
    route_note_result(state, result, attempt->state, now);
}

void delivery_note_link_attempt(StoredMatch *match, const LinkAttempt *attempt,
                                const SendResult *result) {
    LinkState *state = &match->ledger.links[attempt->kind];
    RouteState *progress = &state->progress;
    Side guest = reader_of_link(match, attempt->kind);
    if (!link_exists(&match->links[attempt->kind]) ||
        !same_text(state->link.text, attempt->link.text))
        return; /* the link was revoked while we were posting */

    progress->opened = true;
    state->serial = attempt->serial;
    if (result->is_sent) {
        note_replacement(match, progress, guest);
        if (seat_is_told_by_link(match, guest) && !result->problem[0])
            observe_sending(match, guest, attempt->shown, result->kept);
        state->was_unreadable |= link_awaits_page(&match->links[attempt->kind]);
        progress->sent = attempt->shown;
        progress->told = match->now;
    }
    route_note_result(progress, result, attempt->digest, match->now);
    progress->disabled = false; /* 'route test' could never switch a link on again */
}

void delivery_note_bounce(StoredMatch *match, const Route *route, const char *problem) {
    route_note_bounce(ledger_find(&match->ledger, route), problem);
    FOR_EACH_SIDE (seat)
        if (seat_is_told_by(match, seat, route))
            observe_undelivered(match, seat);
}

#include "store/match/observe.h"

/* A fetch is noted no more often than this, so that an idle sync seldom writes. */
#define FETCH_PRECISION (10 * MINUTE)

static bool is_timed(const StoredMatch *match) {
    return stored_header(match)->clock.time && stored_view(match).seat != NOBODY;
}

/* Our entries */

void observe_sending(StoredMatch *match, Side reader, EntryCounts shown, Time kept) {
    SeatView view = seat_view_towards(match, reader);
    if (!is_timed(match))
        return;
    for (unsigned n = 1; n <= shown.of[view.seat]; n++) {
        Note note = clock_notes_get(&match->clock_notes, view.seat, n);
        /* A player on leave need not fetch, so time on the relay during leave does not count. */
        if (note_has_lapsed(note, view.now) &&
            clock_has_leave(&match->game.clock, note.since, note.until))
            note.until = note.since;
        if (note.since || n > view.sent)
            clock_notes_set(&match->clock_notes, view.seat, n,
                            note_after_sending(note, view.now, kept));
    }
    stored_update(match, view.now);
}

/* How many of our entries the opponent has answered with a move. */
static unsigned count_answered(const Match *log, Side seat) {
    const Chain *theirs = &log->chains[opponent(seat)];
    for (unsigned i = theirs->length; i-- > 0;)
        if (theirs->entries[i].kind == ENTRY_MOVE)
            return theirs->entries[i].seen;
    return 0;
}

/* Every entry that is neither answered nor sent another way counts as not received. */
void observe_undelivered(StoredMatch *match, Side reader) {
    SeatView view = seat_view_towards(match, reader);
    if (!is_timed(match))
        return;
    unsigned answered = count_answered(view.log, view.seat);
    for (unsigned n = stored_chain_length(match, view.seat); n > answered && n > view.sent; n--) {
        Note note = clock_notes_get(&match->clock_notes, view.seat, n);
        if (note.since) /* or else it has never left */
            clock_notes_set(&match->clock_notes, view.seat, n,
                            (Note){view.now, view.now, .arrived = note.arrived});
    }
    stored_update(match, view.now);
}

void observe_waiting_guest(StoredMatch *match, Side guest, Time since) {
    SeatView view = seat_view_towards(match, guest);
    if (!is_timed(match) || stored_turn(match) != guest)
        return;
    for (unsigned n = count_answered(view.log, view.seat) + 1; n <= view.sent; n++) {
        Note note = clock_notes_get(&match->clock_notes, view.seat, n);
        if (!note.since)
            note.since = stored_entry(match, view.seat, n)->time;
        if (!note.until)
            note.until = time_max(since, note.since);
        clock_notes_set(&match->clock_notes, view.seat, n, note);
    }
    stored_update(match, view.now);
}

void observe_lost_history(StoredMatch *match) {
    const Ply *last = game_last_played(&match->game);
    if (!is_timed(match) || !last)
        return;
    Side seat = match->game.line[last - match->game.plies].turn;
    clock_notes_set(&match->clock_notes, seat, last->entry, (Note){match->now});
    stored_update(match, match->now);
}

void observe_new_start(StoredMatch *match, Side seat, Time start) {
    Time *unheard = &match->ledger.routes.unheard[seat];
    *unheard = time_max(*unheard, start);

    /* The notes keep it after the turn, for the sake of the seat's bank. */
    Side ours = opponent(seat);
    for (unsigned n = count_answered(&match->copy.log, ours) + 1;
         is_timed(match) && n <= stored_chain_length(match, ours); n++) {
        Note note = clock_notes_get(&match->clock_notes, ours, n);
        if (note.since && note.since < start && !note_has_lapsed(note, start))
            clock_notes_set(&match->clock_notes, ours, n,
                            (Note){start, note.until, .arrived = note.arrived});
    }
}

bool observe_lost_answer(StoredMatch *match, Side seat, Time since) {
    Time now = match->now;
    stored_update(match, time_min(since, now));
    Time deadline = stored_deadline(match);
    bool begins_anew = deadline && stored_turn(match) == seat && since < deadline + CLAIM_GRACE;
    if (begins_anew)
        observe_new_start(match, seat, now);
    stored_update(match, now);
    return begins_anew;
}

/* Notes that the opponent has our first `count` entries, so those no longer expire. An entry counts
 * from when it was last posted, or from now if we never saw it leave. */
static void note_confirmed(StoredMatch *match, SeatView view, unsigned count) {
    ClockNotes *notes = &match->clock_notes;
    if (count <= notes->confirmed)
        return;
    bool has_clock = is_timed(match) && view.has_route;
    for (unsigned n = notes->confirmed + 1;
         has_clock && n <= count && n <= stored_chain_length(match, view.seat); n++) {
        Note note = clock_notes_get(notes, view.seat, n);
        bool was_unsent = note.since ? note.since == note.until : n > view.sent;
        bool counts_from_now =
            was_unsent || fair_cuts_known_pause(&view, stored_entry(match, view.seat, n));
        clock_notes_set(notes, view.seat, n, (Note){counts_from_now ? view.now : note.since});
    }
    notes->confirmed = count;
    notes->changed = true;
}

/* Entries of ours that come from a backup or another device have been sent, but we do not know
 * when. They count from now. */
static void note_returned(StoredMatch *match, SeatView view, EntryCounts before) {
    unsigned answered = count_answered(view.log, view.seat);
    for (unsigned n = stored_chain_length(match, view.seat);
         n > answered && n > before.of[view.seat]; n--)
        if (!clock_notes_get(&match->clock_notes, view.seat, n).since)
            clock_notes_set(&match->clock_notes, view.seat, n, (Note){view.now});
}

/* The opponent's entries */

bool observe_is_new_fetch(Time last, Time time) {
    return time < last || time >= last + FETCH_PRECISION;
}

void observe_store_fetch(StoredMatch *match, Time time) {
    Time *noted = &match->clock_notes.last_fetch;
    /* A time in the future was noted under a wrong clock, so it is ignored or replaced. */
    if (is_timed(match) && time <= match->now && (time > *noted || (time && *noted > match->now)))
        *noted = time;
}

bool observe_fetch(StoredMatch *match, Time time) {
    ClockNotes *notes = &match->clock_notes;
    if (!stored_is_remote(match) || !match->role || !is_timed(match) || !stored_is_live(match) ||
        !observe_is_new_fetch(notes->last_fetch, time))
        return false;
    notes->last_fetch = time;
    notes->changed = true;
    return true;
}

/* The last fetch that would have found the opponent's new entries. One does not count if it passed
 * over the turns of a game that the store did not have yet, or if they end in a claim from a time
 * of which the route has lost its messages. */
static Time last_telling_fetch(const StoredMatch *match, Side other) {
    unsigned length = stored_chain_length(match, other);
    const Entry *last = length > 0 ? stored_entry(match, other, length) : NULL;
    Time fetched = time_min(match->clock_notes.last_fetch, match->now);
    FOR_EACH (state, &match->ledger.routes)
        if (last && entry_is_claim(last->kind) && last->time < state->lost)
            fetched = time_min(fetched, state->lost_from);
    return fetched > match->ledger.event.made ? fetched : 0;
}

/* Notes from when we could have had the opponent's new entries. One that could be fetched may have
 * waited since our last fetch. Nobody knows how long a pasted one has waited, so it counts from
 * now.
 */
static void note_entries(StoredMatch *match, EntryCounts before, bool polled) {
    SeatView view = stored_view(match);
    Side other = opponent(view.seat);
    bool lay_waiting = polled || ledger_has_two_way_route(&match->ledger);
    Note note = {lay_waiting ? last_telling_fetch(match, other) : view.now, .arrived = view.now};
    for (unsigned n = before.of[other] + 1; n <= stored_chain_length(match, other); n++)
        if (n > match_count_seen(view.log, other) &&
            !clock_notes_get(&match->clock_notes, other, n).arrived)
            clock_notes_set(&match->clock_notes, other, n, note);
}

void observe_arrival(StoredMatch *match, const MergeResult *result, bool polled) {
    Side peer = seat_of_peer(match);
    if (peer == NOBODY)
        return;
    SeatView view = seat_view_towards(match, peer);
    observe_known(match, result);
    bool may_be_disputed = fair_awaits_acceptance(view.log, view.seat);
    /* Where we only host, the notes on the peer's entries say when they reached our guest. */
    if (match->role && (may_be_disputed || is_timed(match)))
        note_entries(match, result->before, polled);
    if (is_timed(match) && view.has_route)
        note_returned(match, view, result->before);
    /* The opponent may have got our entries only after ending the match. So a receipt counts only
     * if we have all their entries, and none of those could be disputed. */
    if (!may_be_disputed && result->has.of[peer] <= stored_chain_length(match, peer))
        note_confirmed(match, view, result->confirmed);
    stored_update(match, match->now);
}

void observe_granted_time(StoredMatch *match, Time since) {
    Side peer = seat_of_peer(match);
    if (peer == NOBODY || !is_timed(match) || !match->role)
        return;
    for (unsigned n = count_answered(&match->copy.log, peer) + 1;
         n <= stored_chain_length(match, peer); n++) {
        Note note = clock_notes_get(&match->clock_notes, peer, n);
        note.since = time_max(note.since, time_min(since, match->now));
        clock_notes_set(&match->clock_notes, peer, n, note);
    }
}

void observe_known(StoredMatch *match, const MergeResult *result) {
    ClockNotes *notes = &match->clock_notes;
    if (counts_exceed(result->has, stored_counts(match)) &&
        counts_exceed(result->has, notes->known)) {
        notes->known = counts_max(notes->known, result->has);
        notes->changed = true;
    }
}

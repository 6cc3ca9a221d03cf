#include "store/match/observe.h"

#include "store/match/stored_match.h"

/* A look is noted no more often than this, so that an idle sync seldom writes. */
#define FETCH_PRECISION (10 * MINUTE)

/* Codes that are pasted this close together had come before the first was read. */
#define PASTED_TOGETHER (10 * MINUTE)

static bool is_timed(const StoredMatch *match) {
    return stored_match_header(match)->clock.time && stored_view(match).seat != NOBODY;
}

/* Ours */

void observe_sending(StoredMatch *match, Side reader, EntryCounts shown, Time kept) {
    SeatView view = seat_view_towards(match, reader);
    if (!is_timed(match))
        return;
    for (unsigned n = 1; n <= shown.of[view.seat]; n++) {
        Note note = clock_notes_get(&match->clock_notes, view.seat, n);
        /* Nobody need have fetched what came and went during leave. */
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

/* It is not known which mail came back, so none counts that has not been answered. */
void observe_bounce(StoredMatch *match, Side reader) {
    SeatView view = seat_view_towards(match, reader);
    if (!is_timed(match))
        return;
    unsigned answered = count_answered(view.log, view.seat);
    for (unsigned n = view.log->chains[view.seat].length; n > answered && n > view.sent; n--)
        clock_notes_set(&match->clock_notes, view.seat, n, (Note){view.now, view.now});
    stored_update(match, view.now);
}

void observe_waiting_guest(StoredMatch *match, Side guest, Time since) {
    SeatView view = seat_view_towards(match, guest);
    if (!is_timed(match) || stored_turn(match) != opponent(view.seat))
        return;
    for (unsigned n = count_answered(view.log, view.seat) + 1; n <= view.sent; n++) {
        Note note = clock_notes_get(&match->clock_notes, view.seat, n);
        note.since = note.since ? note.since : match_entry(view.log, view.seat, n)->time;
        note.until = note.until ? note.until : time_max(since, note.since);
        clock_notes_set(&match->clock_notes, view.seat, n, note);
    }
    stored_update(match, view.now);
}

static void restart_turn(StoredMatch *match, Note note) {
    const Ply *last = game_last_played(&match->game);
    if (!is_timed(match) || !last)
        return;
    Side seat = match->game.line[last - match->game.plies].turn;
    clock_notes_set(&match->clock_notes, seat, last->entry, note);
    stored_update(match, match->now);
}

void observe_lost_history(StoredMatch *match) {
    restart_turn(match, (Note){match->now});
}

void observe_unheard_guest(StoredMatch *match, Side seat) {
    const Guest *guest = seat_guest(match, seat);
    bool has_mail = guest->address.text[0] && !guest->stopped;
    bool waits_for_relay = !has_mail && seat_is_told_by_link(match, seat);
    restart_turn(match, (Note){match->now, waits_for_relay ? match->now : 0});
}

/* A confirmed entry counts from the start of the last stretch in which it could be fetched. */
static void note_confirmed(StoredMatch *match, unsigned count) {
    SeatView view = seat_view_towards(match, seat_of_peer(match));
    ClockNotes *clock_notes = &match->clock_notes;
    for (unsigned n = clock_notes->confirmed + 1;
         is_timed(match) && n <= count && n <= view.log->chains[view.seat].length; n++) {
        Note note = clock_notes_get(clock_notes, view.seat, n);
        bool was_unsent = note.since ? note.since == note.until : n > view.sent;
        bool counts_from_now =
            was_unsent || fair_cuts_known_pause(&view, match_entry(view.log, view.seat, n));
        if (view.has_route)
            clock_notes_set(clock_notes, view.seat, n,
                            (Note){counts_from_now ? view.now : note.since});
    }
    clock_notes->changed |= count > clock_notes->confirmed;
    clock_notes->confirmed = count > clock_notes->confirmed ? count : clock_notes->confirmed;
}

/* Ours that come from a backup or another device have been sent, but it is not known since when. */
static void note_returned(StoredMatch *match, EntryCounts before) {
    SeatView view = seat_view_towards(match, seat_of_peer(match));
    unsigned answered = count_answered(view.log, view.seat);
    for (unsigned n = view.log->chains[view.seat].length; n > answered && n > before.of[view.seat];
         n--)
        if (view.has_route && !clock_notes_get(&match->clock_notes, view.seat, n).since)
            clock_notes_set(&match->clock_notes, view.seat, n, (Note){view.now});
}

/* The opponent's */

bool observe_is_new_fetch(Time last, Time time) {
    return time < last || time >= last + FETCH_PRECISION;
}

void observe_store_fetch(StoredMatch *match, Time time) {
    ClockNotes *clock_notes = &match->clock_notes;
    /* A time from the future was noted under a wrong clock. */
    if (is_timed(match) && time <= match->now &&
        (time > clock_notes->last_fetch || (time && clock_notes->last_fetch > match->now)))
        clock_notes->last_fetch = time;
}

bool observe_fetch(StoredMatch *match, Time time) {
    ClockNotes *clock_notes = &match->clock_notes;
    if (!stored_is_remote(match) || !match->role || !is_timed(match) || !stored_is_live(match) ||
        !observe_is_new_fetch(clock_notes->last_fetch, time))
        return false;
    clock_notes->last_fetch = time;
    clock_notes->changed = true;
    return true;
}

static const Entry *claim_after(const Chain *chain, unsigned number) {
    for (; number < chain->length; number++)
        if (chain->entries[number].kind == ENTRY_CLAIM)
            return &chain->entries[number];
    return NULL;
}

/* What could have been fetched counts from our last look, and what comes by hand from now. But a
 * code that comes with the claim on it, or just ahead of that, has lain unread. */
static void note_entries(StoredMatch *match, EntryCounts before, bool polled) {
    SeatView view = stored_view(match);
    Side other = opponent(view.seat);
    const Chain *theirs = &view.log->chains[other];
    const Entry *claim = claim_after(theirs, before.of[other]);
    unsigned answered = match_count_seen(view.log, other);
    bool lay_waiting = polled || claim || ledger_has_two_way_route(&match->ledger);
    Note note = {lay_waiting ? time_min(match->clock_notes.last_fetch, view.now) : view.now,
                 .arrived = view.now};
    for (unsigned n = answered + 1; n <= theirs->length; n++) {
        Note old = clock_notes_get(&match->clock_notes, other, n);
        if (n > before.of[other] && !old.arrived)
            clock_notes_set(&match->clock_notes, other, n, note);
        else if (claim && old.arrived > time_max(claim->time, view.now - PASTED_TOGETHER))
            clock_notes_set(&match->clock_notes, other, n,
                            (Note){time_min(old.since, note.since), .arrived = old.arrived});
    }
}

void observe_arrival(StoredMatch *match, const MergeResult *result, bool polled) {
    const Match *log = &match->copy.log;
    Side seat = stored_signing_seat(match);
    if (seat_of_peer(match) == NOBODY)
        return;
    observe_known(match, result);
    bool is_weighty = fair_awaits_acceptance(log, seat);
    /* Where we only host, the notes on the peer's entries say when they reached the guest. */
    if (match->role && (is_weighty || is_timed(match)))
        note_entries(match, result->before, polled);
    if (is_timed(match))
        note_returned(match, result->before);
    /* What the opponent got after ending the match, they could not have known. */
    if (!is_weighty && result->has.of[opponent(seat)] <= log->chains[opponent(seat)].length)
        note_confirmed(match, result->confirmed);
    stored_update(match, match->now);
}

void observe_known(StoredMatch *match, const MergeResult *result) {
    ClockNotes *clock_notes = &match->clock_notes;
    EntryCounts here = stored_counts(match);
    if (result->has.of[WHITE] <= here.of[WHITE] && result->has.of[BLACK] <= here.of[BLACK])
        return;
    FOR_EACH_SIDE (seat)
        if (result->has.of[seat] > clock_notes->known.of[seat]) {
            clock_notes->known.of[seat] = result->has.of[seat];
            clock_notes->changed = true;
        }
}

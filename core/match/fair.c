#include "core/match/fair.h"

/* Clock notes */

void clock_notes_release(ClockNotes *all) {
    FOR_EACH_SIDE (seat)
        free(all->notes[seat].items);
    *all = (ClockNotes){0};
}

Note clock_notes_get(const ClockNotes *all, Side seat, unsigned number) {
    const Notes *notes = &all->notes[seat];
    return number <= notes->count ? notes->items[number - 1] : (Note){0};
}

void clock_notes_set(ClockNotes *all, Side seat, unsigned number, Note note) {
    Notes *notes = &all->notes[seat];
    Note old = clock_notes_get(all, seat, number);
    if (memcmp(&old, &note, sizeof note) == 0)
        return;
    all->changed = true;
    while (notes->count < number)
        ARRAY_APPEND(notes, (Note){0});
    notes->items[number - 1] = note;
}

void clock_notes_trim(ClockNotes *all, EntryCounts counts) {
    FOR_EACH_SIDE (seat)
        if (all->notes[seat].count > counts.of[seat]) {
            all->notes[seat].count = counts.of[seat];
            all->changed = true;
        }
}

static void raise_to(ClockNotes *all, unsigned *count, unsigned least) {
    if (*count < least) {
        *count = least;
        all->changed = true;
    }
}

void clock_notes_merge(ClockNotes *all, const ClockNotes *other) {
    FOR_EACH_SIDE (seat) {
        for (unsigned n = 1; n <= other->notes[seat].count; n++) {
            Note ours = clock_notes_get(all, seat, n);
            if (!ours.since && !ours.arrived)
                clock_notes_set(all, seat, n, clock_notes_get(other, seat, n));
        }
        raise_to(all, &all->known.of[seat], other->known.of[seat]);
    }
    raise_to(all, &all->confirmed, other->confirmed);
    raise_to(all, &all->early_claim, other->early_claim);
    if (all->last_fetch < other->last_fetch) {
        all->last_fetch = other->last_fetch;
        all->changed = true;
    }
}

bool note_has_lapsed(Note note, Time now) {
    return note.until && now >= note.until;
}

Note note_after_sending(Note note, Time now, Time kept) {
    Time until = kept ? time_min(now + kept, TIME_MAX) : 0;
    if (!note.since || note_has_lapsed(note, now))
        return (Note){now, until, note.earlier + note.until - note.since,
                      note.since ? note.arrived : now};
    note.until = note.until && until ? time_max(note.until, until) : 0;
    return note;
}

/* The clocks */

/* When an opponent's entry is taken to have reached us: at our last fetch before it came, or when
 * it came. */
typedef enum { AT_LAST_FETCH, AT_ARRIVAL } Reckoning;

static Note note_on(const SeatView *view, const Entry *entry) {
    return clock_notes_get(view->clock_notes, entry->seat, entry->number);
}

bool fair_cuts_known_pause(const SeatView *view, const Entry *entry) {
    const Entry *pause = entry;
    if (entry->kind != ENTRY_RESUME)
        return false;
    while (pause->kind != ENTRY_PAUSE)
        pause--;
    Time shown = note_on(view, pause).arrived;
    return entry->seat == view->seat ? pause->number <= view->clock_notes->confirmed
                                     : shown && shown < note_on(view, entry).arrived;
}

/* When the entry reached the other seat; 0 where there is only its date to go by. */
static Time time_reached(const SeatView *view, const Entry *entry, Reckoning reckoning) {
    Note note = note_on(view, entry);
    if (entry->seat != view->seat)
        return reckoning == AT_ARRIVAL || fair_cuts_known_pause(view, entry) ? note.arrived
                                                                             : note.since;
    if (!view->has_route)
        return note.until ? 0 : note.since;
    if (entry->number > view->clock_notes->confirmed && fair_cuts_known_pause(view, entry))
        return TIME_MAX;
    if (!note.since)
        return entry->number > view->sent ? view->now : 0;
    /* The opponent is charged only for the time in which our entry could be fetched. */
    Time gone_for = note_has_lapsed(note, view->now) ? view->now - note.until : 0;
    return note.since - note.earlier + gone_for;
}

/* As game_take, but the other player's clock runs only from when the entry reached them. */
static bool take(const SeatView *view, Game *game, const Entry *entry, Reckoning reckoning) {
    Time reached = time_reached(view, entry, reckoning);
    Time leave_end = clock_paused_until(&game->clock, entry->seat, entry->time);
    if (!game_take(game, entry))
        return false;
    /* The beginning of an agreed game is dated back, and may leave its author to move. */
    if (entry->kind == ENTRY_ACCEPT && game->is_agreed && game_turn(game) == entry->seat)
        game->clock.started = time_max(game->clock.started, time_reached(view, entry, AT_ARRIVAL));
    if (game_turn(game) != opponent(entry->seat))
        return true;
    if (entry_begins_turn(entry->kind))
        game->clock.started = time_max(game->clock.started, reached);
    if (entry->kind == ENTRY_RESUME && reached > entry->time &&
        clock_pause_count(&game->clock, NOBODY) < 2 * MAX_PAUSES)
        clock_pause(&game->clock, (Leave){entry->time, time_min(reached, leave_end), NOBODY});
    return true;
}

void fair_replay(const SeatView *view, EntryCounts limit, Game *game) {
    match_replay(view->log, limit, game);
    if (view->seat == NOBODY || !game_deadline(game))
        return;
    game_start(game, &view->log->header);
    for (const Entry *entry; (entry = match_next(view->log, game->taken, limit));)
        take(view, game, entry, AT_LAST_FETCH);
    if (game_turn(game) != view->seat)
        game->clock.started = time_max(game->clock.started, view->not_before);
}

/* Claiming */

/* Whether a signed turn has shown entries of ours that this copy lacks. */
static bool is_behind(const SeatView *view) {
    return view->clock_notes->known.of[view->seat] > view->log->chains[view->seat].length;
}

/* Whether the opponent is known to have entries that we lack. Those can be their answer only if
 * they had all of ours. */
static bool lacks_answer(const SeatView *view) {
    EntryCounts known = view->clock_notes->known, here = match_counts(view->log);
    Side other = opponent(view->seat);
    return known.of[other] > here.of[other] && known.of[view->seat] >= here.of[view->seat];
}

/* Whether the deadline moves on as time passes, as it does while our turn cannot be fetched. */
static bool clock_waits(const SeatView *view, const Game *game) {
    SeatView later = *view;
    Game then;
    later.now++;
    fair_replay(&later, game->taken, &then);
    return game_deadline(&then) > game_deadline(game);
}

static bool check_clock_runs(const SeatView *view, const Game *game, Error *why) {
    if (!game_deadline(game))
        return FAIL(why, ERR_NO_CLOCK, "no clock is running");
    if (view->seat == NOBODY)
        return true;
    if (game_turn(game) == view->seat)
        return FAIL(why, ERR_TOO_EARLY, "it is your own clock that is running");
    if (is_behind(view) || lacks_answer(view))
        return FAIL(why, ERR_MISSING_TURN, "your opponent has made a turn that has not arrived");
    if (view->has_route && view->sent < view->log->chains[view->seat].length)
        return FAIL(why, ERR_UNREACHED, "your opponent has not been told of your last turn");
    return game_deadline(game) + CLAIM_GRACE <= view->now || !clock_waits(view, game) ||
           FAIL(why, ERR_UNREACHED, "the clock waits until your last turn is sent again");
}

Time fair_claimable_at(const SeatView *view, const Game *game, Error *why) {
    return check_clock_runs(view, game, why) ? game_deadline(game) + CLAIM_GRACE : 0;
}

/* Being claimed on */

/* Our turn that a claim is about. */
typedef struct {
    Time limit;          /* from when we could be claimed on */
    const Entry *answer; /* our entry that ended the turn, which the claim had not seen; or NULL */
} ClaimedTurn;

/* All that we have, but for the opponent's entry and what follows it. */
static EntryCounts counts_without(const Match *log, const Entry *entry) {
    EntryCounts counts = match_counts(log);
    counts.of[entry->seat] = entry->number - 1;
    return counts;
}

static ClaimedTurn claimed_turn(const SeatView *view, const Entry *claim, Reckoning reckoning) {
    EntryCounts limit = counts_without(view->log, claim);
    Game game;
    game_start(&game, &view->log->header);
    for (const Entry *entry; (entry = match_next(view->log, game.taken, limit));) {
        ClaimedTurn turn = {game_deadline(&game) + CLAIM_GRACE, entry};
        bool stands = take(view, &game, entry, reckoning);
        if (stands && entry->seat == view->seat && entry->number > claim->seen &&
            (entry_begins_turn(entry->kind) || entry->kind == ENTRY_DRAW_ACCEPT))
            return turn;
    }
    return (ClaimedTurn){game_deadline(&game) + CLAIM_GRACE, NULL};
}

/* When our answer counts as given: on a shared route, from when it first got there. */
static Time time_answered(const SeatView *view, const Entry *answer) {
    Note note = note_on(view, answer);
    if (!view->has_shared_route)
        return answer->time;
    if (note.arrived)
        return time_max(note.arrived, answer->time);
    return !note.since && answer->number > view->sent ? TIME_MAX : answer->time;
}

/* Staying away is no defence, so our time runs from our last fetch. But we do not lose a turn that
 * we answered, or could still answer, within the time counted from its arrival. */
static DisputeKind judge_claim(const SeatView *view, const Entry *claim) {
    ClaimedTurn turn = claimed_turn(view, claim, AT_LAST_FETCH);
    Time generous = claimed_turn(view, claim, AT_ARRIVAL).limit;
    Time arrived = note_on(view, claim).arrived;
    const Entry *answer = turn.answer;
    if (answer) {
        /* A late move counts until it is claimed on, and an honest claimant fetches first. */
        Note note = note_on(view, answer);
        bool was_there_to_find = note.since && note.since + TRANSIT_TIME < claim->time &&
                                 !note_has_lapsed(note, claim->time);
        Time answered = time_answered(view, answer);
        bool is_excused =
            answered < generous || arrived + CLOCK_TOLERANCE < claim->time || was_there_to_find;
        bool is_early = claim->time + TRANSIT_TIME < turn.limit;
        if (answered < turn.limit || (answer->time < turn.limit && is_early) ||
            (answered < claim->time && is_excused))
            return DISPUTE_IN_TIME;
    } else if (claim->time + TRANSIT_TIME < turn.limit && arrived < generous)
        return DISPUTE_TOO_EARLY;
    return claim->time > time_max(view->now, arrived) + CLOCK_TOLERANCE ? DISPUTE_AHEAD
                                                                        : DISPUTE_NONE;
}

static bool voids_confirmed_move(const SeatView *view, const Entry *entry) {
    unsigned length = view->log->chains[view->seat].length;
    for (unsigned n = entry->seen + 1; n <= view->clock_notes->confirmed && n <= length; n++)
        if (entry_begins_turn(match_entry(view->log, view->seat, n)->kind))
            return true;
    /* The opponent has entries of ours that this copy lacks, so we could not have moved. */
    return is_behind(view);
}

/* Whether replay applies the entry, which it does unless a crossing made it void. */
static bool stands(const Match *log, const Entry *wanted) {
    Game game;
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, match_counts(log))) != wanted;)
        game_take(&game, entry);
    return game_take(&game, wanted);
}

static DisputeKind judge(const SeatView *view, const Entry *entry) {
    Game without;
    if (!note_on(view, entry).arrived || !stands(view->log, entry))
        return DISPUTE_NONE;
    match_replay(view->log, counts_without(view->log, entry), &without);
    if (without.winner == entry->seat ||
        (entry->kind == ENTRY_TAKEBACK_ACCEPT && !game_is_over(&without)))
        return DISPUTE_NONE;
    if (voids_confirmed_move(view, entry))
        return DISPUTE_CONFIRMED;
    return entry_is_claim(entry->kind) ? judge_claim(view, entry) : DISPUTE_NONE;
}

/* The opponent's first entry after `number` that we have not accepted, and that can change a
 * result to our cost; or NULL. */
static const Entry *next_disputable(const Match *log, Side seat, unsigned number) {
    const Chain *theirs = &log->chains[opponent(seat)];
    unsigned accepted = match_count_seen(log, opponent(seat));
    for (number = number > accepted ? number : accepted; number < theirs->length; number++) {
        EntryKind kind = theirs->entries[number].kind;
        if (entry_is_claim(kind) || kind == ENTRY_DRAW_ACCEPT || kind == ENTRY_TAKEBACK_ACCEPT ||
            kind == ENTRY_DECLINE)
            return &theirs->entries[number];
    }
    return NULL;
}

bool fair_awaits_acceptance(const Match *log, Side seat) {
    return next_disputable(log, seat, 0) != NULL;
}

bool fair_has_objection(const Match *log, Side seat) {
    for (unsigned n = 1; n <= log->chains[seat].length; n++) {
        const Entry *entry = match_entry(log, seat, n);
        const char *text = entry->text;
        if (text && !entry->cipher && scan_text(&text, OBJECTION))
            return true;
    }
    return false;
}

Dispute fair_dispute(const SeatView *view) {
    const Match *log = view->log;
    Dispute dispute = {0};
    if (view->seat == NOBODY)
        return dispute;
    for (const Entry *entry; (entry = next_disputable(log, view->seat, dispute.entry));) {
        dispute = (Dispute){judge(view, entry), entry->number};
        if (dispute.kind)
            return dispute;
    }
    /* A claim that was refused for its date is not in the log, but is in dispute all the same. */
    Side other = opponent(view->seat);
    unsigned refused = view->clock_notes->early_claim;
    if (refused > log->chains[other].length) {
        Game game;
        match_replay(log, match_counts(log), &game);
        if (game.winner != other)
            return (Dispute){DISPUTE_AHEAD, refused};
    }
    return (Dispute){0};
}

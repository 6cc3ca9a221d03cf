#include "store/match/advance.h"

#include "core/engine/evaluate.h"
#include "store/delivery/alert.h"
#include "store/delivery/delivery.h"
#include "store/match/guest.h"
#include "store/match/unread.h"

/* The last entry that gave the seat its turn. */
static Entry last_handover(const StoredMatch *match, Side seat) {
    for (unsigned number = match->game.taken.of[opponent(seat)]; number > 0; number--)
        if (entry_begins_turn(stored_entry(match, opponent(seat), number)->kind))
            return *stored_entry(match, opponent(seat), number);
    return (Entry){0};
}

/* The user has not asked for these, so a result that one brings is news to them. */
static bool play_plans(Txn *txn, StoredMatch *match, Error *error) {
    for (Move move; match_planned_move(match, &move);) {
        Side seat = stored_turn(match);
        Entry cause = last_handover(match, seat);
        Entry entry = {seat, .seen = cause.number, cause.time, ENTRY_MOVE, move};
        if (!txn_add_unasked(txn, match, entry, error))
            return false;
        unread_note_own_result(match);
    }
    return true;
}

static bool object(Txn *txn, StoredMatch *match, Error *error) {
    bool can_play_on = !stored_is_over(match) && !stored_is_in_event(match);
    const char *text = formatted(
        OBJECTION ", since by my device's notes %s.%s", dispute_reason(match->dispute.kind),
        can_play_on ? " Either of us can offer to play on, with 'grasshopper rematch --continue'."
                    : "");
    return txn_add_notice(txn, match, text, error);
}

static bool begin(Txn *txn, StoredMatch *match, Error *error) {
    Entry entry = {stored_owed_beginning(match), .time = match->ledger.event.began,
                   .kind = ENTRY_ACCEPT};
    if (seat_has_guest(match, entry.seat) && entry.seat == stored_turn(match)) {
        entry.time = txn->now;
        guest_tell_standing(seat_guest(match, entry.seat));
    }
    return txn_add_unasked(txn, match, entry, error);
}

static bool claim(Txn *txn, StoredMatch *match, Error *error) {
    Entry entry = {opponent(stored_turn(match)), .time = txn->now, .kind = ENTRY_CLAIM};
    if (game_awaits_overdue(&match->game))
        entry = (Entry){stored_turn(match), .time = txn->now, .kind = ENTRY_OVERDUE};
    if (!txn_add(txn, match, entry, error))
        return false;
    unread_note_own_result(match);
    return true;
}

static bool do_one(Txn *txn, StoredMatch *match, const Settings *settings, DueKind kind,
                   Error *error) {
    Entry pause;
    switch (kind) {
    case DUE_BEGINNING:
        return begin(txn, match, error);
    case DUE_HOLIDAY:
        return !match_holiday_pause(match, &pause) || txn_add_unasked(txn, match, pause, error);
    case DUE_PLANNED_MOVE:
        return play_plans(txn, match, error);
    case DUE_OBJECTION:
        return object(txn, match, error);
    case DUE_CLAIM:
        return claim(txn, match, error);
    case DUE_REMINDER:
        reminder_raise(match, settings);
        return true;

    default:
        return true; /* saving a settled match archives it */
    }
}

bool match_advance(Txn *txn, StoredMatch *match, const Settings *settings, Due allowed, Due *done,
                   Error *error) {
    allowed &= DUE_ENTRIES | DUE_CLAIM | DUE_UPKEEP;
    for (Due kind = 1; kind <= allowed; kind <<= 1) {
        if (!match_due(match, settings, allowed & kind))
            continue;
        if (!do_one(txn, match, settings, (DueKind)kind, error))
            return false;
        *done |= kind;
    }
    return true;
}

/* The computer */

static bool is_offered(const StoredMatch *match, OfferKind offer) {
    return match->game.open[offer][opponent(match_awaited_computer(match))];
}

int computer_thinking_level(const StoredMatch *match) {
    if (is_offered(match, OFFER_TAKEBACK))
        return 0;
    if (is_offered(match, OFFER_DRAW))
        return MAX_LEVEL - 1; /* whatever its own level, it weighs a draw soberly */
    return header_level(stored_header(match), match_awaited_computer(match));
}

Entry computer_entry(const StoredMatch *match, Move move, int score) {
    Entry entry = {match_awaited_computer(match), .kind = ENTRY_MOVE};
    bool stands_better = (stored_turn(match) == entry.seat ? score : -score) > 0;
    if (is_offered(match, OFFER_TAKEBACK))
        entry.kind = stored_is_in_event(match) ? ENTRY_TAKEBACK_DECLINE : ENTRY_TAKEBACK_ACCEPT;
    else if (is_offered(match, OFFER_DRAW))
        entry.kind = stands_better ? ENTRY_DRAW_DECLINE : ENTRY_DRAW_ACCEPT;
    else
        entry.move = move;
    return entry;
}

#include "store/match/due.h"

#include "store/delivery/alert.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"

bool match_planned_move(const StoredMatch *match, Move *move) {
    return stored_is_live(match) && !match->ledger.conflict.warning[0] &&
           !stored_is_behind(match) && stored_awaits_move(match) &&
           plans_choose(&match->ledger.plans, &match->game, move);
}

bool match_holiday_pause(const StoredMatch *match, Entry *pause) {
    Side seat = seat_of_user(match);
    if (seat == NOBODY || !stored_is_in_play(match) || match->dispute.kind ||
        stored_is_behind(match))
        return false;
    /* Only an entry for another store is dated back; see txn_add_unasked. */
    Holiday holiday = match->holiday;
    if (seat_of_peer(match) == NOBODY)
        holiday.from = match->now;
    return holiday_pause(holiday, &match->copy.log, &match->game, seat, pause);
}

Side match_awaited_computer(const StoredMatch *match) {
    if (match->ledger.is_observed || stored_is_behind(match) || !stored_is_live(match))
        return NOBODY;
    FOR_EACH_SIDE (seat)
        if (header_level(stored_header(match), seat) && game_awaits(&match->game, seat) &&
            (!stored_is_remote(match) || stored_signs_for(match, seat)))
            return seat;
    return NOBODY;
}

static bool needs_objection(const StoredMatch *match) {
    Side seat = stored_seat(match);
    return stored_is_deadlocked(match) && !match->ledger.next.superseded &&
           !stored_is_behind(match) && match->game.remarks[seat] < MAX_REMARKS &&
           !fair_has_objection(&match->copy.log, seat);
}

/* Without a mailbox, the store cannot know whether a guest has replied. */
static bool needs_claim(const StoredMatch *match, const Settings *settings) {
    if (!stored_is_in_event(match))
        return settings_is_on(settings, SETTING_AUTO_CLAIM) && stored_may_claim(match) &&
               stored_can_vouch(match);
    return stored_owes_time_out(match) && (settings_name_mailbox(settings) ||
                                           !seat_guest(match, stored_turn(match))->address.text[0]);
}

static bool needs_sending(const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (delivery_is_due(match, state))
            return true;
    return linked_is_any_due(match);
}

static bool is_due(const StoredMatch *match, const Settings *settings, DueKind kind) {
    switch (kind) {
    case DUE_BEGINNING:
        return stored_owed_beginning(match) != NOBODY;
    case DUE_HOLIDAY:
        return match_holiday_pause(match, &(Entry){0});
    case DUE_PLANNED_MOVE:
        return match_planned_move(match, &(Move){0});
    case DUE_OBJECTION:
        return needs_objection(match);
    case DUE_COMPUTER:
        return match_awaited_computer(match) != NOBODY;
    case DUE_CLAIM:
        return needs_claim(match, settings);
    case DUE_NEXT_GAME:
        return stored_owes_next_game(match);
    case DUE_REMINDER:
        return reminder_is_due(match, settings);

    case DUE_ARCHIVING:
        return !match->archived && delivery_is_settled(match, match->now);
    case DUE_SENDING:
        return needs_sending(match);
    case DUE_WARNING:
        return !stored_check_complete(match, IGNORED) || linked_is_any_held_back(match);
    case DUE_ALERT:
        return alert_is_due(match, settings);
    default:
        return false;
    }
}

Due match_due(const StoredMatch *match, const Settings *settings, Due among) {
    Due due = 0;
    if (match->ledger.person.has_left_key)
        among &= DUE_ARCHIVING;
    for (Due kind = 1; kind <= among; kind <<= 1)
        if ((among & kind) && is_due(match, settings, (DueKind)kind))
            due |= kind;
    return due;
}

/* This asks again at a few later times, so that no rule about time is written twice. It relies on
 * something that has fallen due staying due until the next of those times. */
Due match_due_until(StoredMatch *match, const Settings *settings, Time *until) {
    static const Time spans[] = {10 * MINUTE, HOUR, 6 * HOUR, DAY};
    Time now = match->now, synced = match->synced, deadline = stored_deadline(match);
    bool awaits_us = stored_awaits_us(match);
    Due due = match_due(match, settings, DUE_ANYTHING);
    *until = 0;
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        stored_update(match, now + spans[i]);
        match->synced = match->now; /* as it will be once the next sync has fetched */
        if (match_due(match, settings, DUE_ANYTHING) != due ||
            stored_awaits_us(match) != awaits_us ||
            (awaits_us && stored_deadline(match) != deadline))
            break;
        *until = match->now;
    }
    match->synced = synced;
    stored_update(match, now);
    return due;
}

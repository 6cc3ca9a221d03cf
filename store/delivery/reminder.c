#include "store/delivery/reminder.h"

#include "core/base/duration.h"
#include "core/base/scan.h"
#include "store/match/seat.h"

static Time last_step(const Game *game, const char *steps, Time now) {
    Time deadline = game_deadline(game), due = 0;
    if (!is_among(steps, "off") && now >= deadline)
        return now >= deadline + CLAIM_GRACE ? deadline + CLAIM_GRACE : deadline;
    for (Time step; scan_listed_span(&steps, &step);)
        if (deadline - step > game->clock.started && deadline - step <= now)
            due = time_max(due, deadline - step);
    return due;
}

static Time last_due(const StoredMatch *match, const Settings *settings, Time now) {
    const char *text = settings_text(settings, SETTING_REMIND_SILENCE);
    Time silence, since = match_last_change(&match->copy.log);
    if (game_deadline(&match->game))
        return last_step(&match->game, settings_text(settings, SETTING_REMIND_BEFORE), now);
    return parse_span(text, &silence) && now >= since + silence ? since + silence : 0;
}

/* A step that has been given moves with its deadline, and so is not given twice. */
static Time last_given(const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    bool is_same_turn =
        ledger->reminder.deadline && ledger->reminder.entries == game_entries(&match->game);
    return ledger->reminder.time +
           (is_same_turn ? game_deadline(&match->game) - ledger->reminder.deadline : 0);
}

bool reminder_is_due(const StoredMatch *match, const Settings *settings, Time now) {
    if (!stored_is_in_play(match) || stored_is_deadlocked(match) || match->ledger.is_observed ||
        game_paused_until(&match->game, now) ||
        (header_has_computer(&match->copy.log.header) && !stored_is_in_event(match)))
        return false;
    /* One from the future was noted under a wrong clock, and must not silence all before it. */
    Time due = last_due(match, settings, now);
    return due && (due > last_given(match) || last_given(match) > now);
}

bool reminder_raise(StoredMatch *match, const Settings *settings, Time now) {
    Ledger *ledger = &match->ledger;
    if (!reminder_is_due(match, settings, now))
        return false;
    ledger->reminder.time = last_due(match, settings, now);
    ledger->reminder.deadline = game_deadline(&match->game);
    ledger->reminder.entries = game_entries(&match->game);
    return true;
}

bool reminder_is_new_to(const StoredMatch *match, const RouteState *state) {
    const Ledger *ledger = &match->ledger;
    bool is_needless = state->told >= ledger->reminder.time && state->told <= match->now;
    return ledger->reminder.time && state->reminded != ledger->reminder.time && !is_needless &&
           ledger->reminder.entries == game_entries(&match->game) && stored_is_live(match);
}

/* Routes lead to the opponent, so they do not remind us; and nobody reads a folder. */
bool reminder_is_pending(const StoredMatch *match, const RouteState *state) {
    Side turn = game_turn(&match->game);
    bool is_for_mover = stored_is_in_event(match) ? seat_is_told_by(match, turn, &state->route)
                                                  : turn != role_seat(match->role);
    return reminder_is_new_to(match, state) && is_for_mover && route_type(&state->route)->reminds;
}

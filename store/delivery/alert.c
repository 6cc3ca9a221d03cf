#include "store/delivery/alert.h"

#include "store/match/unread.h"

const char *alert_name(AlertKind kind) {
    static const char *const names[] = {
        [ALERT_INVITATION] = "invitation", [ALERT_MOVE] = "move",
        [ALERT_OFFER] = "offer",           [ALERT_REMARK] = "remark",
        [ALERT_DEADLINE] = "deadline",     [ALERT_DISPUTE] = "dispute",
        [ALERT_RESULT] = "result",         [ALERT_HOLDUP] = "ruling"};
    return names[kind];
}

const char *alert_target(const Settings *settings, AlertChannel channel) {
    return settings_text(settings,
                         channel == BY_COMMAND ? SETTING_NOTIFY_COMMAND : SETTING_NOTIFY_WEBHOOK);
}

/* The number of the entry with which the opponent last gave us the move; 0 where it is not our
 * move. */
static unsigned find_handover(const StoredMatch *match, Side other) {
    unsigned number =
        stored_awaits_move(match) && stored_is_in_play(match) ? match->game.taken.of[other] : 0;
    while (number > 0 && !entry_begins_turn(stored_entry(match, other, number)->kind))
        number--;
    return number;
}

static bool is_open_offer(const StoredMatch *match, const Entry *entry) {
    return entry_is_offer(entry->kind) && stored_is_in_play(match) &&
           !stored_is_deadlocked(match) &&
           match->game.open[entry_offer(entry->kind)][entry->seat] == entry->number;
}

/* Finds the opponent's next entry that gives us the move, is an offer, or has a new remark. */
static bool find_in_entries(const StoredMatch *match, Side other, Alert *alert) {
    const Entry *ending = alert->then.result ? NULL : unread_ending(match);
    unsigned handover = find_handover(match, other);
    for (unsigned n = alert->then.entries + 1; n <= stored_chain_length(match, other); n++) {
        const Entry *entry = stored_entry(match, other, n);
        if (entry == ending)
            return false; /* it is sent as the result, before any remark that follows it */
        if (n == handover)
            alert->kind = ALERT_MOVE;
        else if (is_open_offer(match, entry))
            alert->kind = ALERT_OFFER;
        else if (entry->text && unread_has(match, entry))
            alert->kind = ALERT_REMARK;
        else
            continue;
        alert->entry = entry;
        return true;
    }
    return false;
}

/* Whether the last reminder is about this turn, and concerns the user: either their own deadline is
 * near or past, or the opponent's lets them claim. */
static bool reminds_user(const StoredMatch *match) {
    return stored_deadline(match) && match->ledger.reminder.entries == game_entries(&match->game) &&
           stored_is_in_play(match) && (stored_awaits_move(match) || stored_may_claim(match));
}

static bool find_holdup(const StoredMatch *match, Alert *alert) {
    unsigned kind = match->ledger.event.holdup.kind;
    unsigned mark = kind + HOLDUP_KIND_COUNT * match->copy.game.ply;
    if (!kind || mark == alert->then.holdup)
        return false;
    alert->kind = ALERT_HOLDUP;
    alert->then.holdup = mark;
    return true;
}

bool alert_next(const StoredMatch *match, AlertChannel channel, Alert *alert) {
    const Ledger *ledger = &match->ledger;
    const Game *game = &match->game;
    Alerted *then = &alert->then;
    Side seat = seat_of_user(match);
    *alert = (Alert){.then = ledger->alerted[channel]};
    if (find_holdup(match, alert))
        return true;
    if (seat == NOBODY || ledger->person.is_blocked)
        return false;
    then->result &= stored_is_over(match); /* an entry that crossed the end may have undone it */
    bool is_invited = game->phase == PHASE_INVITED && !game->is_agreed && seat != game->host;
    /* In an agreed game that we have begun, no entry of the opponent's gives us the first move. */
    bool moves_first = game->is_agreed && game->taken.of[opponent(seat)] == 0 &&
                       stored_is_in_play(match) && stored_awaits_move(match);
    unsigned disputed = ledger->conflict.is_fork ? MAX_ENTRIES : match->dispute.entry;

    if (!then->invitation && (is_invited || moves_first)) {
        alert->kind = is_invited ? ALERT_INVITATION : ALERT_MOVE;
        then->invitation = true;
    } else if (find_in_entries(match, opponent(seat), alert)) {
        then->entries = alert->entry->number;
    } else if (!then->result && unread_has_result(match)) {
        alert->kind = ALERT_RESULT;
        alert->entry = unread_ending(match);
        then->result = true;
        if (alert->entry)
            then->entries = alert->entry->number;
    } else if (disputed && disputed != then->dispute && !ledger->next.superseded) {
        alert->kind = ALERT_DISPUTE;
        then->dispute = disputed;
    } else if (ledger->reminder.time != then->reminder && reminds_user(match)) {
        alert->kind = ALERT_DEADLINE;
        then->reminder = ledger->reminder.time;
    } else {
        return false;
    }
    return true;
}

void alert_note_told(StoredMatch *match, AlertChannel channel, const Alert *alert) {
    match->ledger.alerted[channel] = alert->then;
}

bool alert_is_due(const StoredMatch *match, const Settings *settings) {
    Alert alert;
    for (AlertChannel channel = 0; channel < ALERT_CHANNEL_COUNT; channel++)
        if (alert_target(settings, channel) && alert_next(match, channel, &alert))
            return true;
    return false;
}

/* Reminders */

/* The latest time so far at which a reminder fell due; or 0. */
static Time last_due(const StoredMatch *match, const Settings *settings) {
    const char *steps = settings_text(settings, SETTING_REMIND_BEFORE);
    Time now = match->now, deadline = stored_deadline(match), due = 0, span;
    if (!deadline) {
        if (!parse_span(settings_text(settings, SETTING_REMIND_SILENCE), &span))
            return 0;
        due = stored_last_change(match) + span;
        return due <= now ? due : 0;
    }
    if (!is_among(steps, "off") && now >= deadline)
        return now >= deadline + CLAIM_GRACE ? deadline + CLAIM_GRACE : deadline;
    while (scan_listed_span(&steps, &span))
        if (deadline - span > match->game.clock.started && deadline - span <= now)
            due = time_max(due, deadline - span);
    return due;
}

bool reminder_is_due(const StoredMatch *match, const Settings *settings) {
    const Reminder *last = &match->ledger.reminder;
    if (!stored_is_in_play(match) || stored_is_deadlocked(match) || match->ledger.is_observed ||
        game_paused_until(&match->game, match->now) ||
        (header_has_computer(stored_header(match)) && !stored_is_in_event(match)))
        return false;
    /* When the deadline moves, the last reminder moves with it, so that it is not given twice. */
    Time given = last->time, due = last_due(match, settings);
    if (last->deadline && last->entries == game_entries(&match->game))
        given += stored_deadline(match) - last->deadline;
    /* A reminder in the future was noted under a wrong clock, and must not silence those before. */
    return due && (due > given || given > match->now);
}

void reminder_raise(StoredMatch *match, const Settings *settings) {
    match->ledger.reminder =
        (Reminder){last_due(match, settings), game_entries(&match->game), stored_deadline(match)};
}

bool reminder_is_new_to(const StoredMatch *match, const RouteState *state) {
    const Reminder *last = &match->ledger.reminder;
    bool is_needless = state->told >= last->time && state->told <= match->now;
    return last->time && !is_needless && last->entries == game_entries(&match->game) &&
           stored_is_live(match);
}

/* A route leads to the opponent, so it sends no reminder while the user is to move. In an event,
 * it reminds only the player to whom it leads. */
bool reminder_is_pending(const StoredMatch *match, const RouteState *state) {
    Side turn = stored_turn(match);
    bool is_for_mover = stored_is_in_event(match) ? seat_is_told_by(match, turn, &state->route)
                                                  : turn != stored_seat(match);
    return reminder_is_new_to(match, state) && is_for_mover && route_type(&state->route)->reminds;
}

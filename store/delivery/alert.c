#include "store/delivery/alert.h"

#include "core/base/duration.h"
#include "core/base/scan.h"
#include "store/match/stored_match.h"
#include "store/match/unread.h"

const char *alert_name(AlertKind kind) {
    static const char *const names[] = {
        [ALERT_INVITATION] = "invitation", [ALERT_MOVE] = "move",
        [ALERT_OFFER] = "offer",           [ALERT_REMARK] = "remark",
        [ALERT_DEADLINE] = "deadline",     [ALERT_DISPUTE] = "dispute",
        [ALERT_RESULT] = "result"};
    return names[kind];
}

const char *alert_target(const Settings *settings, AlertChannel channel) {
    return settings_text(settings,
                         channel == BY_COMMAND ? SETTING_NOTIFY_COMMAND : SETTING_NOTIFY_WEBHOOK);
}

/* The entry with which the opponent last gave us the move; 0 where it is not ours. */
static unsigned find_handover(const StoredMatch *match, Side other) {
    const Match *log = &match->copy.log;
    unsigned number =
        stored_awaits_move(match) && stored_is_in_play(match) ? match->game.taken.of[other] : 0;
    while (number > 0 && !entry_begins_turn(match_entry(log, other, number)->kind))
        number--;
    return number;
}

static bool is_open_offer(const StoredMatch *match, const Entry *entry) {
    return entry_is_offer(entry->kind) && stored_is_in_play(match) &&
           !stored_is_deadlocked(match) &&
           match->game.open[entry_offer(entry->kind)][entry->seat] == entry->number;
}

static bool find_in_entries(const StoredMatch *match, Side other, Alert *alert) {
    const Match *log = &match->copy.log;
    const Entry *ending = alert->then.result ? NULL : unread_ending(match);
    unsigned handover = find_handover(match, other);
    for (unsigned n = alert->then.entries + 1; n <= log->chains[other].length; n++) {
        const Entry *entry = match_entry(log, other, n);
        bool is_offer = is_open_offer(match, entry);
        if (entry == ending)
            return false; /* it is told as the result, before any remark that follows it */
        if (n != handover && !is_offer && !(entry->text && unread_has(match, entry)))
            continue;
        alert->kind = n == handover ? ALERT_MOVE : is_offer ? ALERT_OFFER : ALERT_REMARK;
        alert->entry = entry;
        alert->then.entries = n;
        return true;
    }
    return false;
}

static bool find_result(const StoredMatch *match, Alert *alert) {
    if (alert->then.result || !unread_has_result(match))
        return false;
    alert->kind = ALERT_RESULT;
    alert->entry = unread_ending(match);
    alert->then.result = true;
    if (alert->entry)
        alert->then.entries = alert->entry->number;
    return true;
}

static bool find_invitation(const StoredMatch *match, Alert *alert) {
    if (alert->then.invitation || match->game.phase != PHASE_INVITED || match->game.is_agreed ||
        stored_plays(match, match->game.host))
        return false;
    alert->kind = ALERT_INVITATION;
    alert->then.invitation = true;
    return true;
}

/* An agreed game that we have begun has no entry that hands us the move. */
static bool find_beginning(const StoredMatch *match, Side other, Alert *alert) {
    if (alert->then.invitation || !match->game.is_agreed || match->game.taken.of[other] > 0 ||
        !stored_is_in_play(match) || !stored_awaits_move(match))
        return false;
    alert->kind = ALERT_MOVE;
    alert->then.invitation = true;
    return true;
}

static bool find_dispute(const StoredMatch *match, Alert *alert) {
    unsigned disputed = match->ledger.conflict.is_fork ? MAX_ENTRIES : match->dispute.entry;
    if (!disputed || disputed == alert->then.dispute || match->ledger.next.superseded)
        return false;
    alert->kind = ALERT_DISPUTE;
    alert->then.dispute = disputed;
    return true;
}

/* Ours draws near or has passed, or theirs lets us claim. */
static bool find_deadline(const StoredMatch *match, Alert *alert) {
    const Ledger *ledger = &match->ledger;
    if (ledger->reminder.time == alert->then.reminder || !stored_deadline(match) ||
        ledger->reminder.entries != game_entries(&match->game) || !stored_is_in_play(match) ||
        !(stored_awaits_move(match) || stored_may_claim(match)))
        return false;
    alert->kind = ALERT_DEADLINE;
    alert->then.reminder = ledger->reminder.time;
    return true;
}

bool alert_next(const StoredMatch *match, AlertChannel channel, Alert *alert) {
    Side seat = seat_of_user(match);
    *alert = (Alert){.then = match->ledger.alerted[channel]};
    return seat != NOBODY &&
           (find_invitation(match, alert) || find_beginning(match, opponent(seat), alert) ||
            find_in_entries(match, opponent(seat), alert) || find_result(match, alert) ||
            find_dispute(match, alert) || find_deadline(match, alert));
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
    Time silence, since = stored_last_change(match);
    if (stored_deadline(match))
        return last_step(&match->game, settings_text(settings, SETTING_REMIND_BEFORE), now);
    return parse_span(text, &silence) && now >= since + silence ? since + silence : 0;
}

/* A step that has been given moves with its deadline, and so is not given twice. */
static Time last_given(const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    bool is_same_turn =
        ledger->reminder.deadline && ledger->reminder.entries == game_entries(&match->game);
    return ledger->reminder.time +
           (is_same_turn ? stored_deadline(match) - ledger->reminder.deadline : 0);
}

bool reminder_is_due(const StoredMatch *match, const Settings *settings, Time now) {
    if (!stored_is_in_play(match) || stored_is_deadlocked(match) || match->ledger.is_observed ||
        game_paused_until(&match->game, now) ||
        (header_has_computer(stored_match_header(match)) && !stored_is_in_event(match)))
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
    ledger->reminder.deadline = stored_deadline(match);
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
    Side turn = stored_turn(match);
    bool is_for_mover = stored_is_in_event(match) ? seat_is_told_by(match, turn, &state->route)
                                                  : turn != stored_seat(match);
    return reminder_is_new_to(match, state) && is_for_mover && route_type(&state->route)->reminds;
}

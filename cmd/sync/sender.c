#include "cmd/sync/sender.h"

#include <unistd.h>

#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/delivery/reminder.h"
#include "store/match/guest.h"
#include "store/match/observe.h"
#include "store/match/seat.h"
#include "store/match/txn.h"

/* A relay may lose its messages when it restarts, so a turn without a receipt is posted this often.
 */
#define REPEAT_INTERVAL (12 * HOUR)

enum {
    SHORT_WAIT = 2, /* seconds; a rate limit this short is sat out, once a notice */
    FREE_FAILURES = 5,
};

/* What a send has settled, kept apart from the match, which is loaded afresh to note it. */
typedef struct {
    bool sent;
    MessageKind kind;
    Id id;
    bool has_news, is_quiet, is_whole;
    EntryCounts upto;   /* by that news */
    EntryCounts shown;  /* how much of the match it told */
    unsigned receipted; /* how many of the opponent's entries it confirmed */
    Time reminder;
    Outcome outcome;
} Attempt;

bool sender_may_try(const Sender *sender, const RouteState *state) {
    Time now = time_now();
    /* A time too far ahead to be true was noted under a wrong clock. */
    if (state->disabled || (now < state->not_before && state->not_before <= now + DAY))
        return false;
    if (sender->failed_since && state->failures && state->tried >= sender->failed_since)
        return false;
    if (!sender->backs_off || state->failures < FREE_FAILURES)
        return true;
    unsigned doublings = state->failures - FREE_FAILURES;
    return now < state->tried || now >= state->tried + (doublings < 6 ? MINUTE << doublings : HOUR);
}

bool sender_may_begin(const Sender *sender, Outcome *outcome) {
    if (!sender->failure.host_down)
        return post_has_time(&sender->post, outcome);
    *outcome = sender->failure;
    outcome->postponed = outcome->wait > 0;
    return false;
}

static bool send_message(Sender *sender, const Route *route, const Message *message,
                         Outcome *outcome) {
    if (!sender_may_begin(sender, outcome))
        return false;
    if (post_send(&sender->post, route, message, outcome))
        return true;
    if (outcome->wait > 0 && outcome->wait <= SHORT_WAIT) {
        sleep((unsigned)outcome->wait);
        *outcome = (Outcome){0};
        if (post_send(&sender->post, route, message, outcome))
            return true;
    }
    sender->failure = *outcome;
    return false;
}

/* After an outage, only the last of a guest's answers is still worth a mail. */
static Answer choose_answer(const Guest *guest, const RouteState *state) {
    size_t chosen = state->failures ? guest->answer_count - 1 : 0;
    Answer answer = guest->answers[chosen];
    for (size_t i = 0; i < chosen; i++)
        answer.teaches |= guest->answers[i].teaches;
    return answer;
}

/* An answer shows how the match stands, and so takes any news along. A question must stand alone.
 * Returns false where the notice can be passed over. */
static bool choose_message(Message *message, Answer *answer, const StoredMatch *match,
                           const RouteState *state) {
    const Guest *guest = delivery_guest(match, &state->route);
    bool has_news = delivery_count_news(match, state) && !delivery_is_unwanted(match, state);
    bool has_answer = guest && guest->answer_count > 0;
    Batch batch = has_news ? delivery_next(match, state) : (Batch){0};
    if (has_answer)
        *answer = choose_answer(guest, state);
    if (has_answer && !(has_news && answer->asks)) {
        message_of_answer(message, match, answer, time_now());
        message->batch = batch;
        return !guest_answer_is_outdated(match, seat_of_guest_at(match, &state->route), answer);
    }
    if (has_news)
        message_of_batch(message, match, batch);
    else if (delivery_count_pending(match, state))
        message_of_reminder(message, match, time_now());
    else
        message_of_receipt(message, match);
    message->is_whole = message->kind == MESSAGE_RECEIPT && state->needs_whole;
    message->again = has_news ? state->again : (Id){""};
    message->quiet |= has_news && (batch.last ? batch.last->number : 0) < state->repeating;
    return !delivery_is_echo(match, state, batch.last);
}

static void attempt_next(Sender *sender, const RouteState *state, Attempt *attempt) {
    const StoredMatch *match = &sender->match;
    Side peer = seat_of_peer(match), guest = seat_of_guest_at(match, &state->route);
    Message message;
    Answer answer;
    bool is_needed = choose_message(&message, &answer, match, state);
    message.is_for_onlookers = !delivery_carries_turns(match, &state->route);
    if (guest != NOBODY)
        message_for_guest(&message, guest);
    *attempt = (Attempt){
        .kind = message.kind,
        .id = message.id,
        .has_news = message.batch.opens || message.batch.last,
        .is_quiet = message.quiet || !is_needed,
        .is_whole = message.is_whole,
        .upto = message.batch.upto,
        .shown = message.kind == MESSAGE_RECEIPT ? (EntryCounts){{0}} : message.game.taken,
        .receipted = peer == NOBODY ? 0 : match->copy.log.chains[peer].length,
        .reminder = match->ledger.reminder.time,
    };
    attempt->sent = !is_needed || send_message(sender, &state->route, &message, &attempt->outcome);
}

void sender_note_failure(RouteState *state, const Outcome *outcome, Time now) {
    AUTO(Buffer) problem = {0};
    text_add_tidy(&problem, outcome_text(outcome));
    if (outcome->gone)
        buffer_add(&problem, "; the route is off until 'route test' succeeds");
    text_copy_cut(state->problem, sizeof state->problem, buffer_text(&problem));
    if (!outcome->postponed || state->failures == 0)
        state->failures++;
    state->tried = now;
    state->not_before = outcome->wait > 0 ? now + outcome->wait : 0;
    state->disabled = outcome->gone;
}

/* The oldest turn without a receipt is the first to be forgotten. */
static void note_expiry(RouteState *state, const Outcome *outcome, Time now) {
    Time lapses = now + outcome->kept;
    state->lapses = state->expires ? time_min(state->lapses, lapses) : lapses;
    state->expires = state->expires ? state->expires : time_min(lapses, now + REPEAT_INTERVAL);
}

static void note(StoredMatch *match, RouteState *state, const Attempt *attempt, Time now) {
    if (!attempt->sent) {
        sender_note_failure(state, &attempt->outcome, now);
        return;
    }
    Guest *guest = delivery_guest(match, &state->route);
    if (attempt->kind == MESSAGE_ANSWER && guest)
        delivery_note_answer(guest, &attempt->id, now);
    if (attempt->kind == MESSAGE_REMINDER)
        state->reminded = attempt->reminder;
    if (attempt->has_news)
        delivery_note(state, attempt->upto);
    if (attempt->has_news && !attempt->is_quiet && route_type(&state->route)->batch_bytes)
        state->told = now;
    if (attempt->has_news && attempt->outcome.kept && !delivery_is_confirmed(match))
        note_expiry(state, &attempt->outcome, now);
    if (!delivery_count_news(match, state))
        state->again = (Id){""};
    state->receipted = attempt->receipted;
    state->needs_whole &= !attempt->is_whole;
    route_forget_failures(state);
}

static bool record(Sender *sender, const Route *route, const Attempt *attempt, Error *error) {
    StoredMatch *match = &sender->match;
    Txn txn;
    bool ok = txn_open(&txn, sender->post.store, match, error);
    RouteState *state = ledger_find(&match->ledger, route);
    for (Side seat = WHITE; ok && state && attempt->sent && seat <= BLACK; seat++)
        if (seat_is_told_by(match, seat, route))
            observe_sending(match, seat, attempt->shown, attempt->outcome.kept);
    if (ok && state)
        note(match, state, attempt, txn.now);
    return txn_close(&txn, match, ok, error);
}

static const RouteState *due_route(Sender *sender, const Route *route) {
    StoredMatch *match = &sender->match;
    const RouteState *state = ledger_find(&match->ledger, route);
    return state && delivery_is_due(match, state) && sender_may_try(sender, state) ? state : NULL;
}

bool sender_take_job(Sender *sender, const char *job, bool *taken, Error *error) {
    Store *store = sender->post.store;
    int patience = settings_number(sender->post.settings, SETTING_TIMEOUT) + 1;
    *taken = store_lock_job(store, job, sender->does_not_wait ? 0 : patience, error);
    if (!*taken) { /* whoever is at it will find what we came to send */
        names_include(&sender->left, sender->match.name);
        return !error_is_fault(error);
    }
    Txn txn; /* without it, the ledger could be newer than the match */
    bool ok = txn_open(&txn, store, &sender->match, error);
    txn_end(&txn);
    return ok;
}

static bool serve_route(Sender *sender, const Route *route, Error *error) {
    const char *job = formatted("%s%s", sender->match.copy.id.text, route_shared_spec(route).text);
    Time tried = ledger_find(&sender->match.ledger, route)->tried;
    bool has_job = false, ok = sender_take_job(sender, job, &has_job, error);
    if (!has_job)
        return ok;
    Attempt attempt = {.sent = true};
    for (const RouteState *state; ok && attempt.sent && (state = due_route(sender, route));) {
        if (state->tried > tried)
            break; /* it failed for another command while we waited: one time-out is enough */
        attempt_next(sender, state, &attempt);
        ok = record(sender, route, &attempt, error);
    }
    store_unlock_job(sender->post.store, job);
    return ok;
}

bool sender_serve(Sender *sender, const char *name, Error *error) {
    STRING_SCOPE;
    const Ledger *ledger = &sender->match.ledger;
    bool ok = store_load_match(sender->post.store, name, &sender->match, error);
    for (size_t i = 0; ok && i < ledger->routes.count; i++) {
        Route route = ledger->routes.items[i].route;
        if (strcmp(route_host(&route).text, sender->host) == 0 && due_route(sender, &route))
            ok = serve_route(sender, &route, error);
    }
    return ok || error->code == ERR_NO_MATCH; /* removed meanwhile */
}

void sender_release(Sender *sender) {
    post_release(&sender->post);
    stored_release(&sender->match);
    names_release(&sender->left);
}

#include "cmd/sync/sender.h"

#include <unistd.h>

#include "store/match/guest.h"
#include "store/match/observe.h"

enum {
    SHORT_WAIT = 2, /* seconds; a rate limit this short is sat out, once a message */
    FREE_FAILURES = 5,
};

bool sender_may_try(const Sender *sender, const RouteState *state) {
    Time now = time_now();
    /* A time too far ahead to be true was noted under a wrong clock. */
    if (state->disabled || (now < state->not_before && state->not_before <= now + DAY))
        return false;
    if (sender->sync->failed_since && state->failures && state->tried >= sender->sync->failed_since)
        return false;
    if (!sender->sync->backs_off || state->failures < FREE_FAILURES)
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
 * Returns false where the message can be passed over. */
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

SendResult sender_result(bool is_sent, const Outcome *outcome) {
    return (SendResult){.is_sent = is_sent,
                        .kept = outcome->kept,
                        .problem = outcome_text(outcome),
                        .wait = outcome->wait,
                        .is_gone = outcome->gone,
                        .was_not_tried = outcome->postponed};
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
        .answer = message.kind == MESSAGE_ANSWER ? message.id : (Id){""},
        .has_news = message.batch.opens || message.batch.last,
        .is_quiet = message.quiet || !is_needed,
        .is_whole = message.is_whole,
        .upto = message.batch.upto,
        .shown = message.kind == MESSAGE_RECEIPT ? (EntryCounts){{0}} : message.game.taken,
        .receipted = peer == NOBODY ? 0 : stored_chain_length(match, peer),
        .reminder = message.kind == MESSAGE_REMINDER ? match->ledger.reminder.time : 0,
    };
    Outcome outcome = {0};
    bool is_sent = !is_needed || send_message(sender, &state->route, &message, &outcome);
    attempt->result = sender_result(is_sent, &outcome);
}

static bool record(Sender *sender, const Route *route, const Attempt *attempt, Error *error) {
    AUTO(Txn) txn = {0};
    if (!txn_open(&txn, sender->post.store, &sender->match, error))
        return false;
    delivery_note_attempt(&sender->match, route, attempt);
    return txn_save(&txn, &sender->match, error);
}

static const RouteState *due_route(Sender *sender, const Route *route) {
    StoredMatch *match = &sender->match;
    const RouteState *state = ledger_find(&match->ledger, route);
    return state && delivery_is_due(match, state) && sender_may_try(sender, state) ? state : NULL;
}

bool sender_take_job(Sender *sender, const char *job, bool *taken, Error *error) {
    Store *store = sender->post.store;
    int patience = settings_number(sender->post.settings, SETTING_TIMEOUT) + 1;
    *taken = store_lock_job(store, job, sender->sync->does_not_wait ? 0 : patience, error);
    if (!*taken) { /* whoever is at it will find what we came to send */
        names_include(&sender->left, sender->match.name);
        return !error_is_fault(error);
    }
    Txn txn; /* without it, the ledger could be newer than the match */
    bool ok = txn_open(&txn, store, &sender->match, error);
    txn_end(&txn);
    return ok;
}

static bool send_on_route(Sender *sender, const Route *route, Error *error) {
    const char *job = formatted("%s%s", stored_id(&sender->match), route_shared_spec(route).text);
    Time tried = ledger_find(&sender->match.ledger, route)->tried;
    bool has_job = false, ok = sender_take_job(sender, job, &has_job, error);
    if (!has_job)
        return ok;
    Attempt attempt = {.result.is_sent = true};
    for (const RouteState *state;
         ok && attempt.result.is_sent && (state = due_route(sender, route));) {
        if (state->tried > tried)
            break; /* it failed for another command while we waited: one time-out is enough */
        attempt_next(sender, state, &attempt);
        ok = record(sender, route, &attempt, error);
    }
    store_unlock_job(sender->post.store, job);
    return ok;
}

bool sender_send(Sender *sender, const char *name, Error *error) {
    STRING_SCOPE;
    const Ledger *ledger = &sender->match.ledger;
    bool ok = store_load_match(sender->post.store, name, &sender->match, error);
    for (size_t i = 0; ok && i < ledger->routes.count; i++) {
        Route route = ledger->routes.items[i].route;
        if (same_text(route_host(&route).text, sender->host) && due_route(sender, &route))
            ok = send_on_route(sender, &route, error);
    }
    return ok || error->code == ERR_NO_MATCH; /* removed meanwhile */
}

void sender_release(Sender *sender) {
    post_release(&sender->post);
    stored_release(&sender->match);
    names_release(&sender->left);
}

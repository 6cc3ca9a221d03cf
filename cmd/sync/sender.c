#include "cmd/sync/sender.h"

#include <unistd.h>

#include "store/delivery/findings.h"
#include "store/match/guest.h"

enum {
    SHORT_WAIT = 2, /* seconds; a rate limit this short is sat out, once a message */
    FREE_FAILURES = 5,
};

void sender_release(Sender *sender) {
    post_release(&sender->post);
    stored_release(&sender->match);
    names_release(&sender->left);
}

/* Whether the route has been left alone for long enough since it failed. */
static bool may_try(const Sender *sender, const RouteState *state) {
    const Sync *sync = sender->sync;
    Time now = time_now();
    if (!state || state->disabled ||
        (sender->host && !same_text(route_host(&state->route).text, sender->host)))
        return false;
    if (sync->failed_since && state->failures && state->tried >= sync->failed_since)
        return false;
    if (!sync->backs_off || state->failures < FREE_FAILURES)
        return true;
    /* A try in the future was noted under a wrong clock. */
    unsigned doublings = state->failures - FREE_FAILURES;
    return now < state->tried || now >= state->tried + (doublings < 6 ? MINUTE << doublings : HOUR);
}

static bool try_once(Sender *sender, const OutletKind *kind, void *outlet, Outcome *outcome) {
    if (sender->failure.host_down) {
        *outcome = sender->failure;
        outcome->postponed = outcome->wait > 0;
        return false;
    }
    if (!post_has_time(&sender->post, outcome))
        return false;
    if (kind->send(&sender->post, outlet, outcome))
        return true;
    if (outcome->wait > 0 && outcome->wait <= SHORT_WAIT) {
        sleep((unsigned)outcome->wait);
        *outcome = (Outcome){0};
        if (kind->send(&sender->post, outlet, outcome))
            return true;
    }
    sender->failure = *outcome;
    return false;
}

/* Loads the outlet's subject afresh, and notes the result in it, unless that is NULL. */
static bool update(Sender *sender, const OutletKind *kind, void *outlet, const SendResult *result) {
    App *app = sender->sync->app;
    AUTO(Txn) txn = {0};
    bool opened = kind->open ? kind->open(&txn, &app->store, outlet, &app->error)
                             : app_open(app, &txn, &sender->match);
    return opened && (!result || kind->note(&txn, outlet, result, &app->error));
}

/* `tried` is when the route had last failed before we waited for the job. If it has failed for
 * another command since, one time-out is enough. */
static bool send_all(Sender *sender, const OutletKind *kind, void *outlet, Time tried) {
    if (!update(sender, kind, outlet, NULL))
        return false;
    for (;;) {
        STRING_SCOPE;
        const RouteState *state = kind->next(outlet);
        if (!may_try(sender, state) || state->tried > tried)
            return true;
        Outcome outcome = {0};
        bool is_sent = try_once(sender, kind, outlet, &outcome);
        SendResult result = {.is_sent = is_sent,
                             .mark = outcome.mark,
                             .kept = outcome.kept,
                             .problem =
                                 is_sent && !outcome.was_dropped ? "" : outcome_text(&outcome),
                             .is_gone = outcome.gone,
                             .was_not_tried = outcome.postponed};
        if (!update(sender, kind, outlet, &result))
            return false;
        if (result.problem[0])
            return true;
    }
}

bool sender_serve(Sender *sender, const OutletKind *kind, void *outlet, const char *id) {
    App *app = sender->sync->app;
    int patience = settings_number(&app->settings, SETTING_TIMEOUT) + 1;
    const RouteState *state = kind->next(outlet);
    if (!may_try(sender, state))
        return true;
    const char *job = formatted("%s%s", id, route_shared_spec(&state->route).text);
    if (!store_lock_job(&app->store, job, sender->sync->does_not_wait ? 0 : patience,
                        &app->error)) {
        /* Whoever is at it will find what we came to send. */
        names_include(&sender->left, sender->match.name);
        return !error_is_fault(&app->error);
    }
    bool ok = send_all(sender, kind, outlet, state->tried);
    store_unlock_job(&app->store, job);
    return ok || app->error.code == ERR_NO_MATCH; /* removed meanwhile */
}

bool sender_serve_here(Sync *sync, const OutletKind *kind, void *outlet, const char *id) {
    App *app = sync->app;
    AUTO(Sender) sender = {{&app->store, &app->settings}, sync};
    const RouteState *state = kind->next(outlet);
    if (!state)
        return true;
    Host *host = sync_host(sync, &state->route);
    if (host->down || sync->skips_hosts[state->route.kind])
        return true;
    bool ok = sender_serve(&sender, kind, outlet, id);
    host->down = sender.failure.host_down;
    return ok;
}

/* One route of a match */

typedef struct {
    StoredMatch *match;
    Route route;
    Message message;
    Answer answer;
    Attempt attempt; /* if it is quiet, the message is passed over */
} RouteOutlet;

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

    message->again = has_news ? state->again : (Id){""};

    return !delivery_is_echo(match, state, batch.last);
}

static const RouteState *next_on_route(void *context) {
    RouteOutlet *outlet = context;
    const StoredMatch *match = outlet->match;
    const RouteState *state = ledger_find(&match->ledger, &outlet->route);
    Message *message = &outlet->message;
    if (!state || !delivery_is_due(match, state))
        return NULL;

    outlet->route = state->route;
    bool is_needed = choose_message(message, &outlet->answer, match, state);
    message->has_state = delivery_needs_state(match, state);
    message->is_whole = message->has_state && state->needs_whole;
    message->is_for_onlookers = !delivery_carries_turns(match, &state->route);
    message->voices = delivery_voices(match, &state->route);
    message->shows_reply = !delivery_hides_reply(match, &state->route);
    Side guest = seat_of_guest_at(match, &state->route);
    if (guest != NOBODY)
        message_for_guest(message, guest);

    outlet->attempt = (Attempt){
        .answer = message->kind == MESSAGE_ANSWER ? message->id : (Id){""},
        .state = message->has_state ? delivery_state(match) : (Id){""},
        .is_reminder = message->kind == MESSAGE_REMINDER,
        .has_news = message->batch.opens || message->batch.last,
        .is_quiet = !is_needed,
        .is_whole = message->is_whole,
        .upto = message->batch.upto,
        .shown = message->has_state ? stored_counts(match) : message->game.taken,
    };
    return state;
}

static bool send_on_route(Post *post, void *context, Outcome *outcome) {
    const RouteOutlet *outlet = context;
    return outlet->attempt.is_quiet || post_send(post, &outlet->route, &outlet->message, outcome);
}

static bool note_on_route(Txn *txn, void *context, const SendResult *result, Error *error) {
    RouteOutlet *outlet = context;
    delivery_note_attempt(outlet->match, &outlet->route, &outlet->attempt, result);
    return txn_save(txn, outlet->match, error);
}

bool sender_serve_routes(Sender *sender) {
    static const OutletKind kind = {next_on_route, send_on_route, note_on_route};
    StoredMatch *match = &sender->match;
    for (size_t i = 0; i < match->ledger.routes.count; i++) {
        RouteOutlet outlet = {match, match->ledger.routes.items[i].route};
        if (!sender_serve(sender, &kind, &outlet, stored_id(match)))
            return false;
    }
    return true;
}

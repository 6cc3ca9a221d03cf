#include "cmd/post/sender.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/scan.h"
#include "core/text/text.h"
#include "store/match/delivery.h"
#include "store/match/match_store.h"
#include "store/match/reminder.h"

enum {
    TIMEOUTS_A_ROUND = 3, /* a slow host gets this many time-outs' worth of one command's time */
    SHORT_WAIT = 2,       /* seconds; a rate limit this short is sat out, once a notice */
    FREE_FAILURES = 5,
};

/* What a send has settled, kept apart from the match, which is loaded afresh to note it. */
typedef struct {
    bool sent;
    NoticeKind kind;
    Id id;
    bool has_entry;
    Entry entry;        /* only its seat and number are used */
    unsigned receipted; /* how many of the opponent's entries it confirmed */
    Time reminder;
    Outcome outcome;
} Attempt;

/* Loads the match as it is now, even if it has been renamed meanwhile. */
static bool reload(Courier *courier, Error *error) {
    MatchFile *file = &courier->file;
    Id id = file->id;
    if (shelf_load(courier->post.store, file->name, file, error) &&
        strcmp(file->id.text, id.text) == 0)
        return true;
    return shelf_load_id(courier->post.store, SHELF_ALL, id.text, file, error);
}

static bool may_try(const Courier *courier, const Lane *lane, Time now) {
    /* A time too far ahead to be true was noted under a wrong clock. */
    if (lane->disabled || (now < lane->not_before && lane->not_before <= now + DAY))
        return false;
    if (courier->failed_since && lane->failures && lane->tried >= courier->failed_since)
        return false;
    if (!courier->patient || lane->failures < FREE_FAILURES)
        return true;
    unsigned doublings = lane->failures - FREE_FAILURES;
    return now < lane->tried || now >= lane->tried + (doublings < 6 ? MINUTE << doublings : HOUR);
}

static bool send_notice(Courier *courier, const Route *route, const Notice *notice,
                        Outcome *outcome) {
    if (courier->deadline == 0)
        courier->deadline =
            time_now() +
            (Time)TIMEOUTS_A_ROUND * settings_number(courier->post.settings, SETTING_TIMEOUT);
    if (courier->failure.host_down) {
        *outcome = courier->failure;
        return false;
    }
    if (time_now() > courier->deadline)
        return FAIL(&outcome->error, ERR_IO, "the server is slow, and the rest was left for later");
    if (post_send(&courier->post, route, notice, outcome))
        return true;
    if (outcome->wait > 0 && outcome->wait <= SHORT_WAIT) {
        sleep((unsigned)outcome->wait);
        *outcome = (Outcome){0};
        if (post_send(&courier->post, route, notice, outcome))
            return true;
    }
    courier->failure = *outcome;
    return false;
}

static void attempt_next(Courier *courier, const Lane *lane, Attempt *attempt) {
    const MatchFile *file = &courier->file;
    const Entry *entry = delivery_next(file, lane);
    Side seat = matchfile_seat(file);
    Notice notice;
    *attempt = (Attempt){
        .has_entry = entry != NULL,
        .entry = entry ? *entry : (Entry){0},
        .receipted = seat == NOBODY ? 0 : file->match.chains[opponent(seat)].length,
        .reminder = file->ledger.reminder,
    };
    if (delivery_owes_news(file, lane))
        notice_of_news(&notice, file, entry);
    else if (delivery_owed(file, lane) == 1 && reminder_is_owed(file, lane))
        notice_of_reminder(&notice, file, time_now());
    else if (delivery_owed(file, lane))
        notice_of_answer(&notice, file, &file->ledger.guest.answers[0], time_now());
    else
        notice_of_receipt(&notice, file);
    attempt->kind = notice.kind;
    attempt->id = notice.id;
    notice.quiet |= notice.kind == NOTICE_NEWS && attempt->entry.number < lane->repeating;
    attempt->sent = send_notice(courier, &lane->route, &notice, &attempt->outcome);
}

static void note_failure(Lane *lane, const Outcome *outcome, Time now) {
    Buffer problem = {0};
    text_add_tidy(&problem, outcome->error.message);
    if (outcome->wait > 0)
        buffer_printf(&problem, "; it is left alone for %lld s", (long long)outcome->wait);
    if (outcome->gone)
        buffer_add(&problem, "; the route is off until 'route test' succeeds");
    buffer_truncate(&problem, text_prefix(buffer_text(&problem), sizeof lane->problem - 1));
    copy_text(lane->problem, sizeof lane->problem, buffer_text(&problem));
    buffer_release(&problem);
    lane->failures++;
    lane->tried = now;
    lane->not_before = outcome->wait > 0 ? now + outcome->wait : 0;
    lane->disabled = outcome->gone;
}

static void note(Ledger *ledger, Lane *lane, const Attempt *attempt, Time now) {
    if (!attempt->sent) {
        note_failure(lane, &attempt->outcome, now);
        return;
    }
    if (attempt->kind == NOTICE_ANSWER)
        delivery_note_answer(&ledger->guest, &attempt->id);
    if (attempt->kind == NOTICE_REMINDER)
        lane->reminded = attempt->reminder;
    if (attempt->kind == NOTICE_NEWS)
        delivery_note(lane, attempt->has_entry ? &attempt->entry : NULL);
    if (attempt->kind == NOTICE_NEWS && attempt->outcome.kept && !lane->expires)
        lane->expires = now + attempt->outcome.kept;
    lane->receipted = attempt->receipted;
    lane_forget_failures(lane);
}

static bool record(Courier *courier, const Route *route, const Attempt *attempt, Error *error) {
    MatchFile *file = &courier->file;
    bool ok = store_lock(courier->post.store, error) && reload(courier, error);
    Lane *lane = ok ? ledger_find(&file->ledger, route) : NULL;
    if (lane) {
        note(&file->ledger, lane, attempt, time_now());
        ok = shelf_save_ledger(courier->post.store, file, time_now(), error);
    }
    store_unlock(courier->post.store);
    return ok;
}

static const Lane *due_lane(Courier *courier, const Route *route) {
    MatchFile *file = &courier->file;
    const Lane *lane = ledger_find(&file->ledger, route);
    bool wanted = lane && (delivery_owed(file, lane) || delivery_owes_receipt(file, lane));
    return wanted && may_try(courier, lane, time_now()) ? lane : NULL;
}

/* Only one process at a time serves a route, so that notices go once and in order. */
static bool serve_route(Courier *courier, const Route *route, Error *error) {
    Store *store = courier->post.store;
    char job[ID_SIZE + sizeof(RouteText)];
    snprintf(job, sizeof job, "%s%s", courier->file.id.text, route_shared_spec(route).text);
    Time tried = ledger_find(&courier->file.ledger, route)->tried;
    if (!store_claim(store, job, settings_number(courier->post.settings, SETTING_TIMEOUT) + 1,
                     error))
        return !error_is_fault(error); /* whoever is at it will find what we came to send */
    bool ok = reload(courier, error);
    Attempt attempt = {.sent = true};
    for (const Lane *lane; ok && attempt.sent && (lane = due_lane(courier, route));) {
        if (lane->tried > tried)
            break; /* it failed for another command while we waited: one time-out is enough */
        attempt_next(courier, lane, &attempt);
        ok = record(courier, route, &attempt, error);
    }
    store_unclaim(store, job);
    return ok;
}

bool courier_serve(Courier *courier, const char *name, Error *error) {
    const Ledger *ledger = &courier->file.ledger;
    bool ok = shelf_load(courier->post.store, name, &courier->file, error);
    for (size_t i = 0; ok && i < ledger->lane_count; i++) {
        Route route = ledger->lanes[i].route;
        if (strcmp(route_host(&route).text, courier->host) == 0 && due_lane(courier, &route))
            ok = serve_route(courier, &route, error);
    }
    return ok || error->code == ERR_NO_MATCH; /* removed meanwhile */
}

void courier_release(Courier *courier) {
    post_release(&courier->post);
    matchfile_release(&courier->file);
}

#include "cmd/sync/events.h"

#include "cmd/sync/announce.h"
#include "cmd/sync/link_sender.h"
#include "cmd/sync/visit.h"
#include "cmd/view/event_table.h"
#include "cmd/view/event_words.h"
#include "cmd/view/page.h"
#include "cmd/view/screen.h"
#include "store/event/exchange.h"
#include "store/event/games.h"

/* Sending an event's own messages */

static bool send_table(Post *post, const EventRouteView *view, Outcome *outcome) {
    Route route = event_route_target(view);
    bool is_news = !same_text(view->event_route->shown.text, event_route_digest(view).text);
    AUTO(Buffer) state = {0}, words = {0};
    link_add_table(&state, &view->link, &view->stored->event, view->progress,
                   event_route_next_serial(view));
    if (!post_publish(post, &route, &(Posting){&state, is_news ? SHOWS_NOW_AND_LASTS : LASTS},
                      outcome))
        return false;
    if (view->event_route->kind != EVENT_ROUTE_LINK || !event_route_has_milestone(view))
        return true;
    buffer_add(&words, event_message_summary(&(EventMessage){view->stored, view->progress}));
    return link_sender_ring(post, &view->link, &words, outcome);
}

static bool send_message(Post *post, const EventRouteView *view, Outcome *outcome) {
    EventRouteKind kind = view->event_route->kind;
    const Route *route = &view->event_route->progress.route;
    AUTO(Buffer) code = {0};
    EventMessage about = {view->stored, view->progress, &code, kind == EVENT_ROUTE_MAIL,
                          event_route_is_a_leavers(view)};
    Message message = {MESSAGE_EVENT, .time = view->now, .quiet = !event_route_is_pending(view),
                       .event_message = &about};
    message.id = id_of(formatted("%s %s %s", view->stored->event.id.text,
                                 event_route_digest(view).text, route->target));
    if (kind == EVENT_ROUTE_SHARED &&
        !event_codes_write(post->store, view->stored, view->progress, &code, &outcome->error))
        return false;
    return post_send(post, route, &message, outcome);
}

/* The event is loaded afresh for this, and its route may have been changed meanwhile. */
static bool save_result(App *app, StoredEvent *stored, const EventRouteView *view,
                        SendResult result) {
    EventRoute after = *view->event_route;
    AUTO(Txn) txn = {0};
    if (result.is_sent)
        event_route_note_sent(&after, view, result.kept);
    else
        route_note_failure(&after.progress, &result, view->now);
    after.progress.disabled = false; /* nothing could switch it on again */
    if (!stored_event_open(&txn, &app->store, stored, &app->error))
        return false;
    EventRoute *now = stored_event_find_route(stored, after.kind, after.number);
    if (now && same_text(now->progress.route.target, after.progress.route.target)) {
        after.stopped = now->stopped;
        *now = after;
    }
    return stored_event_save(&txn, stored, &app->error);
}

static bool send_on_each_route(Sync *sync, StoredEvent *stored, const Progress *progress,
                               bool *is_unfinished) {
    App *app = sync->app;
    AUTO(Sender) sender = {{&app->store, &app->settings}, sync};
    for (size_t i = 0; i < stored->route_count; i++) {
        EventRouteView view = event_route_view(&app->store, stored, progress, &stored->routes[i]);
        Outcome outcome = {0};
        if (!event_route_is_due(&view))
            continue;
        Route route = event_route_target(&view);
        Host *host = sync_host(sync, &route);
        if (!host->down && !sync->skips_hosts[route.kind] &&
            sender_may_try(&sender, &view.event_route->progress)) {
            bool is_sent = (link_exists(&view.link) ? send_table : send_message)(&sender.post,
                                                                                 &view, &outcome);
            host->down = outcome.host_down;
            if (!save_result(app, stored, &view, sender_result(is_sent, &outcome)))
                return false;
        }
        *is_unfinished |= event_route_is_due(&view);
    }
    return true;
}

/* One process at a time sends for an event, so that nobody is told twice. Sets `*is_unfinished` if
 * anything is left. Fails only where the store does. */
static bool send_for_event(Sync *sync, StoredEvent *stored, const Progress *progress,
                           bool *is_unfinished) {
    App *app = sync->app;
    Id id = stored->event.id;
    unsigned decisions = stored->event.decision_count;
    int patience = sync->does_not_wait ? 0 : settings_number(&app->settings, SETTING_TIMEOUT) + 1;
    *is_unfinished = !store_lock_job(&app->store, id.text, patience, &app->error);
    if (*is_unfinished)
        return !error_is_fault(&app->error);
    bool ok = stored_event_load(&app->store, id.text, stored, &app->error);
    /* `progress` holds only for the decisions that it was made with. Whoever has added one will
     * send. */
    *is_unfinished = stored->event.decision_count != decisions;
    if (ok && !*is_unfinished)
        ok = send_on_each_route(sync, stored, progress, is_unfinished);
    store_unlock_job(&app->store, id.text);
    return ok;
}

static void report_pending(const Sync *sync, const StoredEvent *stored, const Progress *progress) {
    App *app = sync->app;
    for (size_t i = 0; i < stored->route_count; i++) {
        EventRouteView view = event_route_view(&app->store, stored, progress, &stored->routes[i]);
        const char *problem = stored->routes[i].progress.problem;
        if (!event_route_is_pending(&view))
            continue;
        Route route = event_route_target(&view);
        app_raise(app, STATUS_UNDELIVERED);
        if (!sync->quiet && !app_has(app, OPT_QUIET))
            app_warn(app, problem[0] ? "%s: %s: not delivered (%s)" : "%s: %s: not delivered%s",
                     stored->name, route_label(&route).text, problem);
    }
}

/* One event being advanced. */
typedef struct {
    Sync *sync;
    StoredEvent *stored;
    bool has_fetched_news;
    Reconciled reconciled;
    bool must_fetch;    /* its route has to be read again before anything is sent */
    bool has_played;    /* a game has been played to its end here, as between two computers */
    bool is_unfinished; /* something is left for another time */
} EventRun;

static bool fetch(Sync *sync, StoredEvent *stored) {
    const Route *route = stored_event_route(stored);
    Id id = stored->event.id;
    if (!route)
        return true;
    sync_add_source(sync, route);
    sync_send_and_fetch(sync);
    return stored_event_load(&sync->app->store, id.text, stored, &sync->app->error);
}

/* In the store */

static void tell(const EventRun *run, Buffer *news, const char *sentence) {
    style_add_sentence(news, run->sync->app->style, "%s: %s", run->stored->name, sentence);
}

static bool has_other_members(const StoredEvent *stored) {
    for (unsigned player = 0; player < stored->event.roster.count; player++)
        if (event_joining(&stored->event, player) && player != stored_event_own_player(stored))
            return true;
    return false;
}

/* Adds what the user has not been told yet, and notes in the event that they have. */
static void take_news(EventRun *run, Time now, Buffer *news) {
    StoredEvent *stored = run->stored;
    const Event *event = &stored->event;
    const Progress *progress = &run->reconciled.progress;
    bool is_ours = stored_event_is_ours(stored), concerns_members = false;
    for (; stored->announced < event->decision_count; stored->announced++) {
        const Decision *decision = &event->decisions[stored->announced];
        if (decision->kind != DECISION_JOIN ||
            is_ours) /* who joins is news to the organiser alone */
            tell(run, news, event_words_decision(event, decision));
        concerns_members |= decision->kind != DECISION_JOIN;
    }
    if (concerns_members && is_ours && !stored_event_route(stored) && has_other_members(stored))
        buffer_printf(news, "First send the members this news: grasshopper event code %s\n",
                      stored->name);
    if (progress->phase != PHASE_FINISHED) {
        stored->ended = 0;
    } else if (!stored->ended) {
        stored->ended = now;
        tell(run, news, event_words_standing(event, progress));
    }
    if (run->has_fetched_news)
        event_screen_add_rulings_due(news, run->sync->app->style, stored, progress);
    run->has_fetched_news = false;
}

static bool reconcile(EventRun *run) {
    App *app = run->sync->app;
    StoredEvent *stored = run->stored;
    AUTO(Buffer) news = {0};
    AUTO(Txn) txn = {0};
    if (!stored_event_open(&txn, &app->store, stored, &app->error) ||
        !reconcile_event(&txn, stored, &run->reconciled, &app->error))
        return false;
    const Route *route = stored_event_route(stored);
    run->must_fetch = stored->must_reread && route;
    stored->must_reread = false;
    if (run->must_fetch && !source_read_again(&app->store, route, &app->error))
        return false;
    take_news(run, txn.now, &news);
    if (!stored_event_save(&txn, stored, &app->error))
        return false;
    buffer_add(&app->out, buffer_text(&news));
    names_include_all(&run->sync->changed, &run->reconciled.changed);
    return true;
}

/* Outside it */

static bool begin_game(App *app, StoredMatch *match, void *context) {
    EventRun *run = context;
    run->is_unfinished |= sync_may_be_behind(run->sync, match);
    if (!advance_match(app, match, (Advance){DUE_PLAY, run->sync}))
        app_complain(app);
    run->has_played |= match->copy.game.ply > 0 && game_is_over(&match->copy.game);
    if (!stored_event_route(run->stored) && stored_is_live(match) &&
        stored_signing_seat(match) != NOBODY)
        app_print(app, "Pass on its code: grasshopper code %s\n", match->name);
    return true;
}

/* The event's own messages go first, so that nobody gets a game of an event unknown to them. */
static bool send_all(EventRun *run) {
    if (!send_for_event(run->sync, run->stored, &run->reconciled.progress, &run->is_unfinished) ||
        !pick_each_of(run->sync->app, &run->reconciled.busy, PICK_AS_STORED, begin_game, run))
        return false;
    sync_send(run->sync);
    return true;
}

/* What is fetched may open more rounds, and so may a game between two computers. */
static bool advance(EventRun *run) {
    bool ok;
    do {
        run->has_played = false;
        ok = reconcile(run) && (run->must_fetch ? fetch(run->sync, run->stored) : send_all(run));
        reconciled_release(&run->reconciled);
    } while (ok && (run->must_fetch || run->has_played));
    return ok;
}

bool event_catch_up(Sync *sync, StoredEvent *stored) {
    return fetch(sync, stored) && advance(&(EventRun){sync, stored});
}

bool event_advance(Sync *sync, StoredEvent *stored) {
    EventRun run = {sync, stored};
    if (!advance(&run))
        return false;
    report_pending(sync, stored, &run.reconciled.progress);
    return announce_pending_in(sync->app, &sync->sending);
}

/* All events */

/* It changes with any match, link or event, with our file in its folder, and with the hour. While
 * it stays the same, an idle sync need not load the event's games. */
static const char *stamp_of(const Store *store, const StoredEvent *stored) {
    static const FileKind folders[] = {FILE_MATCH, FILE_ARCHIVED, FILE_LINK, FILE_EVENT};
    const Route *route = stored_event_route(stored);
    const char *stamp = formatted("%lld", (long long)(time_now() / HOUR));
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        stamp = formatted("%s %s", stamp, file_stamp(store_folder(store, folders[i])).text);
    if (route && route_type(route)->target == TARGET_FOLDER)
        stamp = formatted("%s %s", stamp, file_stamp(event_codes_folder_file(stored, route)).text);
    return stamp;
}

static bool load_if_active(App *app, const char *id, StoredEvent *stored, bool complains) {
    if (stored_event_load(&app->store, id, stored, &app->error))
        return stored_event_is_active(stored, time_now());
    if (complains)
        app_complain(app);
    app_raise(app, STATUS_STORE);
    return false;
}

bool events_add_sources(Sync *sync) {
    App *app = sync->app;
    AUTO(Names) ids = {0};
    StoredEvent stored;
    if (!stored_event_list(&app->store, &ids, &app->error))
        return false;
    FOR_EACH_NAME (id, &ids)
        if (load_if_active(app, id, &stored, !sync->quiet) && stored_event_route(&stored))
            sync_add_source(sync, stored_event_route(&stored));
    return true;
}

bool events_advance(Sync *sync, bool reports) {
    App *app = sync->app;
    AUTO(Names) ids = {0};
    AUTO(Index) index = {0};
    StoredEvent stored;
    if (!stored_event_list(&app->store, &ids, &app->error))
        return false;
    FOR_EACH_NAME (id, &ids) {
        if (!load_if_active(app, id, &stored, false))
            continue;
        if (!index.store)
            index_open(&index, &app->store, &app->settings);
        const char *stamp = stamp_of(&app->store, &stored);
        EventRun run = {sync, &stored, .has_fetched_news = reports && sync->changed.count > 0};
        if (sync->changed.count == 0 && index_event_is_idle(&index, &stored.event.id, stamp))
            continue;
        if (!advance(&run)) {
            app_complain(app);
            continue;
        }
        if (reports)
            report_pending(sync, &stored, &run.reconciled.progress);
        if (!run.is_unfinished)
            index_note_idle_event(&index, &stored.event.id, stamp);
    }
    return true;
}

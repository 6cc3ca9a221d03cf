#include "cmd/sync/events.h"

#include "cmd/sync/announce.h"
#include "cmd/sync/event_sender.h"
#include "cmd/sync/visit.h"
#include "cmd/view/event_table.h"
#include "cmd/view/event_words.h"
#include "store/event/games.h"
#include "store/event/pending.h"

static bool fetch(Sync *sync, StoredEvent *stored) {
    const Route *route = stored_event_route(stored);
    Id id = stored->event.id;
    if (!route)
        return true;
    sync_watch(sync, route, (Watched){0}, "");
    sync_fetch_and_send(sync);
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
        const char *words = event_words_decision(event, &progress->table, decision);
        bool is_entry = decision->kind == DECISION_JOIN || decision->kind == DECISION_ADD;
        if (!words)
            continue;
        /* Who enters is news only to the organiser, and to them. */
        if (is_ours || !is_entry || same_text(decision->key.text, stored->key.text))
            tell(run, news, words);
        concerns_members |= !is_entry;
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
    run->sync->has_new_holdup |= run->reconciled.has_new_holdup;
    if (run->tells_of_rulings_due)
        event_screen_add_rulings_due(news, run->sync->app->style, stored, progress);
    run->tells_of_rulings_due = false;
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
    event_catch_up_channels(stored, &run->reconciled.progress);
    take_news(run, txn.now, &news);
    if (!stored_event_save(&txn, stored, &app->error))
        return false;
    buffer_add(&app->out, buffer_text(&news));
    names_include_all(&run->sync->changed, &run->reconciled.changed);
    names_include_all(&run->sync->alerting, &run->reconciled.held_up);
    return true;
}

/* Outside it */

static bool begin_game(App *app, StoredMatch *match, void *context) {
    EventRun *run = context;
    run->is_unfinished |= !sync_limit_to_safe(run->sync, match, DUE_BEGINNING);
    if (!advance_match(app, match, (Advance){DUE_PLAY, run->sync}))
        app_complain(app);
    run->has_played |= match->copy.game.ply > 0 && game_is_over(&match->copy.game);
    if (!stored_event_route(run->stored) && stored_is_live(match) &&
        stored_signing_seat(match) != NOBODY)
        app_print(app, "Pass on its code: grasshopper code %s\n", match->name);
    return true;
}

/* The event's own messages go first, so that nobody gets a game of an event unknown to them. But
 * nobody waits for a table, so those go last. */
static bool send_all(EventRun *run) {
    if (!event_sender_serve(run, TO_PLAYERS) ||
        !pick_each_of(run->sync->app, &run->reconciled.busy, PICK_AS_STORED, begin_game, run))
        return false;
    sync_send(run->sync);
    return event_sender_serve(run, TO_LINKS);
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

/* Tells the channels, and reports what is left. That comes only at the end of a command, so that a
 * chat gets all its news in one message. */
static bool finish(EventRun *run) {
    Sync *sync = run->sync;
    if (!event_sender_serve(run, TO_CHANNELS))
        return false;
    bool may_have_backlog = run->is_unfinished || sync->sending.count > 0;
    return sync->is_brief || !may_have_backlog || event_sender_report(sync, run->stored);
}

bool event_catch_up(Sync *sync, StoredEvent *stored) {
    return fetch(sync, stored) && advance(&(EventRun){sync, stored});
}

bool event_advance(Sync *sync, StoredEvent *stored) {
    EventRun run = {sync, stored};
    return advance(&run) && finish(&run) && announce_pending_of(sync);
}

/* All events */

/* It changes with any match, link, event or holiday, and with the hour. While
 * it stays the same, an idle sync need not load the event's games. */
static const char *stamp_of(const Store *store) {
    static const FileKind folders[] = {FILE_MATCH, FILE_ARCHIVED, FILE_LINK, FILE_EVENT};
    const char *stamp = formatted("%lld %lld", (long long)(time_now() / HOUR),
                                  (long long)holiday_load(store).until);
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        stamp = formatted("%s %s", stamp, file_stamp(store_folder(store, folders[i])).text);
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

/* Has the next fetch read the members' route and the links' topics, and look for our messages. */
static void add_sources(Sync *sync, const StoredEvent *stored) {
    for (size_t i = 0; i < stored->route_count; i++) {
        EventRouteView view = event_route_view(&sync->app->store, stored, NULL, &stored->routes[i]);
        if (stored->routes[i].kind != EVENT_ROUTE_SHARED && !link_has_relay(&view.link))
            continue;
        Route route = event_route_target(&view);
        sync_watch(sync, &route, (Watched){stored->routes[i].progress.held.mark, OF_EVENT},
                   stored->event.id.text);
    }
}

bool events_add_sources(Sync *sync) {
    App *app = sync->app;
    AUTO(Names) ids = {0};
    StoredEvent stored;
    if (!stored_event_list(&app->store, &ids, &app->error))
        return false;
    FOR_EACH_NAME (id, &ids)
        if (load_if_active(app, id, &stored, !sync->quiet))
            add_sources(sync, &stored);
    return true;
}

bool events_advance(Sync *sync, bool is_last) {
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
        const char *stamp = stamp_of(&app->store);
        /* A turn that was refused may have shown a fork, which changes only a ledger. */
        bool has_news = sync->changed.count > 0 || sync->has_new_holdup;
        bool is_uneventful = !has_news && sync->sending.count == 0 && app->status != STATUS_REFUSED;
        EventRun run = {sync, &stored,
                        .tells_of_rulings_due =
                            is_last && !sync->is_brief && has_news && !app->at_prompt};
        if (is_uneventful && index_event_is_idle(&index, &stored.event.id, stamp))
            continue;
        if (!advance(&run) || (is_last && !finish(&run)))
            app_complain(app);
        else if (is_last && !run.is_unfinished)
            index_note_idle_event(&index, &stored.event.id, stamp);
    }
    return true;
}

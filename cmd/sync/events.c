#include "cmd/sync/events.h"

#include "cmd/sync/advance.h"
#include "cmd/sync/announce.h"
#include "cmd/sync/event_sender.h"
#include "cmd/sync/source.h"
#include "cmd/sync/visit.h"
#include "cmd/view/event_screen.h"
#include "cmd/view/event_words.h"
#include "cmd/view/screen.h"
#include "store/cursor.h"
#include "store/event/codes.h"
#include "store/event/reconcile.h"

/* One event being looked after. */
typedef struct {
    App *app;
    SyncPass *pass;
    StoredEvent *stored;
    Reconciled reconciled;
    bool has_fetched_news, must_fetch, has_played;
    bool is_unfinished; /* something is left for another time */
} EventRun;

static bool fetch(App *app, SyncPass *pass, StoredEvent *stored) {
    const Route *route = stored_event_route(stored);
    Id id = stored->event.id;
    if (!route)
        return true;
    pass->fetch = true;
    sync_pass_add_source(pass, route);
    sync_pass_run(app, pass);
    return stored_event_load(&app->store, id.text, stored, &app->error);
}

/* In the store */

static void tell(const EventRun *run, Buffer *news, const char *sentence) {
    screen_add_sentence(news, run->app->style, formatted("%s: %s", run->stored->name, sentence));
}

static bool has_other_members(const StoredEvent *stored) {
    for (unsigned player = 0; player < stored->event.roster.count; player++)
        if (event_joining(&stored->event, player) && player != stored_event_own_player(stored))
            return true;
    return false;
}

/* Who else joins is news to the organiser alone. */
static void note_news(EventRun *run, Time now, Buffer *news) {
    StoredEvent *stored = run->stored;
    const Event *event = &stored->event;
    const Progress *progress = &run->reconciled.progress;
    bool concerns_members = false;
    for (; stored->announced < event->decision_count; stored->announced++) {
        const Decision *decision = &event->decisions[stored->announced];
        if (decision->kind != DECISION_JOIN || stored_event_is_ours(stored))
            tell(run, news, event_words_decision(event, decision));
        concerns_members |= decision->kind != DECISION_JOIN;
    }
    if (concerns_members && stored_event_is_ours(stored) && !stored_event_route(stored) &&
        has_other_members(stored))
        buffer_printf(news, "First send the members this news: grasshopper event code %s\n",
                      stored->name);
    if (progress->phase == PHASE_FINISHED && !stored->ended)
        tell(run, news, event_words_standing(event, progress));
    if (run->has_fetched_news)
        event_screen_add_rulings_due(news, run->app->style, stored, progress);
    run->has_fetched_news = false;
    stored->ended = progress->phase != PHASE_FINISHED ? 0 : stored->ended ? stored->ended : now;
}

static bool reconcile(EventRun *run) {
    App *app = run->app;
    StoredEvent *stored = run->stored;
    AUTO(Buffer) news = {0};
    Txn txn;
    bool ok = stored_event_open(&txn, &app->store, stored, &app->error) &&
              reconcile_event(&txn, stored, &run->reconciled, &app->error);
    const Route *route = stored_event_route(stored);
    run->must_fetch = stored->must_reread && route;
    stored->must_reread = false;
    ok = ok && (!run->must_fetch || source_read_again(&app->store, route, &app->error));
    if (ok)
        note_news(run, txn.now, &news);
    ok = stored_event_close(&txn, stored, ok, &app->error);
    buffer_add(&app->out, ok ? buffer_text(&news) : "");
    if (!ok)
        return false;
    names_include_all(&run->pass->changed, &run->reconciled.changed);
    return true;
}

/* Outside it */

static bool begin_game(App *app, StoredMatch *match, void *context) {
    EventRun *run = context;
    if (sync_pass_may_be_behind(app, run->pass, match))
        run->is_unfinished = true;
    else if (!respond_if_due(app, match))
        app_complain(app);
    run->has_played |= match->copy.game.ply > 0 && game_is_over(&match->copy.game);
    if (!stored_event_route(run->stored) && stored_is_live(match) &&
        role_seat(match->signs) != NOBODY)
        buffer_printf(&app->out, "Pass on its code: grasshopper code %s\n", match->name);
    return sync_pass_add(app, match, run->pass);
}

/* The letter and the bulletins go first, so that nobody gets a game of an event unknown to them. */
static bool send_all(EventRun *run) {
    App *app = run->app;
    Reconciled *reconciled = &run->reconciled;
    if (!event_sender_serve(app, run->pass, run->stored, &reconciled->progress,
                            &run->is_unfinished) ||
        !pick_each_of(app, &reconciled->busy, PICK_AS_STORED, begin_game, run))
        return false;
    sync_pass_run(app, run->pass);
    return true;
}

/* What is fetched may open more rounds, and so may a game between two computers. */
static bool advance(EventRun *run) {
    bool ok = true;
    do {
        run->has_played = false;
        reconciled_release(&run->reconciled);
        ok = reconcile(run) &&
             (run->must_fetch ? fetch(run->app, run->pass, run->stored) : send_all(run));
    } while (ok && (run->must_fetch || run->has_played));
    reconciled_release(&run->reconciled);
    return ok;
}

bool event_catch_up(App *app, SyncPass *pass, StoredEvent *stored) {
    return fetch(app, pass, stored) && advance(&(EventRun){app, pass, stored});
}

bool event_advance(App *app, SyncPass *pass, StoredEvent *stored) {
    EventRun run = {app, pass, stored};
    if (!advance(&run))
        return false;
    event_sender_report(app, pass, stored, &run.reconciled.progress);
    bool ok = announce_pending_in(app, &pass->matches);
    names_release(&pass->matches);
    return ok;
}

/* For sync */

/* It changes with any match, link or letter, and with the hour. Its cursor has the stamp at which
 * the event was last found to need nothing, which spares an idle sync from loading its games. */
static const char *stamp_of(const App *app, const StoredEvent *stored) {
    static const char *const folders[] = {"matches", "archive", "links", "events"};
    const Route *route = stored_event_route(stored);
    const char *stamp = formatted("%lld", (long long)(time_now() / HOUR));
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        stamp = formatted("%s %s", stamp,
                          file_stamp(formatted("%s/%s", app->store.data, folders[i])).text);
    if (route && route_type(route)->target == TARGET_FOLDER)
        stamp = formatted("%s %s", stamp, file_stamp(event_codes_folder_file(stored, route)).text);
    return stamp;
}

static bool is_idle(const App *app, const StoredEvent *stored, const char *stamp) {
    AUTO(Buffer) old = {0};
    return cursor_load(&app->store, stored->event.id.text, &old, IGNORED) &&
           strcmp(buffer_text(&old), stamp) == 0;
}

static bool note_idle(App *app, const StoredEvent *stored, const char *stamp) {
    AUTO(Buffer) text = {0};
    Txn txn;
    buffer_add(&text, stamp);
    bool ok = txn_begin(&txn, &app->store, &app->error) &&
              cursor_save(&app->store, stored->event.id.text, &text, &app->error);
    txn_end(&txn);
    return ok;
}

static bool advance_unless_idle(App *app, SyncPass *pass, StoredEvent *stored, bool reports) {
    EventRun run = {app, pass, stored, .has_fetched_news = reports && pass->changed.count > 0};
    const char *stamp = stamp_of(app, stored);
    if (pass->changed.count == 0 && is_idle(app, stored, stamp))
        return true;
    if (!advance(&run))
        return false;
    if (reports)
        event_sender_report(app, pass, stored, &run.reconciled.progress);
    return run.is_unfinished || note_idle(app, stored, stamp);
}

/* Loads the next that is active, from `*next` on. */
static bool next_active(App *app, const Names *ids, size_t *next, StoredEvent *stored,
                        bool complains) {
    while (*next < ids->count)
        if (!stored_event_load(&app->store, ids->items[(*next)++], stored, &app->error))
            complains ? app_complain(app) : app_raise(app, STATUS_STORE);
        else if (stored_event_is_active(stored, time_now()))
            return true;
    return false;
}

bool events_add_sources(App *app, SyncPass *pass) {
    StoredEvent stored;
    AUTO(Names) ids = {0};
    bool ok = stored_event_list(&app->store, &ids, &app->error);
    for (size_t next = 0; ok && next_active(app, &ids, &next, &stored, !pass->quiet);) {
        if (stored_event_route(&stored))
            sync_pass_add_source(pass, stored_event_route(&stored));
    }
    return ok;
}

bool events_advance(App *app, SyncPass *pass, bool reports) {
    StoredEvent stored;
    AUTO(Names) ids = {0};
    bool ok = stored_event_list(&app->store, &ids, &app->error);
    for (size_t next = 0; ok && next_active(app, &ids, &next, &stored, false);)
        if (!advance_unless_idle(app, pass, &stored, reports))
            app_complain(app);
    return ok;
}

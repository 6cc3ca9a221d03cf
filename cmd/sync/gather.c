/* The part of fetch.h that needs the network: it gathers the sources, has them read, and notes
 * when they were. */
#include "cmd/sync/fetch.h"

#include "cmd/sync/events.h"
#include "cmd/sync/link_sender.h"
#include "cmd/sync/visit.h"
#include "store/delivery/backoff.h"
#include "store/match/match_files.h"
#include "store/match/observe.h"

/* The sources of the whole store */

static bool add_match(App *app, StoredMatch *match, void *context) {
    Sync *sync = context;
    if (!sync->is_brief && !sync->quiet && !stored_check_complete(match, &app->error))
        app_complain(app);
    sync_add_sources_of(sync, match, SOURCE_ROUTES | SOURCE_ALL_LINKS);
    if (!sync->is_brief && delivery_is_pending(match))
        sync_add_sending(sync, match);
    return true;
}

static bool recall_sources(const char *name, const MatchSummary *summary, void *context) {
    Sync *sync = context;
    char line[ID_SIZE + sizeof(RouteText)];
    if ((summary->due & (DUE_SENDING | DUE_WARNING)) && !sync->is_brief)
        return false;
    for (const char *at = summary->sources; scan_until(&at, "\t", line, sizeof line);
         scan_text(&at, "\t"))
        if (!sync_watch_line(sync, line, name))
            return false;
    return true;
}

static bool add_whole_store(Sync *sync) {
    App *app = sync->app;
    AUTO(Names) specs = {0};
    Links links = {0};
    if (!pick_each_by_index(app, PICK_AS_STORED | (sync->quiet ? PICK_QUIETLY : 0), recall_sources,
                            add_match, sync) ||
        !fetch_add_standing_sources(app, &specs, &app->error))
        return false;
    if (!links_load(&app->store, &links, &app->error) && !sync->quiet)
        app_complain(app);
    FOR_EACH (link, &links)
        if (link->kind != LINK_WATCH && link_has_relay(link))
            link_add_sources(&specs, link);
    free(links.items);
    sync_add_specs(sync, &specs);
    return events_add_sources(sync) && last_words_add_sources(sync);
}

/* Noting when they were read. Clocks count from that, and `status` says how old it is. */

/* `sync` may run every minute, and a store may have hundreds of matches. So a fetch is noted only
 * now and then, unless a person's command can do so in a single file. */
static bool is_worth_noting(const Sync *sync, Time last, bool is_one_file) {
    return sync->is_brief && is_one_file ? last != sync->started
                                         : observe_is_new_fetch(last, sync->started);
}

/* Returns whether it has changed anything. */
static bool note_in_match(const Sync *sync, StoredMatch *match) {
    bool is_alone = sync->to_advance.count == 1 && names_contain(&sync->to_advance, match->name);
    bool was_read =
        sources_exist(match, &sync->app->settings) && sync_has_read(sync, match, SOURCES_USUAL);
    bool is_new = was_read && is_worth_noting(sync, match->synced, is_alone);
    if (is_new)
        sources_note_read(match, sync->started);
    bool counts_for_clock =
        sync->is_brief ? was_read : sync_has_read(sync, match, SOURCES_FOR_CLAIM);
    bool clock_has_changed = counts_for_clock && observe_fetch(match, sync->started);
    return is_new || clock_has_changed;
}

bool fetch_note_read(App *app, StoredMatch *match, void *sync) {
    Txn txn;
    /* Trying it on this copy first spares most matches the lock. */
    if (!note_in_match(sync, match))
        return true;
    bool opened = app_open(app, &txn, match);
    note_in_match(sync, match);
    if (!txn_close(&txn, match, opened, &app->error))
        app_complain(app);
    return true;
}

/* One note serves the whole store. But where a source or a match could not be read, each of the
 * other matches needs its own. */
static bool note_whole_store(Sync *sync) {
    App *app = sync->app;
    AUTO(Txn) txn = {0};
    Time last;
    if (sync->is_partial || file_is_absent(app->store.data))
        return true;
    if (store_load_last_fetch(&app->store, &last, IGNORED) && !is_worth_noting(sync, last, true))
        return true;
    if (app->status == STATUS_STORE || !sync_has_read_all(sync))
        return pick_each(app, PICK_AS_STORED | PICK_QUIETLY, fetch_note_read, sync);
    return app_begin(app, &txn) && store_save_last_fetch(&app->store, sync->started, &app->error);
}

/* Fetching */

/* Reads the sources that have been added, and notes that in these matches, or with NULL for the
 * whole store. A second run takes what had to wait until the rest was read. */
static void read_sources(Sync *sync, const Names *matches) {
    App *app = sync->app;
    sync_fetch_and_send(sync);
    if (sync->has_postponed)
        sync_fetch_and_send(sync);
    bool is_noted =
        matches ? pick_each_of(app, matches, PICK_AS_STORED | PICK_QUIETLY, fetch_note_read, sync)
                : note_whole_store(sync);
    if (!is_noted)
        app_complain(app);
}

bool fetch_store(Sync *sync) {
    if (!add_whole_store(sync))
        return false;
    read_sources(sync, NULL);
    return true;
}

bool fetch_match(Sync *sync, StoredMatch *match) {
    App *app = sync->app;
    sync_add_sources_of(sync, match, SOURCES_USUAL | SOURCE_MAILBOXES);
    sync_fetch_and_send(sync);
    return store_reload(&app->store, match, &app->error);
}

bool fetch_before_claim(Sync *outer, StoredMatch *match, bool *is_complete) {
    App *app = outer->app;
    AUTO(Sync) sync = {app, .thorough = true};
    if (delivery_is_pending(match))
        sync_add_sending(&sync, match);
    if (!fetch_match(&sync, match))
        return false;
    *is_complete = sync_has_read(&sync, match, SOURCES_FOR_CLAIM);
    names_include_all(&outer->changed, &sync.changed);
    names_include_all(&outer->read, &sync.read);
    sync_add_sending(&sync, match); /* what the fetch has made due, such as a guest's answer */
    sync_send(&sync);
    return store_reload(&app->store, match, &app->error);
}

/* Fetching briefly */

static bool note_if_older(App *app, StoredMatch *match, void *context) {
    Time *oldest = context;
    if (fetch_has_source(app, match))
        *oldest = time_min(*oldest, match->synced);
    return true;
}

/* When the matches that the fetch was for were last read. The command itself reports any that
 * cannot be loaded. */
static Time oldest_knowledge(App *app, const Names *matches) {
    Time oldest = TIME_MAX;
    (void)pick_each_of(app, matches, PICK_AS_STORED | PICK_QUIETLY, note_if_older, &oldest);
    if (oldest == TIME_MAX && !store_load_last_fetch(&app->store, &oldest, IGNORED))
        return 0;
    return oldest;
}

static void tell_of_missed(App *app, const Names *matches, bool has_spared) {
    const Sync *sync = app->sync;
    AUTO(Names) missed = {0};
    Route route;
    FOR_EACH (host, &sync->hosts)
        FOR_EACH_NAME (spec, &host->sources)
            if (!names_contain(&sync->read, spec))
                names_add(&missed, spec);
    if (missed.count == 0 || !route_from_spec(&route, missed.items[0], IGNORED))
        return;
    const char *age = fetch_age(oldest_knowledge(app, matches));
    if (has_spared)
        app_warn(app, "this is %s; status does not ask a server so often", age);
    else
        app_warn(app, "cannot fetch from %s%s, so this is %s; 'grasshopper sync' says why",
                 route_label(&route).text, missed.count > 1 ? " and others" : "", age);
}

/* Leaves out the servers that have just been asked many times, and returns whether there are any.
 */
static bool spare_servers(Sync *sync) {
    bool has_spared = false;
    FOR_EACH (host, &sync->hosts)
        if (host->kind != ROUTE_FOLDER && host->kind != ROUTE_MAILDIR &&
            !backoff_allows_poll(&sync->app->store, host->name.text))
            host->down = has_spared = true;
    return has_spared;
}

bool fetch_briefly_here(App *app, FetchScope scope) {
    Sync *sync = app->sync;
    Status status = app->status;
    app_settings_or_defaults(app);
    sync->deadline = time_milliseconds() + FETCH_SECONDS * INT64_C(1000);
    if (scope.is_whole_store && !add_whole_store(sync))
        return false;
    bool has_spared = scope.only_shows && spare_servers(sync);
    const Names *matches = scope.is_whole_store ? NULL : &sync->to_advance;
    read_sources(sync, matches);
    tell_of_missed(app, matches, has_spared);
    /* The user may mean a game of a round that has only now been opened. */
    if (scope.is_whole_store && !scope.only_shows && !events_advance(sync, false))
        return false;
    names_include_all(&sync->to_advance, &sync->changed);
    app->status = status; /* how the fetch went is no part of the command's own result */
    return true;
}

/* The part of loop.h that needs the network: one round of the loop for many matches. */
#include "cmd/sync/loop.h"

#include "cmd/sync/events.h"
#include "cmd/sync/fetcher.h"
#include "cmd/sync/link_sender.h"
#include "cmd/sync/notify.h"
#include "cmd/sync/page_check.h"
#include "cmd/view/state.h"
#include "store/delivery/linked.h"
#include "store/match/match_files.h"

static bool migrate_handled_mails(App *app, const StoredMatch *match) {
    AUTO(Txn) txn = {0};
    if (!handled_is_only_a_cursor(&app->store, &match->copy.id))
        return true;
    return app_begin(app, &txn) &&
           handled_copy_from_cursor(&app->store, &match->copy.id, &app->error);
}

static bool advance_one(App *app, StoredMatch *match, void *context) {
    Sync *sync = context;
    bool may_claim = false;
    /* A brief sync does not go by time alone, so it leaves a match that it has not read. */
    if (sync->is_brief && !names_contain(&sync->changed, match->name) &&
        !(sources_exist(match, &app->settings) && sync_has_read(sync, match, SOURCES_USUAL)))
        return true;
    /* An event's members need run no sync, and others wait for their game. */
    if ((!sync->is_brief || stored_is_in_event(match)) &&
        match_due(match, &app->settings, DUE_CLAIM) &&
        sync_has_read(sync, match, SOURCES_FOR_CLAIM) &&
        !fetch_before_claim(sync, match, &may_claim))
        app_complain(app);
    Advance how = {DUE_PLAY | DUE_UPKEEP | (may_claim ? DUE_CLAIM : 0), sync, announce_progress};
    if (!advance_match(app, match, how) || !migrate_handled_mails(app, match))
        app_complain(app);
    if (linked_is_any_held_back(match))
        sync_add_report(sync, match);
    if (match_due(match, &app->settings, DUE_ALERT))
        names_include(&sync->alerting, match->name);
    return true;
}

static bool is_idle(const char *name, const MatchSummary *summary, void *context) {
    (void)name;
    (void)context;
    return !summary->due;
}

/* For the events, and for these matches or with NULL for all. */
static bool advance_and_send(Sync *sync, const Names *matches) {
    const unsigned flags = PICK_AS_STORED | PICK_QUIETLY; /* the fetch has reported any damage */
    App *app = sync->app;
    names_release(&sync->sending);
    if (!events_advance(sync, false))
        return false;
    if (matches ? !pick_each_of(app, matches, flags, advance_one, sync)
                : !pick_each_by_index(app, flags, is_idle, advance_one, sync))
        return false;
    sync_send(sync);
    return events_advance(sync, true); /* games may only now have ended */
}

static bool add_state(App *app, StoredMatch *match, void *states) {
    (void)app;
    json_append(states, state_full(match));
    return true;
}

bool loop_sync(Sync *sync) {
    App *app = sync->app;
    if (!new_address_tell(app) && !sync->quiet)
        app_complain(app);
    if (!sync->is_partial && !page_check_for_sync(sync))
        app_complain(app);
    if (!fetch_store(sync) || !advance_and_send(sync, NULL) || !last_words_send(sync))
        return false;
    names_include_all(&sync->alerting, &sync->changed); /* some of those have been archived */
    notify_user(app, &sync->alerting, sync->is_partial);
    app_reply(app, cJSON_CreateArray());
    return pick_each_of(app, &sync->changed, PICK_AS_STORED | PICK_QUIETLY, add_state,
                        app->reply) &&
           announce_pending_of(sync);
}

/* The user is waiting, so no host gets long, and one that could not be read is not tried again. */
static void follow_up(App *app, const Names *matches) {
    Sync *sync = app->sync;
    Error error = app->error;
    Status status = app->status;
    FOR_EACH (host, &sync->hosts) {
        host->down = host->sources.count > 0 && sync_count_read(sync, host) == 0;
        host->spent = 0;
    }
    sync->deadline = 0;
    sync->does_not_wait = sync->backs_off = true;
    app->settings.longest_wait = FETCH_SECONDS;
    if (!advance_and_send(sync, matches) || (!matches && !last_words_send(sync)))
        app_complain(app);
    names_release(&sync->to_advance);
    app->settings.longest_wait = 0;
    app->error = error;
    app->status = status;
}

/* Only the heavy program refers to this, and so takes in all that it leads to. */
const NetworkCalls real_network = {fetch_briefly_here, follow_up, link_sender_set_up,
                                   fetcher_find_invitations};

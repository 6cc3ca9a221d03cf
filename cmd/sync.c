/* sync and send: running the loop (cmd/sync/loop.h), or only its last step, with no change. */
#include "cmd/commands.h"

#include "cmd/sync/events.h"
#include "cmd/sync/link_sender.h"
#include "cmd/sync/watch.h"
#include "store/delivery/linked.h"

/* sync */

/* `sync MATCH` only fetches, and its exit status says whether the match's own routes could be read.
 */
static bool fetch_one(App *app, StoredMatch *match) {
    AUTO(Sync) sync = {app};
    AUTO(Names) to_come = {0};
    if (app_has(app, OPT_OFFERED) &&
        !routing_add_sources_to_come(&to_come, &app->store, match, &app->error))
        return false;
    sync_add_specs(&sync, &to_come);
    if (!fetch_match(&sync, match) || !fetch_note_read(app, match, &sync))
        return false;
    bool has_read = ledger_has_two_way_route(&match->ledger)
                        ? sync_has_read(&sync, match, SOURCES_OF_TURNS)
                        : sync_has_read_all(&sync);
    if (app->status != STATUS_STORE) /* what was refused there may have nothing to do with it */
        app->status = has_read ? STATUS_DONE : STATUS_UNDELIVERED;
    app_reply(app, state_full(match));
    return true;
}

bool cmd_sync(App *app) {
    int64_t interval = 0, timeout = 0;
    bool watching = app_has(app, OPT_WATCH), has_match = app->args.count > 0;
    if (!args_duration(&app->args, OPT_INTERVAL, IN_SECONDS, 1, DAY, &interval, &app->error))
        return false;
    if (interval > 0 && !watching)
        return app_misused(app, "--interval goes with --watch");
    if (watching && app->json)
        return app_misused(app, "--watch never ends, so it has no --json");
    if (has_match ? watching : app_has(app, OPT_OFFERED))
        return app_misused(app, "--offered goes with a match, and --watch with none");
    if (!app_load_settings(app) ||
        !args_duration(&app->args, OPT_TIMEOUT, IN_SECONDS, 1, DAY, &timeout, &app->error))
        return false;
    app->settings.longest_wait = (int)timeout;
    if (has_match)
        return pick_and_run(app, stored_is_live, fetch_one);
    if (watching)
        watch_run(app, interval);
    AUTO(Sync) sync = {app, .backs_off = true};
    return loop_sync(&sync);
}

/* send */

/* The user is asking, so a relay is fed again even after sync has given up on it. */
static bool add_if_pending(App *app, StoredMatch *match, void *context) {
    Sync *sync = context;
    AUTO(Txn) txn = {0};
    if (!delivery_renew(match) && !delivery_is_pending(match))
        return true;
    if (!app_open(app, &txn, match))
        return false;
    delivery_renew(match);
    sync_add_sending(sync, match);
    sync_add_report(sync, match); /* even if it is held back */
    return txn_save(&txn, match, &app->error);
}

static bool is_carried(const StoredMatch *match) {
    return match->ledger.routes.count > 0 || linked_is_relayed(match, LINK_GUEST);
}

static bool has_routes(const StoredMatch *match) {
    return stored_is_live(match) && is_carried(match);
}

/* `states` may be NULL. */
static bool report(App *app, StoredMatch *match, void *states) {
    if (!delivery_is_pending(match))
        app_print(app, "%s: delivered.\n", match->name);
    json_append(states, state_full(match));
    return true;
}

static bool send_all(App *app, Sync *sync) {
    app_reply(app, cJSON_CreateArray());
    if (!pick_each(app, PICK_LIVE, add_if_pending, sync))
        return false;
    sync_send(sync);
    return events_advance(sync, true) && last_words_send(sync) &&
           pick_each_of(app, &sync->sending, PICK_AS_STORED, report, app->reply) &&
           announce_pending_of(sync);
}

static bool send_one(App *app, StoredMatch *match, Sync *sync) {
    if (!pick_as_stored(app, app_shift(app), has_routes, match))
        return false;
    /* A command that is still at work on the match runs this quietly, and was not interrupted. */
    if (!app_has(app, OPT_QUIET) && !advance_if_interrupted(app, match))
        return false;
    if (app_has(app, OPT_AGAIN)) {
        Txn txn;
        bool opened = app_open(app, &txn, match);
        delivery_send_again(match);
        if (!txn_close(&txn, match, opened, &app->error))
            return false;
    }
    if (!add_if_pending(app, match, sync))
        return false;
    sync_send(sync);
    if (!store_reload(&app->store, match, &app->error))
        return false;
    if (sync->sending.count > 0 && !sync_was_overtaken(sync, match)) {
        report(app, match, NULL);
        announce_pending(app, match);
    }
    app_reply(app, state_full(match));
    return true;
}

bool cmd_send(App *app) {
    bool one = app->args.count > 0 || app_has(app, OPT_AGAIN);
    AUTO(StoredMatch) match = {0};
    AUTO(Sync) sync = {app};
    if (!app_load_settings(app) || !(one ? send_one(app, &match, &sync) : send_all(app, &sync)))
        return false;
    if (sync.sending.count == 0 && app->status != STATUS_UNDELIVERED)
        buffer_add(&app->out, one && !is_carried(&match)
                                  ? "This match has no route. Add one with 'grasshopper route'.\n"
                                  : "Nothing is waiting to be delivered.\n");
    return true;
}

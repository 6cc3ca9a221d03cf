#include "cmd/commands.h"
#include "cmd/sync/lost_taps.h"
#include "cmd/sync/source.h"
#include "store/backup/backup.h"
#include "store/delivery/linked.h"

static bool list_removed(App *app) {
    AUTO(Names) names = {0};
    bool ok = store_list_removed(&app->store, &names, &app->error);
    app_reply(app, cJSON_CreateArray());
    for (size_t i = 0; i < names.count; i++) {
        if (!name_is_valid(names.items[i]))
            continue;
        buffer_printf(&app->out, "%s\n", names.items[i]);
        json_append(app->reply, json_text(names.items[i]));
    }
    if (ok && names.count == 0)
        buffer_add(&app->out, "No match has been removed.\n");
    return ok;
}

/* `sync` has passed over what came for the match meanwhile. */
static bool read_sources_again(App *app, const StoredMatch *match) {
    Routes mailboxes;
    bool ok = true;
    routes_of_mailboxes(&mailboxes, &app->settings);
    for (size_t i = 0; match->copy.log.header.kind != MATCH_LOCAL && i < mailboxes.count; i++)
        ok = ok && source_read_again(&app->store, &mailboxes.items[i], &app->error);
    for (size_t i = 0; stored_is_remote(match) && i < match->ledger.routes.count; i++)
        ok =
            ok && source_read_again(&app->store, &match->ledger.routes.items[i].route, &app->error);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        if (!linked_is_relayed(match, kind))
            continue;
        Route requests = link_route(&match->links[kind], TOPIC_REQUESTS);
        ok = ok && source_read_again(&app->store, &requests, &app->error);
    }
    return ok;
}

static const LostTaps lost = {.until = TIME_MAX, .cause = "the match was put away"};

typedef struct {
    App *app;
    bool begins_anew, is_due; /* a guest's clock; a link's state */
} Return;

static bool take_up_again(void *context, StoredMatch *match, Error *error) {
    Return *back = context;
    (void)error; /* it is the app's */
    linked_note_return(match);
    back->begins_anew = lost_taps_note(match, &lost);
    back->is_due = linked_is_any_due(match);
    return read_sources_again(back->app, match);
}

/* A mistake in the settings hides the mailbox, but must not keep the match away. */
static void load_settings(App *app) {
    if (app_load_settings(app))
        return;
    settings_release(&app->settings);
    app_warn(app, "a turn that came meanwhile may have to be sent again: %s", app->error.message);
}

bool cmd_restore(App *app) {
    const char *name = args_shift(&app->args), *new_name = args_value(&app->args, OPT_NAME);
    Return back = {app};
    Txn txn;
    if (!name)
        return list_removed(app);
    load_settings(app);
    new_name = new_name ? new_name : name;
    bool restored = txn_begin(&txn, &app->store, &app->error) &&
                    txn_restore(&txn, name, new_name, take_up_again, &back, &app->error);
    txn_end(&txn);
    if (!restored && app->error.code == ERR_NO_MATCH && !name_is_valid(name) &&
        !file_is_absent(name))
        return FAIL_HINT(&app->error, BACKUP_HINT);
    if (!restored)
        return false;
    buffer_printf(&app->out, "Restored %s.\n", new_name);
    if (back.begins_anew)
        lost_taps_tell(app, new_name, &lost);
    if (back.is_due)
        announce_send(app, new_name);
    announce_by_name(app, new_name);
    return true;
}

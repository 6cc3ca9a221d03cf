/* rename and restore: moving a match to another name, or back from among those removed. Both work
 * on damaged matches too. `remove` needs the network, and so has a file of its own. */
#include "cmd/commands.h"

#include "store/backup/backup.h"
#include "store/delivery/last_word.h"
#include "store/delivery/linked.h"

/* rename */

bool cmd_rename(App *app) {
    const char *new_name = app->args.words[1];
    const char *name = pick_match_name(app, app->args.words[0], stored_is_live);
    AUTO(Txn) txn = {0};
    if (!name || !app_begin(app, &txn) || !txn_rename(&txn, name, new_name, &app->error))
        return false;
    txn_end(&txn);
    app_print(app, "%s is now called %s.\n", name, new_name);
    announce_by_name(app, new_name);
    return true;
}

/* restore */

static bool list_removed(App *app) {
    AUTO(Names) names = {0};
    if (!store_list_removed(&app->store, &names, &app->error))
        return false;
    app_reply(app, cJSON_CreateArray());
    FOR_EACH_NAME (name, &names) {
        if (!name_is_valid(name))
            continue;
        app_print(app, "%s\n", name);
        json_append(app->reply, json_text(name));
    }
    if (names.count == 0)
        app_print(app, "No match has been removed. For a backup: grasshopper backup load FILE\n");
    return true;
}

typedef struct {
    App *app;
    bool begins_anew; /* a guest's clock does */
    bool is_due;      /* a link is to be sent the match again */
} Return;

static bool take_up_again(void *context, StoredMatch *match, Error *error) {
    Return *back = context;
    AUTO(Names) specs = {0};
    Route route;
    if (!last_words_take_back(&back->app->store, match, error))
        return false;
    linked_note_return(match);
    back->begins_anew = linked_note_lost_taps(match, NULL);
    back->is_due = linked_is_any_due(match);
    /* Its sources are read again, since `sync` has passed over what came for it meanwhile. */
    sources_add(&specs, match, &back->app->settings, SOURCES_USUAL | SOURCE_MAILBOXES);
    FOR_EACH_NAME (spec, &specs)
        if (!route_from_spec(&route, spec, error) ||
            !source_read_again(&back->app->store, &route, error))
            return false;
    return true;
}

bool cmd_restore(App *app) {
    const char *name = app_shift(app), *new_name = app_value(app, OPT_NAME);
    Return back = {app};
    Txn txn;
    if (!name)
        return list_removed(app);
    /* A mistake in the settings hides the mailbox, but must not keep the match away. */
    if (!app_load_settings(app)) {
        settings_release(&app->settings);
        app_warn(app, "a turn that came meanwhile may have to be sent again: %s",
                 app->error.message);
    }
    new_name = new_name ? new_name : name;
    bool restored = app_begin(app, &txn) &&
                    txn_restore(&txn, name, new_name, take_up_again, &back, &app->error);
    txn_end(&txn);
    if (!restored && app->error.code == ERR_NO_MATCH && !name_is_valid(name) &&
        !file_is_absent(name))
        return FAIL_HINT(&app->error, BACKUP_HINT);
    if (!restored)
        return false;
    app_print(app, "Restored %s.\n", new_name);
    if (back.begins_anew)
        app_say(app, CLOCK_STARTS_ANEW, new_name, "your guest", "the match was put away");
    if (back.is_due)
        announce_send(app, new_name);
    announce_by_name(app, new_name);
    return true;
}

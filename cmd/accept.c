#include "cmd/cli/helper.h"
#include "cmd/commands.h"
#include "store/delivery/delivery.h"

static bool take_seat(App *app, Txn *txn, StoredMatch *match, RouteWishes *wishes) {
    Entry entry = {.kind = ENTRY_ACCEPT};
    if (!act_seat(app, match, &entry) || !act_add(app, txn, match, entry))
        return false;
    return !person_name(match) || routing_accept(txn, match, wishes, &app->error);
}

/* Another device has accepted already, and this one is to go on by the same routes. Returns false,
 * with the error that says so. */
static bool follow_other_device(App *app, StoredMatch *match) {
    Error behind = app->error;
    Txn txn;
    if (behind.code != ERR_BEHIND || match->game.phase != PHASE_PLAYING)
        return false;
    RouteWishes wishes;
    bool ok = txn_open(&txn, &app->store, match, &app->error) && setup_wishes(app, &wishes) &&
              routing_accept(&txn, match, &wishes, &app->error);
    delivery_note_all(match);
    if (txn_close(&txn, match, ok, &app->error))
        app->error = behind;
    return false;
}

static bool invites_us(const StoredMatch *match) {
    return match->game.phase == PHASE_INVITED && stored_awaits_us(match);
}

/* Adds the invitations in the folder, or fails if there is none at all. */
static bool find_in_folder(App *app, const char *path, Names *invitations) {
    AUTO(Names) matches = {0};
    AUTO(StoredMatch) match = {0};
    Route folder;
    Error why_none;
    if (!app->fetching)
        return helper_take_over(app);
    bool ok = app_load_settings(app) && route_from_folder(&folder, path, &app->error) &&
              app->fetching->take_folder(app, &folder, &matches, &why_none);
    for (size_t i = 0; ok && i < matches.count; i++)
        if (store_load_match(&app->store, matches.items[i], &match, IGNORED) && invites_us(&match))
            names_include(invitations, match.name);
    if (ok && invitations->count == 0 && !pick_finds(app, NULL, invites_us)) {
        app->error = why_none;
        ok = false;
    }
    return ok;
}

/* Whoever names a folder means the invitation that lies there, before any other. */
static bool pick_invitation(App *app, StoredMatch *match) {
    const char *word = args_shift(&app->args), *path = args_value(&app->args, OPT_FOLDER);
    AUTO(Names) found = {0};
    bool ok =
        !path || (word && pick_finds(app, word, invites_us)) || find_in_folder(app, path, &found);
    if (!word && found.count == 1)
        word = found.items[0];
    ok = ok && act_pick(app, word, invites_us, ENTRY_ACCEPT, match);
    return ok;
}

/* Another device's acceptance would lie on the routes that this one is about to take up. */
static bool look_for_other_device(App *app, StoredMatch *match) {
    bool takes_routes = !args_has(&app->args, OPT_NO_REPLY_ROUTE);
    AUTO(Names) sources = {0};
    bool ok = true;
    if (takes_routes && other_device_may_exist(app))
        ok = routing_add_sources_to_come(&sources, &app->store, match, &app->error) &&
             intent_refresh(app, match, &sources, ENTRY_ACCEPT);
    return ok && other_device_check(app, match, takes_routes);
}

static bool accept_invitation(App *app, StoredMatch *match) {
    RouteWishes wishes;
    Txn txn;
    if (!pick_invitation(app, match) || !look_for_other_device(app, match))
        return follow_other_device(app, match);
    if (!app_load_settings(app) || !setup_wishes(app, &wishes) ||
        !setup_check_mentions(app, &match->copy.log.header))
        return false;
    if (invites_us(match) &&
        !setup_check_only_rematch(app, match->copy.log.header.follows, match->name))
        return FAIL_HINT(&app->error,
                         "'grasshopper decline' turns down this one, or withdraws yours");
    bool seated =
        txn_open(&txn, &app->store, match, &app->error) && take_seat(app, &txn, match, &wishes);
    if (!respond_and_close(app, &txn, match, seated))
        return false;
    if (!announce_change(app, match))
        return false;
    setup_tell_topic(app, &wishes.made);
    return true;
}

bool cmd_accept(App *app) {
    AUTO(StoredMatch) match = {0};
    app->store.key_is_lost = args_has(&app->args, OPT_NEW_KEY);
    return accept_invitation(app, &match);
}

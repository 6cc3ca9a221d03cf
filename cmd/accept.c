/* accept and decline: answering an invitation, or withdrawing our own. */
#include "cmd/commands.h"

static bool invites_us(const StoredMatch *match) {
    return match->game.phase == PHASE_INVITED && stored_awaits_us(match);
}

/* Adds the invitations in the folder or the repository, or fails if there is none at all. */
static bool find_in_folder(App *app, Names *invitations) {
    AUTO(Names) matches = {0};
    AUTO(StoredMatch) match = {0};
    Error why_none;
    if (!fetch_named_folder(app, &matches, &why_none))
        return false;
    FOR_EACH_NAME (name, &matches)
        if (store_load_match(&app->store, name, &match, IGNORED) && invites_us(&match))
            names_add(invitations, name);
    if (invitations->count > 0 || pick_finds(app, NULL, invites_us))
        return true;
    app->error = why_none;
    return false;
}

/* Whoever names a folder means the invitation that lies there, before any other. */
static bool pick_invitation(App *app, StoredMatch *match) {
    const char *word = app_shift(app);
    bool names_folder = app_has(app, OPT_FOLDER) || app_has(app, OPT_GIT);
    AUTO(Names) found = {0};
    if (names_folder && !(word && pick_finds(app, word, invites_us)) &&
        !find_in_folder(app, &found))
        return false;
    if (!word && found.count == 1)
        word = found.items[0];
    return loop_pick(app, word, invites_us, ENTRY_ACCEPT, match);
}

/* Another device's acceptance would lie on the routes that this one is about to take up. */
static bool check_devices(App *app, StoredMatch *match) {
    AUTO(Names) sources = {0};
    if (app_has(app, OPT_NO_REPLY_ROUTE) || !stored_is_remote(match) ||
        !devices_load(&app->store, app_settings_or_defaults(app)))
        return act_check_devices(app, match, &app->sync->read);
    if (!routing_add_sources_to_come(&sources, &app->store, match, &app->error))
        return false;
    sync_add_specs(app->sync, &sources);
    if (!intent_refresh(app, match, ENTRY_ACCEPT))
        return false;
    return sync_has_read_all(app->sync) ||
           act_take_risk(app, match->name, "its latest turns could not be fetched");
}

/* If the App's error says that another device has accepted already, this one is to go on by the
 * same routes. The error stays, unless that fails. */
static void follow_other_device(App *app, StoredMatch *match) {
    Error behind = app->error;
    RouteWishes wishes;
    AUTO(Txn) txn = {0};
    if (behind.code != ERR_BEHIND || match->game.phase != PHASE_PLAYING)
        return;
    if (!setup_wishes(app, &wishes))
        return;
    wishes.confirms_key = true; /* the user has, on the other device */
    if (!app_open(app, &txn, match) || !routing_accept(&txn, match, &wishes, &app->error))
        return;
    delivery_note_all(match);
    if (txn_save(&txn, match, &app->error))
        app->error = behind;
}

/* The inviter cannot know who has answered a first invitation, so they are told of another name. */
static bool add_acceptance(App *app, Txn *txn, StoredMatch *match, const Act *act) {
    bool tells_name = setup_is_for_other_name(app, match);
    Entry name = {act->entry.seat, .time = txn->now, .kind = ENTRY_REMARK,
                  .text = formatted("I go by the name %s.", setup_own_name(app))};
    return act_add(app, txn, match, act->entry) &&
           (!tells_name || txn_add(txn, match, name, &app->error)) &&
           (!person_name(match) || routing_accept(txn, match, act->context, &app->error));
}

/* Asks what the store cannot know: whether the invitation is meant for the user, and who sent it.
 */
static bool check_people(App *app, StoredMatch *match, RouteWishes *wishes) {
    wishes->confirms_key = app_has(app, OPT_YES);
    if (!app_is_interactive(app) || !invites_us(match) || !person_name(match))
        return true;
    if (setup_is_for_other_name(app, match) &&
        !app_ask(
            app,
            "This invitation is addressed to %s, and your name here is %s. Is it meant for you?",
            stored_player(match, stored_seat(match)), setup_own_name(app)))
        return false;
    person_identify(&app->store, match);
    if (!match->ledger.keys.is_new)
        return true;
    const char *name = person_name(match);
    wishes->confirms_key =
        app_ask(app,
                "%s has another key than before. If you go on, the old one is refused from now on. "
                "Have they told you, in some other way, that they have started afresh?",
                name);
    return wishes->confirms_key || FAIL_HINT(&app->error,
                                             "if this is a namesake, first give the one you know "
                                             "another name: grasshopper contact rename %s NEW",
                                             words_for_shell(name));
}

bool cmd_accept(App *app) {
    AUTO(StoredMatch) match = {0};
    const Header *header = stored_header(&match);
    RouteWishes wishes;
    Act act = {{.kind = ENTRY_ACCEPT}, act_seat, .add = add_acceptance, .context = &wishes};
    if (!setup_note_lost_key(app))
        return false;
    if (!pick_invitation(app, &match) || !check_devices(app, &match)) {
        follow_other_device(app, &match);
        return false;
    }
    if (!app_load_settings(app) || !setup_wishes(app, &wishes) ||
        !setup_check_mentions(app, header) || !check_people(app, &match, &wishes))
        return false;
    if (invites_us(&match) && !setup_check_only_rematch(app, header->follows, match.name))
        return FAIL_HINT(&app->error,
                         "'grasshopper decline' turns down this one, or withdraws yours");
    if (!act_save(app, &match, act) || !loop_announce(app, &match))
        return false;
    setup_tell_topic(app, &wishes.made);
    return true;
}

static bool is_invitation(const StoredMatch *match) {
    return match->game.phase == PHASE_INVITED;
}

static bool add_refusal(App *app, Txn *txn, StoredMatch *match, const Act *act) {
    bool is_withdrawal = act->entry.seat == stored_header(match)->host;
    return act_add(app, txn, match, act->entry) &&
           (is_withdrawal || !person_name(match) ||
            routing_decline(&app->store, match, &app->error));
}

bool cmd_decline(App *app) {
    AUTO(StoredMatch) match = {0};
    return loop_pick(app, app_shift(app), is_invitation, ENTRY_DECLINE, &match) &&
           loop_change(app, &match, (Act){{.kind = ENTRY_DECLINE}, act_seat, .add = add_refusal});
}

/* invite: starting a match with another store, or with a guest. */
#include <sodium.h>

#include "cmd/commands.h"
#include "store/delivery/linked.h"

static bool seat_players(App *app, Header *header, const char *invited) {
    const char *own = setup_own_name(app), *colour = app_value(app, OPT_AS);
    if (!own[0])
        return app_refuse(app, ERR_BAD_NAME, "an invitation needs your name, and USER is not set",
                          "set it once: grasshopper config set name YOURS");
    header->host = BLACK; /* so the invited player opens, and can play at once */
    if (colour && is_among(colour, "random"))
        header->host = (Side)randombytes_uniform(2);
    else if (colour && !side_parse(colour, &header->host))
        return FAIL(&app->error, ERR_USAGE, "--as takes white, black or random, not '%.40s'",
                    colour);
    return setup_player(app, header, header->host, own) &&
           setup_player(app, header, opponent(header->host), invited);
}

/* The one mail address that a person has; or NULL. */
static const Route *find_only_address(const Routes *routes) {
    const Route *found = NULL;
    FOR_EACH (route, routes) {
        if (route_type(route)->target != TARGET_ADDRESS)
            continue;
        if (found)
            return NULL;
        found = route;
    }
    return found;
}

/* Whoever has played as a guest stays one, unless the command names another address. Sets
 * `*is_guest`, and the guest's address unless they play by link alone. */
static bool choose_guest(App *app, Contact *contact, bool by_link, bool *is_guest,
                         Address *address) {
    bool is_named = app_has(app, OPT_MAIL);
    const Route *known = find_only_address(&contact->routes);
    Route route;
    if (!is_named && contact->guest.text[0]) {
        *is_guest = true;
        *address = contact->guest;
        return true;
    }
    if (route_from_address(&route, contact->guest.text, IGNORED))
        contact_drop_route(contact, &route);
    *is_guest = by_link || app_has(app, OPT_GUEST);
    if (!*is_guest || (by_link && !is_named && !known))
        return true;
    if (!is_named && known)
        route = *known;
    else if (!setup_guest_route(app, &route))
        return !is_named && FAIL_HINT(&app->error, "or add --link, for a guest with a phone");
    return address_parse(route.target, address, &app->error);
}

/* Whoever has a link and no key goes on by link, unless the command names a way to a store. */
static bool plays_by_link(const App *app, const RouteFacts *facts, const Link *link) {
    bool has_no_store = !facts->person.key.text[0] && !routing_names_carrier(&facts->wishes);
    return app_has(app, OPT_LINK) ||
           (link_exists(link) && (app_has(app, OPT_GUEST) || has_no_store));
}

/* Settles whether the opponent is a guest, and gives the match its routes. */
static bool choose_routes(App *app, StoredMatch *match, const Link *link, Route *made) {
    RouteFacts facts = {FOR_NEW_MATCH};
    Address address = {""};
    bool is_guest;
    if (!routing_load(&facts, &app->store, link->subject, &app->error) ||
        !setup_wishes(app, &facts.wishes))
        return false;
    routing_reuse_topic(&facts.wishes, &facts.person);
    *made = facts.wishes.made;
    bool by_link = plays_by_link(app, &facts, link);
    Contact known = facts.person;
    routing_drop_replaced(&facts.wishes, &facts.person);
    if (!choose_guest(app, &facts.person, by_link, &is_guest, &address))
        return false;
    if ((by_link || link_exists(link)) &&
        !link_setup_check_one_person(app, link->subject, &known.guest, &address))
        return false;
    match->copy.log.header.kind = is_guest ? MATCH_GUEST : MATCH_REMOTE;
    if (!person_address(&known, &match->copy.log.header, &app->error))
        return false;
    if (is_guest) {
        seat_add_guest(match, &address);
        facts.wishes.reply = (RouteText){""}; /* a guest has no store to ask */
    }
    return own_address_update(&facts.person.shared, &app->store, &app->settings, &app->error) &&
           routing_apply(&facts, match, &app->error);
}

static bool tell_of_guest(App *app, const StoredMatch *match) {
    const Link *link = &match->links[LINK_GUEST];
    if (link_has_relay(link) || linked_goes_by_hand(match) || app_has(app, OPT_LINK)) {
        app_print(app, "\n");
        return link_shower(app, link, match, app->reply);
    }
    buffer_add(&app->out,
               app->at_prompt
                   ? "Your guest answers by mail, which 'play' fetches; or paste it here.\n"
                   : "Your guest answers by mail, which 'grasshopper status' and 'sync' fetch;\n"
                     "or pipe the mail to 'grasshopper receive'.\n");
    return true;
}

/* Routes, link and record go by the name, so another spelling makes another person. If the typed
 * name is new but close to a known one, this asks which is meant, or warns. */
static void settle_name(App *app, const char **invited) {
    AUTO(Names) known = {0};
    Suggestion similar = {.typed = *invited};
    bool differs_in_accents = false;
    person_list_known(&app->store, &known);
    FOR_EACH_NAME (name, &known) {
        if (text_equal_folded(name, *invited))
            return;
        if (text_has_same_words(name, *invited))
            differs_in_accents = COPY_TEXT(similar.best, name);
        else if (!differs_in_accents && text_has_words(name, *invited))
            COPY_TEXT(similar.best, name);
        else if (!differs_in_accents)
            suggestion_consider(&similar, name);
    }
    if (similar.best[0] && app_is_interactive(app)) {
        if (app_ask(app, "You have played %s, and no %.130s. Do you mean %s?", similar.best,
                    *invited, similar.best))
            *invited = formatted("%s", similar.best);
    } else if (differs_in_accents) {
        app_warn(app, "'%.130s' is taken for another person than %s", *invited, similar.best);
    }
}

/* Whoever invites a person again before they have answered has often only forgotten an option. */
static bool confirm_second_invitation(App *app, const char *invited) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    if (!app_is_interactive(app) || !store_list_matches(&app->store, LIVE_MATCHES, &names, IGNORED))
        return true;
    FOR_EACH_NAME (name, &names) {
        STRING_SCOPE;
        if (!store_load_match(&app->store, name, &match, IGNORED) ||
            match.game.phase != PHASE_INVITED || stored_seat(&match) != match.game.host ||
            stored_is_in_event(&match) ||
            !text_equal_folded(seat_label(&match, opponent(match.game.host)), invited))
            continue;
        if (app_ask(app, "%.130s has not answered your invitation %s yet. Start a second match?",
                    invited, name))
            return true;
        return FAIL_HINT(&app->error,
                         "to send it another way: grasshopper route %s add ROUTE; "
                         "to withdraw it: grasshopper decline %s",
                         name, name);
    }
    return true;
}

#define KEY_LOSS "Its live matches are removed, and each opponent must confirm the new key."

/* They would only hold up every fetch. */
static bool remove_signed_matches(App *app, Txn *txn) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    if (!store_list_matches(&app->store, LIVE_MATCHES, &names, &app->error))
        return false;
    FOR_EACH_NAME (name, &names) {
        if (!txn_load_named(txn, name, &match, IGNORED) || !stored_is_remote(&match) ||
            !match.signs || !stored_is_live(&match))
            continue;
        if (!txn_remove(txn, name, &app->error))
            return false;
        app_print(app, "%s is removed; your opponent can play on with 'rematch --continue'.\n",
                  name);
    }
    return true;
}

static bool replace_key(App *app) {
    AUTO(Txn) txn = {0};
    const char *path;
    if (!app->store.key_is_lost || !store_has(&app->store, FILE_KEY, ""))
        return true;
    if (!app_confirm(app, "This device has a signing key. " KEY_LOSS " Replace it?", ERR_NEW_KEY,
                     "--new-key would replace this device's signing key. " KEY_LOSS,
                     "if it was stolen, add --yes; or else leave --new-key out"))
        return false;
    if (!app_begin(app, &txn) || !remove_signed_matches(app, &txn) ||
        !store_put_key_away(&app->store, &path, &app->error) || !txn_need_key(&txn, &app->error))
        return false;
    txn_end(&txn);
    app_warn(app, "you have a new key, and need no --new-key again; the old one is '%s'", path);
    return true;
}

bool cmd_invite(App *app) {
    AUTO(StoredMatch) match = {0};
    Header *header = &match.copy.log.header;
    const char *invited = app->args.words[0];
    bool wants_link = app_has(app, OPT_LINK);
    Route made;
    Link link;
    if (app_has(app, OPT_QR) && !wants_link)
        return app_misused(app, "--qr goes with --link");
    app->store.key_is_lost = app_has(app, OPT_NEW_KEY);
    if (!app_load_settings(app) || !setup_header(app, header))
        return false;
    if (!link_shower && (wants_link || links_may_exist(&app->store)))
        return helper_take_over(app);
    settle_name(app, &invited);
    if (!confirm_second_invitation(app, invited) || !seat_players(app, header, invited) ||
        !link_load(&app->store, LINK_GUEST, invited, &link, &app->error) ||
        !choose_routes(app, &match, &link, &made))
        return false;
    bool is_guest = header->kind == MATCH_GUEST;
    if (is_guest && (wants_link || link_exists(&link)) &&
        !(link_setup_check_page(app) && app->network->set_up_link(app, LINK_GUEST, invited, &link)))
        return false;
    app->shows_link = true;
    if (!replace_key(app) || !setup_save(app, &match) || !loop_announce(app, &match) ||
        (is_guest && !tell_of_guest(app, &match)))
        return false;
    setup_tell_topic(app, &made);
    return true;
}

#include <sodium.h>

#include "cmd/cli/helper.h"
#include "cmd/cli/link_setup.h"
#include "cmd/cli/new_address.h"
#include "cmd/commands.h"
#include "core/base/scan.h"
#include "core/text/suggestion.h"
#include "core/text/text.h"
#include "store/delivery/linked.h"
#include "store/match/person.h"

/* The invited player opens unless told otherwise, and so can play at once. */
static bool choose_colour(App *app, Side *seat) {
    const char *colour = args_value(&app->args, OPT_AS);
    *seat = BLACK;
    if (colour && is_among(colour, "random"))
        *seat = (Side)randombytes_uniform(2);
    else if (colour && !side_parse(colour, seat))
        return FAIL(&app->error, ERR_USAGE, "--as takes white, black or random, not '%.40s'",
                    colour);
    return true;
}

static bool seat_players(App *app, Header *header, const char *invited) {
    const char *own = setup_own_name(app);
    if (!own[0]) {
        error_set(&app->error, ERR_BAD_NAME, "an invitation needs your name, and USER is not set");
        return FAIL_HINT(&app->error, "set it once: grasshopper config set name YOURS");
    }
    return choose_colour(app, &header->host) && setup_player(app, header, header->host, own) &&
           setup_player(app, header, opponent(header->host), invited);
}

/* The one mail address that a person has; or NULL. */
static const Route *find_only_address(const Routes *routes) {
    const Route *found = NULL;
    size_t count = 0;
    for (const Route *route = routes->items; route < routes->items + routes->count; route++)
        if (route_type(route)->target == TARGET_ADDRESS && count++ == 0)
            found = route;
    return count == 1 ? found : NULL;
}

/* Whoever has played as a guest stays one, unless the command names another address. */
static bool choose_guest(App *app, Contact *contact, bool by_link, Guest *guest) {
    bool is_named = args_has(&app->args, OPT_MAIL);
    const Route *known = find_only_address(&contact->routes);
    Route route;
    if (!is_named && contact->guest.text[0]) {
        *guest = (Guest){.address = contact->guest, .secret = id_random()};
        return true;
    }
    if (route_from_address(&route, contact->guest.text, IGNORED))
        contact_drop_route(contact, &route);
    if (!by_link && !args_has(&app->args, OPT_GUEST))
        return true;
    *guest = (Guest){.secret = id_random()};
    if (!is_named && known)
        route = *known;
    else if (!is_named && by_link)
        return true;
    else if (!setup_guest_route(app, &route))
        return !is_named && FAIL_HINT(&app->error, "or add --link, for a guest with a phone");
    return address_parse(route.target, &guest->address, &app->error);
}

/* So does whoever has a link and no key, unless the command names a way to a store. */
static bool plays_by_link(const App *app, const Contact *contact, const Link *link) {
    return args_has(&app->args, OPT_LINK) ||
           (link_exists(link) && (args_has(&app->args, OPT_GUEST) ||
                                  (!contact->key.text[0] && !setup_names_carrier(app))));
}

static bool choose_routes(App *app, StoredMatch *match, const Link *link, Route *made) {
    const Header *header = &match->copy.log.header;
    Ledger *ledger = &match->ledger;
    Contact contact;
    Routes routes;
    if (!contact_load(&app->store, header->players[opponent(header->host)], &contact,
                      &app->error) ||
        !default_routes_load(&app->store, &routes, &app->error) ||
        !setup_routes_for(app, &contact, &routes, made))
        return false;
    bool by_link = plays_by_link(app, &contact, link);
    Address known = contact.guest;
    setup_drop_replaced(app, &contact);
    if (!choose_guest(app, &contact, by_link, &ledger->guest) ||
        !routes_include_all(&routes, &contact.routes, &app->error))
        return false;
    if ((by_link || link_exists(link)) &&
        !link_setup_check_one_person(app, link->subject, &known, &ledger->guest.address))
        return false;
    ledger_start_routes(ledger, &routes);
    ledger->reply.shared = contact.shared;
    ledger->reply.asked = contact.asked;
    return new_address_apply(app, &ledger->reply.shared) &&
           (ledger->guest.secret.text[0] || setup_reply_route(app, made, &ledger->reply.shared));
}

static bool tell_of_guest(App *app, const StoredMatch *match) {
    const Link *link = &match->links[LINK_GUEST];
    if (link_has_relay(link) || linked_goes_by_hand(match) || args_has(&app->args, OPT_LINK)) {
        buffer_add_char(&app->out, '\n');
        return link_shower(app, link, match);
    }
    buffer_add(&app->out,
               app->at_prompt
                   ? "Your guest answers by mail, which 'play' fetches; or paste it here.\n"
                   : "Your guest answers by mail, which 'grasshopper status' and 'sync' fetch;\n"
                     "or pipe the mail to 'grasshopper receive'.\n");
    return true;
}

/* The person whose name is nearest to one that is not known; empty where there is none. */
static bool find_similar(App *app, Suggestion *similar, bool *differs_in_accents) {
    AUTO(Names) known = {0};
    bool ok = person_list_known(&app->store, &known, &app->error), is_known = false;
    for (size_t i = 0; i < known.count; i++) {
        const char *name = known.items[i];
        is_known |= text_equal_folded(name, similar->typed);
        if (text_has_same_words(name, similar->typed))
            *differs_in_accents = copy_text(similar->best, sizeof similar->best, name);
        else if (!*differs_in_accents && text_has_words(name, similar->typed))
            copy_text(similar->best, sizeof similar->best, name);
        else if (!*differs_in_accents)
            suggestion_consider(similar, name);
    }
    if (is_known)
        similar->best[0] = '\0';
    return ok;
}

/* Routes, link and record go by the name, so another spelling is another person. */
static bool settle_name(App *app, Suggestion *name) {
    bool differs_in_accents = false;
    if (!find_similar(app, name, &differs_in_accents))
        return false;
    if (name->best[0] && app_is_interactive(app)) {
        if (app_ask(app, "You have played %s, and no %.130s. Do you mean %s?", name->best,
                    name->typed, name->best))
            name->typed = name->best;
    } else if (name->best[0] && differs_in_accents) {
        app_warn(app, "'%.130s' is taken for another person than %s", name->typed, name->best);
    }
    return true;
}

static bool invite(App *app, StoredMatch *match) {
    Header *header = &match->copy.log.header;
    Suggestion name = {.typed = app->args.words[0]};
    Route made = {0};
    Link link;
    if (!link_shower && (args_has(&app->args, OPT_LINK) || links_may_exist(&app->store)))
        return helper_take_over(app);
    if (!settle_name(app, &name))
        return false;
    const char *invited = name.typed;
    if (!seat_players(app, header, invited) ||
        !link_load(&app->store, LINK_GUEST, invited, &link, &app->error))
        return false;
    bool has_link = link_exists(&link) || args_has(&app->args, OPT_LINK);
    if (!choose_routes(app, match, &link, &made))
        return false;
    header->kind = match->ledger.guest.secret.text[0] ? MATCH_GUEST : MATCH_REMOTE;
    if (header->kind == MATCH_GUEST && has_link &&
        !(link_setup_check_page(app) && link_setup(app, LINK_GUEST, invited, &link)))
        return false;
    app->shows_link = true;
    if (!setup_start(app, match) || (header->kind == MATCH_GUEST && !tell_of_guest(app, match)))
        return false;
    setup_tell_topic(app, &made);
    return true;
}

bool cmd_invite(App *app) {
    if (args_has(&app->args, OPT_QR) && !args_has(&app->args, OPT_LINK))
        return app_misused(app, "--qr goes with --link");
    app->store.key_is_lost = args_has(&app->args, OPT_NEW_KEY);
    return app_load_settings(app) && setup_and_run(app, invite);
}

#include "cmd/cli/acceptance.h"

#include "cmd/cli/setup.h"
#include "store/delivery/delivery.h"
#include "store/match/routing.h"

/* Whether the invitation's reply route takes the place of a route from before. A new topic serves
 * both ways, so ours goes too. The first release did not note which routes a person had asked for,
 * and its topics are known by their made-up names. */
static bool is_replaced(const Route *route, const Contact *before, const Route *offered) {
    RouteText spec = route_shared_spec(route);
    if (route_equal(route, offered))
        return false;
    if (strcmp(spec.text, before->asked.text) == 0)
        return true;
    return route_type(offered)->target == TARGET_TOPIC && route_has_made_topic(route) &&
           (!before->asked.text[0] || strcmp(spec.text, before->shared.text) == 0);
}

static bool carry_over(App *app, const Contact *before, Ledger *ledger, Routes *routes) {
    Route offered;
    bool has_offer = route_from_spec(&offered, ledger->reply.offered.text, IGNORED);
    for (const Route *route = before->routes.items;
         route < before->routes.items + before->routes.count; route++)
        if (!(has_offer && is_replaced(route, before, &offered)) &&
            !routes_add(routes, route, &app->error))
            return false;
    if (!ledger->reply.asked.text[0])
        ledger->reply.asked = before->asked;
    return true;
}

/* A rematch keeps the routes of the match before it, if it comes from the same key. */
static bool inherit(App *app, Txn *txn, StoredMatch *match, Routes *routes) {
    const Header *header = &match->copy.log.header;
    AUTO(StoredMatch) earlier = {0};
    Contact before = {0};
    if (header->follows[0] && txn_load(txn, header->follows, &earlier, IGNORED) &&
        stored_is_against(&earlier, header->host_key)) {
        before = (Contact){.shared = earlier.ledger.reply.shared,
                           .asked = ledger_route_to_them(&earlier.ledger)};
        ledger_routes(&earlier.ledger, &before.routes);
        routes->count = 0;
    }
    return carry_over(app, &before, &match->ledger, routes);
}

/* It is left empty where the invitation has another key than that person's. */
static bool load_inviter(App *app, const StoredMatch *match, Contact *contact) {
    if (!contact_load(&app->store, person_name(match), contact, &app->error))
        return false;
    if (!person_plays(contact, match) || (!contact->key.text[0] && !contact->is_chosen))
        *contact = (Contact){0};
    return true;
}

/* Any invitation gets the person's routes, but for those that the command replaces. */
static bool recall_inviter(App *app, StoredMatch *match, Contact *contact, Routes *routes) {
    bool refuses_reply_route = args_has(&app->args, OPT_NO_REPLY_ROUTE);
    Route asked;
    if (!load_inviter(app, match, contact))
        return false;
    Contact kept = *contact;
    setup_drop_replaced(app, &kept);
    if (refuses_reply_route && !kept.is_chosen)
        return true;
    if (refuses_reply_route && route_from_spec(&asked, kept.asked.text, IGNORED))
        contact_drop_route(&kept, &asked);
    return carry_over(app, &kept, &match->ledger, routes);
}

static bool adopt_routes(App *app, Txn *txn, StoredMatch *match, Route *made) {
    Contact contact;
    Routes routes;
    if (args_has(&app->args, OPT_NO_REPLY_ROUTE))
        match->ledger.reply.offered.text[0] = '\0';
    if (!default_routes_load(&app->store, &routes, &app->error))
        return false;
    if (!inherit(app, txn, match, &routes) || !recall_inviter(app, match, &contact, &routes))
        return false;
    if (!setup_routes_for(app, &contact, &routes, made) ||
        !setup_reply_route(app, made, &match->ledger.reply.shared))
        return false;
    return delivery_add_routes(match, &routes, &app->error) &&
           reply_route_adopt(match, &app->error);
}

bool acceptance_set_up(App *app, Txn *txn, StoredMatch *match, Route *made) {
    return adopt_routes(app, txn, match, made) && person_note_start(txn, match, &app->error);
}

bool acceptance_route_refusal(App *app, StoredMatch *match) {
    Contact contact;
    return load_inviter(app, match, &contact) &&
           delivery_add_routes(match, &contact.routes, &app->error);
}

bool acceptance_add_sources(App *app, const StoredMatch *match, Names *specs) {
    Contact contact;
    Routes offered = {.count = 1};
    if (route_from_spec(&offered.items[0], match->ledger.reply.offered.text, IGNORED))
        routes_add_sources(specs, &offered);
    if (!person_name(match))
        return true;
    if (!contact_load(&app->store, person_name(match), &contact, &app->error))
        return false;
    if (person_plays(&contact, match))
        routes_add_sources(specs, &contact.routes);
    return true;
}

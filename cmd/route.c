/* route: listing, adding, removing and testing the routes of a match.
 *
 * A function here that is given no match works on the default routes. */

#include "cmd/commands.h"
#include "cmd/transport/post.h"
#include "store/delivery/findings.h"
#include "store/match/guest.h"
#include "store/match/observe.h"

static bool current_routes(App *app, const StoredMatch *match, Routes *routes) {
    if (!match)
        return default_routes_load(&app->store, routes, &app->error);
    ledger_routes(&match->ledger, routes);
    return true;
}

static void reply_with(App *app, const StoredMatch *match, const Routes *routes) {
    if (match)
        app_reply(app, state_full(match));
    else
        json_set(app->reply, "routes", state_routes(routes));
}

static bool list(App *app, const StoredMatch *match) {
    Routes routes;
    if (!current_routes(app, match, &routes))
        return false;
    if (routes.count == 0)
        app_print(app, "No routes. Add one: grasshopper route %s add --webhook URL\n",
                  match ? match->name : "--default");
    else if (!match)
        app_print(app, "New matches start with:\n");
    for (size_t i = 0; i < routes.count; i++)
        app_print(app, "%zu. %s\n", i + 1,
                  match ? screen_route(match, &match->ledger.routes.items[i])
                        : route_label(&routes.items[i]).text);
    reply_with(app, match, &routes);
    return true;
}

static bool choose(App *app, const StoredMatch *match, const Routes *routes, const Routes *named,
                   Routes *chosen) {
    const char *lister = formatted("route %s list", match ? match->name : "--default");
    return setup_choose_routes(app, routes, named, lister, chosen);
}

/* Changing. `routes` are the current ones, which for the defaults are what is saved. */

static bool change_guest(App *app, Txn *txn, StoredMatch *match) {
    Route route;
    if (match && stored_is_in_event(match))
        return app_refuse(app, ERR_BAD_ROUTE, "a guest has one address for all of an event",
                          "grasshopper contact add NAME --guest --mail ADDRESS");
    if (!match || stored_header(match)->kind != MATCH_GUEST)
        return FAIL(&app->error, ERR_BAD_ROUTE, "--guest is for a match that was started with it");
    Address old = match->ledger.guest.address;
    if (old.text[0] && link_exists(&match->links[LINK_GUEST]))
        app_print(app,
                  "Their link went to the old address too. If that was someone else's:\n"
                  "  grasshopper link %s --revoke\n",
                  match->name);
    return setup_guest_route(app, &route) &&
           guest_move_to(match, opponent(match->game.host), &route, &app->error) &&
           person_note_move(txn, match, formatted("mail+%s", old.text), route_spec(&route).text,
                            &app->error);
}

static bool add(App *app, Txn *txn, StoredMatch *match, Routes *routes, const Routes *named) {
    Error *error = &app->error;
    bool offered = app_has(app, OPT_OFFERED);
    if (offered && !(match && match->ledger.reply.offered.text[0]))
        return FAIL(error, ERR_BAD_ROUTE, "the opponent has offered no reply route");
    if ((named->count == 0 && !offered) || app->args.count > 0)
        return app_misused(app, "name the route with an option, such as --webhook URL");
    if (app_has(app, OPT_GUEST) && !change_guest(app, txn, match))
        return false;
    if (!match)
        return routes_add_all(routes, named, error);
    FOR_EACH (route, named)
        if (match->ledger.is_observed && !source_read_again(&app->store, route, error))
            return false;
    delivery_note_mended(match);
    bool could_fetch = ledger_has_two_way_route(&match->ledger);
    if (!delivery_add_routes(match, named, error) || !person_note_routes(txn, match, named, error))
        return false;
    /* A turn that lies on the match's first shared route could not be had before now. */
    if (!could_fetch && ledger_has_two_way_route(&match->ledger))
        (void)observe_fetch(match, match->now);
    if (!offered)
        return true;
    ReplyRoutes before = match->ledger.reply;
    return reply_route_adopt(match, error) &&
           person_note_move(txn, match, before.outdated.text, before.offered.text, error);
}

static bool drop(App *app, Txn *txn, StoredMatch *match, Routes *routes, const Routes *named) {
    Routes chosen;
    if (named->count == 0 && app->args.count == 0 && routes->count > 1)
        return app_misused(app, "say which route to remove, by its number in the list");
    if (!choose(app, match, routes, named, &chosen))
        return false;
    FOR_EACH (route, &chosen)
        if (match)
            delivery_remove_route(match, route);
        else
            routes_remove(routes, route);
    return !match || person_forget_routes(txn, match, &chosen, &app->error);
}

typedef struct {
    KeyText key;
    RouteText route;
} Offer;

/* An opponent with a new reply route offers it in each match, so agreeing once agrees in all. */
static bool adopt_same_offer(App *app, StoredMatch *match, void *context) {
    const Offer *offer = context;
    Txn txn;
    if (!stored_is_in_play(match) || !stored_is_against(match, offer->key.text) ||
        !same_text(match->ledger.reply.offered.text, offer->route.text))
        return true;
    bool ok = app_open(app, &txn, match) &&
              (!same_text(match->ledger.reply.offered.text, offer->route.text) ||
               reply_route_adopt(match, &app->error));
    if (!txn_close(&txn, match, ok, &app->error))
        return false;
    app_print(app, "%s goes there too.\n", match->name);
    return true;
}

static bool save_change(App *app, StoredMatch *match, bool adds, const Routes *named) {
    Routes routes;
    AUTO(Txn) txn = {0};
    bool opened = match ? app_open(app, &txn, match) : app_begin(app, &txn);
    if (!opened || !current_routes(app, match, &routes))
        return false;
    if (adds ? !add(app, &txn, match, &routes, named) : !drop(app, &txn, match, &routes, named))
        return false;
    return match ? txn_save(&txn, match, &app->error)
                 : default_routes_save(&app->store, &routes, &app->error);
}

static bool change(App *app, StoredMatch *match, bool adds, const Routes *named) {
    bool is_offer = match && person_name(match) && app_has(app, OPT_OFFERED);
    Offer offer = {0};
    if (is_offer)
        offer = (Offer){match->copy.signatures[opponent(stored_seat(match))].key,
                        match->ledger.reply.offered};
    if (!save_change(app, match, adds, named) || !list(app, match))
        return false;
    if (is_offer && !pick_each(app, PICK_AS_STORED, adopt_same_offer, &offer))
        return false;
    if (match && person_name(match) && !is_offer)
        app_print(
            app,
            "That is for this match alone; 'grasshopper contact' changes a person's routes.\n");
    if (adds && named->count > 0 && route_type(named->items)->is_chat)
        app_say(app, "The chat will get %s, and %s. 'route test' posts a trial.",
                !match || match->role ? "your moves and your remarks" : "this match's moves",
                named->items->mentions.lines[0] ? "ping whom you have mentioned"
                                                : "ping nobody without --mention");
    if (adds && match && delivery_is_pending(match))
        app_print(app, "Deliver what is pending with: grasshopper send %s\n", match->name);
    return true;
}

/* Testing */

/* A route that passes the test gets a fresh start, even one that was switched off. */
static bool revive(App *app, StoredMatch *match, const Route *route) {
    const RouteState *state = ledger_find(&match->ledger, route);
    Txn txn;
    if (!state || !state->problem[0])
        return true;
    bool opened = app_open(app, &txn, match);
    delivery_revive_route(match, route);
    return txn_close(&txn, match, opened, &app->error);
}

/* Returns whether the route was reached. */
static bool test_route(App *app, Post *post, const Route *route, cJSON *results) {
    Outcome outcome = {0};
    bool reached = post_test(post, route, &outcome);
    cJSON *result = cJSON_CreateObject();
    json_set_text(result, "label", route_label(route).text);
    json_set_bool(result, "reached", reached);
    if (reached) {
        app_print(app, "%s: reached\n", route_label(route).text);
    } else {
        json_set(result, "problem", state_error(&outcome.error));
        app_warn(app, "%s: %s", route_label(route).text, outcome.error.message);
        app_raise(app, STATUS_UNDELIVERED);
    }
    json_append(results, result);
    return reached;
}

static bool test(App *app, StoredMatch *match, const Routes *named) {
    Routes routes, chosen;
    if (!current_routes(app, match, &routes) || !choose(app, match, &routes, named, &chosen) ||
        !app_load_settings(app))
        return false;
    AUTO(Post) post = {.store = &app->store, .settings = &app->settings};
    cJSON *results = cJSON_CreateArray();
    bool ok = true;
    FOR_EACH (route, &chosen)
        if (ok && test_route(app, &post, route, results) && match)
            ok = revive(app, match, route);
    reply_with(app, match, &routes);
    json_set(app->reply, "tested", results);
    return ok;
}

/* An organiser who names no one match may mean the event's own chat. Returns false. */
static bool point_to_club_chat(App *app, const char *word) {
    StoredEvent stored;
    if (app_has(app, OPT_WEBHOOK) && stored_event_find(&app->store, word, &stored, IGNORED) &&
        stored_event_is_ours(&stored))
        error_hint(&app->error,
                   "name one match; or for the club's chat: grasshopper event add %s --webhook URL",
                   stored.name);
    return false;
}

bool cmd_route(App *app) {
    const char *word = NULL;
    RouteWishes wishes;
    AUTO(StoredMatch) picked = {0};
    StoredMatch *match = app_has(app, OPT_DEFAULT) ? NULL : &picked;
    if (app->args.count > 0 && !is_among(app->args.words[0], "list add remove test"))
        word = app_shift(app);
    const char *verb = app->args.count ? app_shift(app) : "list";
    if (!word && is_among(verb, "list add")) /* these take no word of their own */
        word = app_shift(app);
    bool says_more = app->args.count > 0 || (app->args.given & ROUTE_OPTIONS);
    bool lists = is_among(verb, "list") && !says_more, adds = is_among(verb, "add");
    if (!lists && !is_among(verb, "add remove test"))
        return app_misused(app, "say list, add, remove or test");
    if (word && strstr(word, "://"))
        return app_misused(app, "put an option before the URL, such as --webhook");
    if (word && !match)
        return app_misused(app, "give a match or --default, not both");
    if (!setup_routes(app, &wishes))
        return false;
    if (match && !pick_match(app, word, stored_is_live, match))
        return point_to_club_chat(app, word);
    if (match && !setup_check_mentions(app, stored_header(match)))
        return false;
    if (lists)
        return list(app, match);
    if (is_among(verb, "test"))
        return test(app, match, &wishes.named);
    if (!change(app, match, adds, &wishes.named))
        return false;
    if (adds)
        setup_tell_topic(app, &wishes.made);
    if (adds && match && delivery_is_pending(match))
        app_say(app, "Your next move or 'grasshopper sync' sends what is not delivered.");
    return true;
}

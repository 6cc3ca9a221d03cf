#include <string.h>

#include "cmd/cli/act.h"
#include "cmd/cli/setup.h"
#include "cmd/commands.h"
#include "cmd/post/post.h"
#include "cmd/view/screen.h"
#include "cmd/view/state.h"
#include "core/base/scan.h"
#include "store/match/delivery.h"
#include "store/match/guest.h"
#include "store/match/txn.h"
#include "store/route/contact.h"

typedef enum { LIST, ADD, REMOVE, TEST } Verb;

static const char *const verbs[] = {"list", "add", "remove", "test"};

/* The default routes are handled as the ledger of a match that does not exist. */
static bool is_default(const App *app) {
    return args_has(&app->args, OPT_DEFAULT);
}

static bool load(App *app, const char *word, bool locked) {
    Ledger *ledger = &app->file.ledger;
    Routes routes;
    if (!is_default(app))
        return locked ? pick_as_stored(app, word, stored_is_live)
                      : pick_match(app, word, stored_is_live);
    if (!default_routes_load(&app->store, &routes, &app->error))
        return false;
    for (size_t i = 0; i < routes.count; i++)
        ledger->routes[i] = (RouteState){.route = routes.items[i], .opened = true};
    ledger->route_count = routes.count;
    return true;
}

static bool save(App *app) {
    StoredMatch *file = &app->file;
    Routes routes;
    ledger_routes(&file->ledger, &routes);
    if (is_default(app))
        return default_routes_save(&app->store, &routes, &app->error);
    return shelf_save_ledger(&app->store, file, app->now, &app->error) &&
           (file->copy.game.phase != PHASE_PLAYING ||
            txn_remember_opponent(&(Txn){&app->store}, file, &app->error));
}

static void reply(App *app) {
    app_reply(app, is_default(app) ? cJSON_CreateObject() : state_full(&app->file));
    if (is_default(app))
        json_set(app->reply, "routes", state_routes(&app->file));
}

static bool list(App *app) {
    const StoredMatch *file = &app->file;
    if (file->ledger.route_count == 0)
        buffer_printf(&app->out, "No routes. Add one: grasshopper route %s add --webhook URL\n",
                      is_default(app) ? "--default" : file->name);
    else if (is_default(app))
        buffer_add(&app->out, "New matches start with:\n");
    for (size_t i = 0; i < file->ledger.route_count; i++) {
        const RouteState *state = &file->ledger.routes[i];
        buffer_printf(&app->out, "%zu. ", i + 1);
        if (is_default(app))
            buffer_add(&app->out, route_label(&state->route).text);
        else
            screen_add_route(&app->out, file, state);
        buffer_add_char(&app->out, '\n');
    }
    reply(app);
    return true;
}

/* The guest has a new address, and is sent the match as it stands. */
static bool change_guest(App *app) {
    Ledger *ledger = &app->file.ledger;
    if (app->file.copy.log.header.kind != MATCH_GUEST)
        return FAIL(&app->error, ERR_BAD_ROUTE, "--guest is for a match that was started with it");
    for (size_t i = ledger->route_count; i-- > 0;)
        if (ledger_is_guest(ledger, &ledger->routes[i].route))
            ledger_remove(ledger, i);
    return setup_guest(app, ledger) &&
           guest_answer(ledger, "Your match goes on at this address.", "");
}

static bool add(App *app, const Routes *routes, const Route *made) {
    bool offered = args_has(&app->args, OPT_OFFERED);
    if (offered && !app->file.ledger.offered.text[0])
        return FAIL(&app->error, ERR_BAD_ROUTE, "the opponent has offered no reply route");
    if ((routes->count == 0 && !offered) || app->args.count > 0)
        return command_misused(app, "route",
                               "name the route with an option, such as --webhook URL");
    if (args_has(&app->args, OPT_GUEST) && !change_guest(app))
        return false;
    for (size_t i = 0; i < routes->count; i++)
        if (!delivery_add_route(&app->file, &routes->items[i], &app->error))
            return false;
    if ((offered && !delivery_adopt_offered(&app->file, &app->error)) || !save(app) || !list(app))
        return false;
    if (delivery_is_pending(&app->file))
        buffer_printf(&app->out, "Deliver what is owed with: grasshopper send %s\n",
                      app->file.name);
    setup_tell_topic(app, made);
    return true;
}

/* Marks the routes that were named, by number or as they were added. */
static bool choose(App *app, const Routes *routes, bool chosen[static MAX_ROUTES]) {
    Ledger *ledger = &app->file.ledger;
    bool known = ledger->route_count > 0;
    for (size_t i = 0; i < ledger->route_count; i++)
        chosen[i] = routes->count == 0 && app->args.count == 0;
    for (size_t i = 0; known && i < routes->count; i++) {
        const RouteState *state = ledger_find(ledger, &routes->items[i]);
        known = state != NULL;
        if (known)
            chosen[state - ledger->routes] = true;
    }
    for (int i = 0; known && i < app->args.count; i++) {
        int64_t number;
        known =
            parse_number(app->args.words[i], (int64_t)ledger->route_count, &number) && number > 0;
        if (known)
            chosen[number - 1] = true;
    }
    if (known)
        return true;
    error_set(&app->error, ERR_BAD_ROUTE, "there is no such route");
    return FAIL_HINT(&app->error, "'grasshopper route %s list' shows the routes and their numbers",
                     is_default(app) ? "--default" : app->file.name);
}

static bool remove_routes(App *app, const Routes *routes) {
    Ledger *ledger = &app->file.ledger;
    bool chosen[MAX_ROUTES] = {false};
    if (routes->count == 0 && app->args.count == 0 && ledger->route_count > 1)
        return command_misused(app, "route",
                               "say which route to remove, by its number in the list");
    if (!choose(app, routes, chosen))
        return false;
    for (size_t i = ledger->route_count; i-- > 0;)
        if (chosen[i])
            ledger_remove(ledger, i);
    return save(app) && list(app);
}

/* A route that passes the test gets a fresh start, even one that was switched off. */
static bool revive(App *app, const Route *route) {
    StoredMatch *file = &app->file;
    bool ok = store_lock(&app->store, &app->error) &&
              store_load_match(&app->store, file->name, file, &app->error);
    RouteState *state = ok ? ledger_find(&file->ledger, route) : NULL;
    if (state) {
        route_forget_failures(state);
        ok = save(app);
    }
    store_unlock(&app->store);
    return ok;
}

static bool test_route(App *app, Post *post, const RouteState *state, cJSON *results) {
    Route route = state->route;
    Outcome outcome = {0};
    Notice notice;
    notice_of_route_test(&notice, app->now);
    bool reached = post_send(post, &route, &notice, &outcome) &&
                   (route.kind != ROUTE_MAIL || post_test_mailboxes(post, &outcome));
    cJSON *result = cJSON_CreateObject();
    json_set_text(result, "label", route_label(&route).text);
    json_set_bool(result, "reached", reached);
    if (reached) {
        buffer_printf(&app->out, "%s: reached\n", route_label(&route).text);
    } else {
        json_set(result, "problem", state_error(&outcome.error));
        app_warn(app, "%s: %s", route_label(&route).text, outcome.error.message);
        app_raise(app, STATUS_UNDELIVERED);
    }
    json_append(results, result);
    return !reached || !state->problem[0] || revive(app, &route);
}

static bool test(App *app, const Routes *routes) {
    const Ledger *ledger = &app->file.ledger;
    bool chosen[MAX_ROUTES] = {false};
    if (!choose(app, routes, chosen) || !app_load_settings(app))
        return false;
    Post post = {.store = &app->store, .settings = &app->settings};
    cJSON *results = cJSON_CreateArray();
    bool ok = true;
    for (size_t i = 0; ok && i < ledger->route_count; i++)
        ok = !chosen[i] || test_route(app, &post, &ledger->routes[i], results);
    post_release(&post);
    reply(app);
    json_set(app->reply, "tested", results);
    return ok;
}

bool cmd_route(App *app) {
    const char *word = NULL;
    Routes routes = {.count = 0};
    Route made = {0};
    if (app->args.count > 0 && find_word(app->args.words[0], verbs, COUNT_OF(verbs)) < 0)
        word = args_shift(&app->args);
    int verb = app->args.count ? find_word(args_shift(&app->args), verbs, COUNT_OF(verbs)) : LIST;
    if (verb < 0 || (verb == LIST && (app->args.count > 0 || (app->args.given & ROUTE_OPTIONS))))
        return command_misused(app, "route", "say list, add, remove or test");
    if (word && is_default(app))
        return command_misused(app, "route", "give a match or --default, not both");
    if (!setup_routes(app, &routes, &made) ||
        ((verb == ADD || verb == REMOVE) && !store_lock(&app->store, &app->error)) ||
        !load(app, word, verb == ADD || verb == REMOVE))
        return false;
    return verb == LIST     ? list(app)
           : verb == ADD    ? add(app, &routes, &made)
           : verb == REMOVE ? remove_routes(app, &routes)
                            : test(app, &routes);
}

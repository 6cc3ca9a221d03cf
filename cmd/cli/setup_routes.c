/* The part of the set-up that reads the ROUTE options. */
#include "cmd/cli/setup.h"

#include "core/base/scan.h"
#include "store/match/seat.h"

static bool parse_route(const Option *option, Route *route, bool *made_topic, Error *error) {
    if (option->id == OPT_WEBHOOK)
        return route_from_webhook(route, option->value, made_topic, error);
    if (option->id == OPT_MAIL)
        return route_from_address(route, option->value, error);
    return route_from_folder(route, option->value, error);
}

static bool add_mentions(App *app, Route *route) {
    Mention mention;
    for (int i = 0; i < app->args.option_count; i++) {
        const Option *option = &app->args.options[i];
        if (option->id == OPT_MENTION &&
            !(mention_parse(&mention, option->value, &app->error) &&
              mentions_add(&route->mentions, route_type(route), &mention, &app->error)))
            return false;
    }
    return true;
}

static bool add_route(App *app, const Option *option, Routes *routes, Route *made,
                      bool *mentioned) {
    Route route;
    bool made_topic = false;
    if (!parse_route(option, &route, &made_topic, &app->error))
        return false;
    if (made_topic)
        *made = route;
    bool pings = route_type(&route)->style.id_letters;
    *mentioned |= pings;
    return (!pings || add_mentions(app, &route)) && routes_add(routes, &route, &app->error);
}

bool setup_routes(App *app, Routes *routes, Route *made) {
    bool mentioned = false;
    for (int i = 0; i < app->args.option_count; i++) {
        const Option *option = &app->args.options[i];
        if ((TARGET_OPTIONS >> option->id & 1) && !add_route(app, option, routes, made, &mentioned))
            return false;
    }
    if (mentioned || !args_has(&app->args, OPT_MENTION))
        return true;
    error_set(
        &app->error, ERR_USAGE,
        "--mention goes with the --webhook of a chat; Gotify, ntfy and plain JSON ping nobody");
    return FAIL_HINT(
        &app->error,
        "if the URL is a chat's, put its style before it, as in rocketchat+https://...");
}

bool setup_check_mentions(App *app, const Header *header) {
    Mention mention;
    for (int i = 0; i < app->args.option_count; i++) {
        const Option *option = &app->args.options[i];
        if (option->id == OPT_MENTION && mention_parse(&mention, option->value, IGNORED) &&
            mention.player[0] && seat_named(header, mention.player) == NOBODY)
            return FAIL(&app->error, ERR_BAD_ROUTE,
                        "--mention names %s, but the players are %s and %s", mention.player,
                        header->players[WHITE], header->players[BLACK]);
    }
    return true;
}

bool setup_choose_routes(App *app, const Routes *routes, const Routes *named, const char *lister,
                         Routes *chosen) {
    bool known = routes->count > 0;
    *chosen = *routes;
    if (named->count > 0 || app->args.count > 0)
        chosen->count = 0;
    for (size_t i = 0; known && i < named->count; i++) {
        size_t index = routes_index(routes, &named->items[i]);
        known = index < routes->count && routes_add(chosen, &routes->items[index], &app->error);
    }
    for (int i = 0; known && i < app->args.count; i++) {
        int64_t number;
        known = parse_number(app->args.words[i], (int64_t)routes->count, &number) && number > 0 &&
                routes_add(chosen, &routes->items[number - 1], &app->error);
    }
    if (known)
        return true;
    error_set(&app->error, ERR_BAD_ROUTE, "there is no such route");
    return FAIL_HINT(&app->error, "'grasshopper %s' shows the routes and their numbers", lister);
}

bool setup_guest_route(App *app, Route *route) {
    const char *address = args_value(&app->args, OPT_MAIL);
    return address
               ? route_from_address(route, address, &app->error)
               : FAIL(&app->error, ERR_USAGE, "--guest needs the guest's address: --mail ADDRESS");
}

bool setup_wishes(App *app, RouteWishes *wishes) {
    const char *reply = args_value(&app->args, OPT_REPLY_TO);
    *wishes = (RouteWishes){.names_reply = reply,
                            .refuses_offer = args_has(&app->args, OPT_NO_REPLY_ROUTE)};
    if (!setup_routes(app, &wishes->named, &wishes->made))
        return false;
    if (!reply && !wishes->made.target[0] && args_has(&app->args, OPT_MAIL))
        reply = settings_text(&app->settings, SETTING_MAIL_FROM);
    Option option = {reply && strstr(reply, "://") ? OPT_WEBHOOK : OPT_MAIL, reply};
    Route route = wishes->made;
    bool lacks_topic = false;
    if (reply && !parse_route(&option, &route, &lacks_topic, &app->error))
        return false;
    if (lacks_topic)
        return FAIL(&app->error, ERR_BAD_ROUTE, "--reply-to needs the topic in an ntfy URL");
    if (route.target[0])
        wishes->reply = route_shared_spec(&route);
    return strlen(wishes->reply.text) <= MAX_REPLY_ROUTE ||
           FAIL(&app->error, ERR_LIMIT, "a reply route has a limit of %d bytes", MAX_REPLY_ROUTE);
}

void setup_tell_topic(App *app, const Route *made) {
    if (made->target[0])
        buffer_printf(&app->out, "\nTo have your phone ring, subscribe in the ntfy app to\n  %s\n",
                      strchr(route_shared_spec(made).text, '+') + 1);
}

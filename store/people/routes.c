/* The part of route.h that is about a list of routes. */

#include "core/base/scan.h"
#include "store/people/route.h"

size_t routes_index(const Routes *routes, const Route *route) {
    size_t i = 0;
    while (i < routes->count && !route_equal(&routes->items[i], route))
        i++;
    return i;
}

bool routes_add(Routes *routes, const Route *route, Error *error) {
    size_t i = routes_index(routes, route);
    if (i == MAX_ROUTES)
        return FAIL(error, ERR_LIMIT, "there is a limit of %d routes", MAX_ROUTES);
    routes->items[i] = *route;
    routes->count += i == routes->count;
    return true;
}

bool routes_add_all(Routes *routes, const Routes *more, Error *error) {
    for (size_t i = 0; i < more->count; i++)
        if (!routes_add(routes, &more->items[i], error))
            return false;
    return true;
}

bool routes_include_all(Routes *routes, const Routes *more, Error *error) {
    for (const Route *route = more->items; route < more->items + more->count; route++)
        if (routes_index(routes, route) == routes->count && !routes_add(routes, route, error))
            return false;
    return true;
}

void routes_remove(Routes *routes, const Route *route) {
    size_t index = routes_index(routes, route);
    if (index < routes->count)
        array_remove(routes->items, &routes->count, index, sizeof *route);
}

void routes_add_sources(Names *specs, const Routes *routes) {
    for (const Route *route = routes->items; route < routes->items + routes->count; route++)
        if (route_is_source(route))
            names_include(specs, route_spec(route).text);
}

void routes_of_mailboxes(Routes *routes, const Settings *settings) {
    routes->count = 0;
    for (RouteKind kind = 0; kind < ROUTE_KIND_COUNT; kind++) {
        const char *target = settings_text(settings, route_types[kind].setting);
        Route route = {kind};
        if (route_types[kind].target == TARGET_MAILBOX && target &&
            copy_text(route.target, sizeof route.target, target))
            routes->items[routes->count++] = route;
    }
}

cJSON *routes_to_json(const Routes *routes) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < routes->count; i++)
        json_append(array, route_to_json(&routes->items[i]));
    return array;
}

bool routes_from_json(Routes *routes, const cJSON *array, Error *error) {
    const cJSON *item;
    Route route;
    cJSON_ArrayForEach (item, array) {
        if (!route_from_json(&route, item, error) || !routes_add(routes, &route, error))
            return false;
    }
    return true;
}

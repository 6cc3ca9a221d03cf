#include "cmd/sync/fetch.h"

#include "cmd/view/words.h"
#include "store/event/stored_event.h"
#include "store/people/contact.h"

bool fetch_add_standing_sources(App *app, Names *specs, Error *error) {
    Routes routes;
    if (!default_routes_load(&app->store, &routes, error))
        return false;
    routes_add_sources(specs, &routes);
    contacts_add_sources(specs, &app->store);
    routes_of_mailboxes(&routes, app_settings_or_defaults(app));
    routes_add_sources(specs, &routes);
    return true;
}

bool fetch_has_source(App *app, const StoredMatch *match) {
    bool is_local = stored_is_local(match); /* so no setting matters */
    return sources_exist(match, is_local ? &app->settings : app_settings_or_defaults(app));
}

/* What is damaged is left to `sync` and `verify`. */
bool fetch_may_bring_matches(App *app) {
    AUTO(Names) found = {0};
    (void)fetch_add_standing_sources(app, &found, IGNORED);
    (void)stored_event_list(&app->store, &found, IGNORED);
    return found.count > 0;
}

void fetch_add_match(App *app, const StoredMatch *match) {
    if (!fetch_has_source(app, match))
        return;
    names_include(&app->sync->to_advance, match->name);
    sync_add_sources_of(app->sync, match, SOURCES_USUAL);
}

bool fetch_is_wanted_to_show(const App *app) {
    if (app_has(app, OPT_FETCH))
        return true;
    return !app_has(app, OPT_OFFLINE) && !app_has(app, OPT_WAITING) && !app->json &&
           !app->at_prompt;
}

bool fetch_is_needed(const App *app, FetchScope scope) {
    return scope.is_whole_store || app->sync->hosts.count > 0;
}

const char *fetch_age(Time fetched) {
    Time age = time_now() - fetched;
    if (!fetched)
        return "from before any fetch";
    return formatted("as of the last fetch, %s ago", age < MINUTE ? "moments" : words_span(age));
}

bool fetch_briefly(App *app, FetchScope scope) {
    if (!fetch_is_needed(app, scope))
        return true;
    return app->network ? app->network->fetch_briefly(app, scope) : helper_take_over(app);
}

bool fetch_named_folder(App *app, Names *matches, Error *why_none) {
    const char *path = app_value(app, OPT_FOLDER);
    Route folder;
    if (!app->network)
        return helper_take_over(app);
    bool is_named = path ? route_from_folder(&folder, path, &app->error)
                         : route_from_repository(&folder, app_value(app, OPT_GIT), &app->error);
    return is_named && app_load_settings(app) &&
           app->network->find_invitations(app->sync, &folder, matches, why_none);
}

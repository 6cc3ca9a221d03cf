#include "cmd/sync/fetch.h"

#include "cmd/cli/helper.h"
#include "cmd/sync/visit.h"
#include "cmd/view/words.h"
#include "store/event/stored_event.h"
#include "store/match/clock_notes_file.h"
#include "store/match/sources.h"
#include "store/people/contact.h"

/* Whether there is anything to fetch */

bool fetch_has_source(App *app, const StoredMatch *match) {
    bool is_local = match->copy.log.header.kind == MATCH_LOCAL; /* so no setting matters */
    return sources_exist(match, is_local ? &app->settings : app_settings_or_defaults(app));
}

static bool has_any_source(const Routes *routes) {
    for (size_t i = 0; i < routes->count; i++)
        if (route_is_source(&routes->items[i]))
            return true;
    return false;
}

/* What is damaged is left to `sync` and `verify`. */
bool fetch_may_bring_matches(App *app) {
    AUTO(Names) events = {0};
    Routes routes;
    AUTO(Names) specs = {0};
    return settings_name_mailbox(app_settings_or_defaults(app)) ||
           (default_routes_load(&app->store, &routes, IGNORED) && has_any_source(&routes)) ||
           (contacts_add_sources(&specs, &app->store, IGNORED) && specs.count > 0) ||
           (stored_event_list(&app->store, &events, IGNORED) && events.count > 0);
}

/* Fetching */

const char *fetch_age(Time synced) {
    Time age = time_now() - synced;
    if (!synced)
        return formatted("from before any fetch");
    return formatted("as of the last fetch, %s ago", age < MINUTE ? "moments" : words_span(age));
}

static bool note_if_older(App *app, StoredMatch *match, void *context) {
    Time *oldest = context;
    if (fetch_has_source(app, match))
        *oldest = time_min(*oldest, match->synced);
    return true;
}

static Time oldest_knowledge(App *app, const FetchPlan *plan) {
    const unsigned flags = PICK_AS_STORED | PICK_QUIETLY;
    Time oldest = TIME_MAX;
    if (plan->is_whole_store)
        (void)pick_each(app, flags, note_if_older, &oldest); /* the command reports a failure */
    else
        (void)pick_each_of(app, &plan->matches, flags, note_if_older, &oldest);
    if (oldest == TIME_MAX && !store_load_last_fetch(&app->store, &oldest, IGNORED))
        oldest = 0;
    return oldest;
}

static void tell_of_missed(App *app, const FetchPlan *plan) {
    const Names *missed = &app->fetched.missed;
    Route route;
    if (missed->count == 0 || !route_from_spec(&route, missed->items[0], IGNORED))
        return;
    const char *age = fetch_age(oldest_knowledge(app, plan));
    if (app->fetched.has_spared)
        app_warn(app, "this is %s; status does not ask a server so often", age);
    else
        app_warn(app, "cannot fetch from %s%s, so this is %s; 'grasshopper sync' says why",
                 route_label(&route).text, missed->count > 1 ? " and others" : "", age);
}

bool fetch_plan_is_empty(const FetchPlan *plan) {
    return !plan->is_whole_store && plan->sources.count == 0;
}

bool fetch_run(App *app, const FetchPlan *plan) {
    Fetched *fetched = &app->fetched;
    Status status = app->status;
    if (fetch_plan_is_empty(plan))
        return true;
    if (!app->fetching)
        return helper_take_over(app);
    app_settings_or_defaults(app);
    if (!app->fetching->fetch(app, plan))
        return false;
    tell_of_missed(app, plan);
    names_include_all(&fetched->matches, &plan->matches);
    names_include_all(&fetched->matches, &fetched->changed);
    if (plan->only_shows) {
        app->fetching->follow_up(app, plan->is_whole_store ? NULL : &fetched->matches);
        names_release(&fetched->matches);
    }
    app->status = status;
    return true;
}

void fetch_plan_release(FetchPlan *plan) {
    names_release(&plan->matches);
    names_release(&plan->sources);
}

void fetch_plan_match(App *app, FetchPlan *plan, const StoredMatch *match) {
    if (fetch_has_source(app, match)) {
        names_include(&plan->matches, match->name);
        sources_add(&plan->sources, match, &app->settings);
    }
}

bool fetch_for_store(App *app, bool only_shows) {
    return fetch_run(app, &(FetchPlan){.is_whole_store = true, .only_shows = only_shows});
}

void fetch_follow_up(App *app) {
    Error error = app->error;
    Status status = app->status;
    if (app->fetched.matches.count > 0)
        app->fetching->follow_up(app, &app->fetched.matches);
    app->error = error;
    app->status = status;
}

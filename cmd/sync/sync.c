#include "cmd/sync/sync.h"

#include "cmd/transport/topics.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"

void sync_release(Sync *sync) {
    FOR_EACH (host, &sync->hosts) {
        names_release(&host->matches);
        names_release(&host->sources);
        free(host->watched.items);
    }
    free(sync->hosts.items);
    names_release(&sync->read);
    names_release(&sync->changed);
    names_release(&sync->sending);
    names_release(&sync->as_sent);
    names_release(&sync->summed_up);
    names_release(&sync->left);
    names_release(&sync->to_advance);
    names_release(&sync->alerting);
}

/* What is to be done */

Host *sync_host(Sync *sync, const Route *route) {
    RouteText name = route_host(route);
    FOR_EACH (host, &sync->hosts)
        if (same_text(host->name.text, name.text))
            return host;
    ARRAY_APPEND(&sync->hosts, (Host){name, route->kind});
    return &sync->hosts.items[sync->hosts.count - 1];
}

void sync_watch(Sync *sync, const Route *route, Watched watched, const char *owner) {
    if (!route_is_source(route))
        return;
    Host *host = sync_host(sync, route);
    RouteText spec = route_spec(route);
    host->kind = route->kind;
    watched.source = names_include(&host->sources, spec.text);
    if (watched.mark.text[0] && COPY_TEXT(watched.owner, owner))
        ARRAY_APPEND(&host->watched, watched);
}

bool sync_watch_line(Sync *sync, const char *line, const char *match) {
    Watched watched = {.kind = OF_MATCH};
    Route route;
    if (!scan_text(&line, "- ") && !scan_spaced_word(&line, watched.mark.text, ID_SIZE))
        return false;
    if (!route_from_spec(&route, line, IGNORED))
        return false;
    sync_watch(sync, &route, watched, match);
    return true;
}

void sync_add_specs(Sync *sync, const Names *specs) {
    Route route;
    FOR_EACH_NAME (spec, specs)
        if (route_from_spec(&route, spec, &sync->app->error))
            sync_watch(sync, &route, (Watched){0}, "");
        else
            app_complain(sync->app);
}

void sync_add_sources_of(Sync *sync, const StoredMatch *match, SourceSet set) {
    AUTO(Names) specs = {0}, lines = {0};
    sources_add(&specs, match, &sync->app->settings, set);
    sync_add_specs(sync, &specs);
    sources_add_watched(&lines, match, set);
    FOR_EACH_NAME (line, &lines)
        (void)sync_watch_line(sync, line, match->name); /* a bad spec has just been reported */
}

static const char *name_and_length(const StoredMatch *match) {
    return formatted("%s %u", match->name, game_entries(&match->game));
}

void sync_add_report(Sync *sync, const StoredMatch *match) {
    names_include(&sync->sending, match->name);
    names_include(&sync->as_sent, name_and_length(match));
}

static void add_sending(Sync *sync, const StoredMatch *match, const Route *route) {
    names_include(&sync_host(sync, route)->matches, match->name);
    sync_add_report(sync, match);
}

void sync_add_sending(Sync *sync, const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (delivery_is_due(match, state))
            add_sending(sync, match, &state->route);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_due(match, kind))
            add_sending(sync, match, &match->ledger.links[kind].progress.route);
}

CursorFile source_cursor(const Route *route) {
    RouteText spec = route_spec(route);
    char *specs[] = {spec.text};
    if (!route_type(route)->two_way)
        return (CursorFile){FILE_CURSOR, formatted("%s", spec.text)};
    bool is_topic = route_type(route)->target == TARGET_TOPIC;
    Id stem = id_of(is_topic ? topics_relay((Topics){specs, 1}) : spec.text);
    return (CursorFile){FILE_LISTING, formatted("%s", stem.text)};
}

bool source_read_again(const Store *store, const Route *route, Error *error) {
    CursorFile file = source_cursor(route);
    return (file.kind == FILE_CURSOR && !store_has(store, file.kind, file.stem)) ||
           store_write(store, file.kind, file.stem, "", error);
}

/* What came of it */

bool sync_was_overtaken(const Sync *sync, const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (state->problem[0])
            return false;
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (match->ledger.links[kind].progress.problem[0])
            return false;
    return names_contain(&sync->sending, match->name) &&
           !names_contain(&sync->as_sent, name_and_length(match));
}

size_t sync_count_read(const Sync *sync, const Host *host) {
    size_t count = 0;
    FOR_EACH_NAME (spec, &host->sources)
        count += names_contain(&sync->read, spec);
    return count;
}

bool sync_has_read_all(const Sync *sync) {
    size_t sources = 0;
    FOR_EACH (host, &sync->hosts)
        sources += host->sources.count;
    return sync->read.count >= sources;
}

bool sync_has_read(const Sync *sync, const StoredMatch *match, SourceSet set) {
    return sources_were_read(match, &sync->app->settings, set, &sync->read);
}

/* The beginning of a game is the same on every device, so it needs only a fetch. */
Due sync_limit_to_safe(const Sync *sync, const StoredMatch *match, Due wanted) {
    const App *app = sync->app;
    Doubt doubt = devices_doubt(&app->store, &app->settings, match, &sync->read);
    if (doubt <= DOUBT_UNLIKELY || app_has(app, OPT_YES))
        return wanted;
    if (doubt == DOUBT_NOT_FETCHED)
        return wanted & DUE_UPKEEP;
    return wanted & (DUE_UPKEEP | DUE_BEGINNING | DUE_HOLIDAY | DUE_NEXT_GAME);
}

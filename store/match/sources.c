#include "store/match/sources.h"

#include "core/base/scan.h"
#include "store/match/clock_notes_file.h"

static bool goes_by_mail(const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    const char *reply_route = ledger->reply.shared.text;
    for (size_t i = 0; i < ledger->routes.count; i++)
        if (route_type(&ledger->routes.items[i].route)->target == TARGET_ADDRESS)
            return true;
    return scan_text(&reply_route, "mail+");
}

static bool reads_mailboxes(const StoredMatch *match) {
    return match->copy.log.header.kind != MATCH_LOCAL &&
           (goes_by_mail(match) || !stored_has_source(match));
}

static bool has_route_or_link(const StoredMatch *match) {
    return stored_has_source(match) || link_has_relay(&match->links[LINK_OWN]);
}

bool sources_exist(const StoredMatch *match, const Settings *settings) {
    return has_route_or_link(match) || (reads_mailboxes(match) && settings_name_mailbox(settings));
}

void sources_add(Names *specs, const StoredMatch *match, const Settings *settings) {
    Routes routes = {.count = 0};
    if (stored_is_remote(match))
        ledger_routes(&match->ledger, &routes);
    routes_add_sources(specs, &routes);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        if (kind == LINK_WATCH || !link_has_relay(&match->links[kind]))
            continue;
        Route taps = link_route(&match->links[kind], TOPIC_REQUESTS);
        names_include(specs, route_spec(&taps).text);
    }
    routes_of_mailboxes(&routes, settings);
    if (reads_mailboxes(match))
        routes_add_sources(specs, &routes);
}

bool sources_were_read(const StoredMatch *match, const Settings *settings, const Names *read) {
    AUTO(Names) specs = {0};
    sources_add(&specs, match, settings);
    bool all = specs.count > 0;
    for (size_t i = 0; all && i < specs.count; i++)
        all = names_contain(read, specs.items[i]);
    return all;
}

Time sources_last_read(const Store *store, const StoredMatch *match) {
    Time all = 0;
    if (has_route_or_link(match) || (reads_mailboxes(match) && goes_by_mail(match)))
        (void)store_load_last_fetch(store, &all,
                                    IGNORED); /* the match's own note is then all we know */
    return all < match->copy.log.header.created ? match->ledger.routes.last_fetch
                                                : time_max(all, match->ledger.routes.last_fetch);
}

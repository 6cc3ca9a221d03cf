#include "store/match/sources.h"

#include "core/base/scan.h"
#include "store/match/clock_notes_file.h"

static bool goes_by_mail(const StoredMatch *match) {
    const char *reply_route = match->ledger.reply.shared.text;
    return ledger_has_route_to(&match->ledger, TARGET_ADDRESS) || scan_text(&reply_route, "mail+");
}

static bool uses_mailboxes(const StoredMatch *match) {
    return match->copy.log.header.kind != MATCH_LOCAL &&
           (goes_by_mail(match) || !stored_has_source(match));
}

static bool has_route_or_link(const StoredMatch *match) {
    return stored_has_source(match) || link_has_relay(&match->links[LINK_OWN]);
}

bool sources_exist(const StoredMatch *match, const Settings *settings) {
    return has_route_or_link(match) || (uses_mailboxes(match) && settings_name_mailbox(settings));
}

void sources_add(Names *specs, const StoredMatch *match, const Settings *settings, SourceSet set) {
    static const SourceSet set_of_link[LINK_KIND_COUNT] = {[LINK_GUEST] = SOURCE_GUEST_LINKS,
                                                           [LINK_SECOND_GUEST] = SOURCE_GUEST_LINKS,
                                                           [LINK_OWN] = SOURCE_OWN_LINK};
    FOR_EACH (state, &match->ledger.routes)
        if ((set & SOURCE_ROUTES) && stored_is_remote(match) && route_is_source(&state->route))
            names_include(specs, route_spec(&state->route).text);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        if (!(set & set_of_link[kind]) || !link_has_relay(&match->links[kind]))
            continue;
        Route taps = link_route(&match->links[kind], TOPIC_REQUESTS);
        names_include(specs, route_spec(&taps).text);
    }
    if (((set & SOURCE_MAILBOXES) && match->copy.log.header.kind != MATCH_LOCAL) ||
        ((set & SOURCE_MAILBOXES_IN_USE) && uses_mailboxes(match))) {
        Routes mailboxes;
        routes_of_mailboxes(&mailboxes, settings);
        routes_add_sources(specs, &mailboxes);
    }
}

bool sources_were_read(const StoredMatch *match, const Settings *settings, SourceSet set,
                       const Names *read) {
    AUTO(Names) specs = {0};
    sources_add(&specs, match, settings, set);
    FOR_EACH_NAME (spec, &specs)
        if (!names_contain(read, spec))
            return false;
    return true;
}

Time sources_last_read(const Store *store, const StoredMatch *match) {
    Time own = match->ledger.routes.last_fetch, all = 0;
    /* Where the store's note cannot be read, the match's own is all that we know. */
    if (has_route_or_link(match) || (uses_mailboxes(match) && goes_by_mail(match)))
        (void)store_load_last_fetch(store, &all, IGNORED);
    return all < match->copy.log.header.created ? own : time_max(all, own);
}

void sources_note_read(StoredMatch *match, Time time) {
    match->ledger.routes.last_fetch = time;
    match->synced = time;
}

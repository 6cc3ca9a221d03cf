#include "store/match/sources.h"

#include "store/delivery/delivery.h"
#include "store/match/match_files.h"

static bool goes_by_mail(const StoredMatch *match) {
    const char *reply_route = match->ledger.reply.shared.text;
    return ledger_has_route_to(&match->ledger, TARGET_ADDRESS) || scan_text(&reply_route, "mail+");
}

static bool uses_mailboxes(const StoredMatch *match) {
    return !stored_is_local(match) && (goes_by_mail(match) || !stored_has_source(match));
}

static bool has_route_or_link(const StoredMatch *match) {
    return stored_has_source(match) || link_has_relay(&match->links[LINK_OWN]);
}

bool sources_exist(const StoredMatch *match, const Settings *settings) {
    return has_route_or_link(match) || (uses_mailboxes(match) && settings_name_mailbox(settings));
}

static bool has_link_in(const StoredMatch *match, LinkKind kind, SourceSet set) {
    static const SourceSet set_of_link[LINK_KIND_COUNT] = {[LINK_GUEST] = SOURCE_GUEST_LINKS,
                                                           [LINK_SECOND_GUEST] = SOURCE_GUEST_LINKS,
                                                           [LINK_OWN] = SOURCE_OWN_LINK,
                                                           [LINK_WATCH] = SOURCE_WATCH_LINK};
    return (set & set_of_link[kind]) && link_has_relay(&match->links[kind]);
}

static bool has_route_in(const StoredMatch *match, const Route *route, SourceSet set) {
    return (set & SOURCE_ROUTES) && stored_is_remote(match) && route_is_source(route);
}

static void add_watched(Names *lines, const RouteState *state) {
    const char *mark = state->held.mark.text;
    names_add(lines, formatted("%s %s", mark[0] ? mark : "-", route_spec(&state->route).text));
}

void sources_add_watched(Names *lines, const StoredMatch *match, SourceSet set) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (has_link_in(match, kind, set))
            add_watched(lines, &match->ledger.links[kind].progress);
    FOR_EACH (state, &match->ledger.routes)
        if (has_route_in(match, &state->route, set))
            add_watched(lines, state);
}

void sources_add(Names *specs, const StoredMatch *match, const Settings *settings, SourceSet set) {
    FOR_EACH (state, &match->ledger.routes)
        if (has_route_in(match, &state->route, set))
            names_include(specs, route_spec(&state->route).text);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (has_link_in(match, kind, set))
            link_add_sources(specs, &match->links[kind]);
    if (((set & SOURCE_MAILBOXES) && !stored_is_local(match)) ||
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
    return all < stored_header(match)->created ? own : time_max(all, own);
}

void sources_note_read(StoredMatch *match, Time time) {
    match->ledger.routes.last_fetch = time;
    match->synced = time;
}

/* Other devices */

typedef struct {
    Time met;
    Time behind; /* when it last found that the other one may have played on */
} Devices;

static const JsonField fields[] = {
    JSON_VALUE(Devices, "met", met),
    JSON_VALUE(Devices, "behind", behind),
    {0},
};
static const RecordType devices_record = {FILE_DEVICES, fields, sizeof(Devices)};

/* Where the file is damaged, or only the setting tells of another device, we assume that there has
 * always been one. */
enum { LONG_AGO = 1 };

static Devices load(const Store *store, const Settings *settings) {
    Devices devices = {0};
    bool is_shared = settings_is_on(settings, SETTING_KEY_SHARED);
    if (!is_shared && settings_text(settings, SETTING_KEY_SHARED))
        return devices;
    if (!record_load(store, &devices_record, "", &devices, IGNORED))
        return (Devices){LONG_AGO};
    if (is_shared && !devices.met)
        devices.met = LONG_AGO;
    return devices;
}

Time devices_last_met(const Store *store) {
    return load(store, &(Settings){0}).met;
}

Time devices_load(const Store *store, const Settings *settings) {
    return load(store, settings).met;
}

bool devices_note(const Store *store, Time now, bool may_have_played, Error *error) {
    Devices old;
    if (!record_load(store, &devices_record, "", &old, error) && error->code != ERR_DAMAGED)
        return false;
    Devices devices = {now, may_have_played ? now : old.behind};
    return record_save(store, &devices_record, "", &devices, error);
}

static bool has_restored_link(const StoredMatch *match) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (link_is_for_guest(kind) && link_exists(&match->links[kind]) &&
            match->ledger.links[kind].is_restored)
            return true;
    return false;
}

Doubt devices_doubt(const Store *store, const Settings *settings, const StoredMatch *match,
                    const Names *read) {
    Devices devices = load(store, settings);
    bool is_restored = has_restored_link(match);
    if (!is_restored && (!devices.met || !stored_is_remote(match)))
        return DOUBT_NONE;
    if (!sources_were_read(match, settings, SOURCES_OF_TURNS, read))
        return DOUBT_NOT_FETCHED;
    if (is_restored)
        return DOUBT_FORGOTTEN;
    if (stored_seat(match) == NOBODY)
        return DOUBT_NONE;
    if (ledger_has_two_way_route(&match->ledger))
        return stored_has_intact_route(match) ? DOUBT_NONE : DOUBT_FORGOTTEN;
    if (stored_last_change(match) > devices.met)
        return DOUBT_NONE;
    return stored_last_change(match) > devices.behind ? DOUBT_UNLIKELY : DOUBT_NO_ROUTE;
}

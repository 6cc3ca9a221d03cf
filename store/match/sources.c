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

static const JsonField fields[] = {
    JSON_VALUE(Devices, "copied", copied),
    JSON_VALUE(Devices, "met", met),
    {0},
};

static const RecordType devices_record = {FILE_DEVICES, fields, sizeof(Devices)};

/* Where the file is damaged, or only the setting tells of another device, we assume that there has
 * always been one. */
static const Devices long_since = {1, 1};

Devices devices_load(const Store *store, const Settings *settings) {
    bool is_set = settings_text(settings, SETTING_KEY_SHARED);
    if (is_set && !settings_is_on(settings, SETTING_KEY_SHARED))
        return (Devices){0};
    Devices devices;
    if (!record_load(store, &devices_record, "", &devices, IGNORED) || (is_set && !devices.met))
        return long_since;
    return devices;
}

bool devices_note(const Store *store, Devices news, Error *error) {
    Devices old;
    if (!record_load(store, &devices_record, "", &old, error)) {
        if (error->code != ERR_DAMAGED)
            return false;
        old = long_since;
    }
    if (old.copied)
        news.copied = time_min(old.copied, news.copied);
    news.met = time_max(old.met, news.met);
    return record_save(store, &devices_record, "", &news, error);
}

/* A folder keeps every turn, so it would show another device's. But a folder that lacks the file
 * which we wrote there may be a drive that is not mounted. */
static bool has_working_folder(const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes) {
        bool has_written = state->sent.of[stored_signing_seat(match)] > 0 || state->receipted > 0;
        if (route_type(&state->route)->target == TARGET_FOLDER &&
            (!has_written || !file_is_absent(delivery_folder_file(match, &state->route))))
            return true;
    }
    return false;
}

/* Relays expire messages. Trust one only if we have polled it without a gap since the match last
 * changed, or since there has been another device. */
static bool has_watched_relay(const Store *store, Devices devices, const StoredMatch *match) {
    Time changed = time_max(match->ledger.routes.last_arrival, stored_last_change(match));
    return ledger_has_route_to(&match->ledger, TARGET_TOPIC) &&
           time_max(devices.copied, changed) >= store_fetched_without_gap_since(store, match->now);
}

static bool has_signed_since(const StoredMatch *match, Time time) {
    const Chain *ours = &match->copy.log.chains[stored_seat(match)];
    return ours->length > 0 && ours->entries[ours->length - 1].time > time;
}

Doubt devices_doubt(const Store *store, const Settings *settings, const StoredMatch *match,
                    const Names *read) {
    Devices devices = devices_load(store, settings);
    if (!devices.copied)
        return DOUBT_NONE;
    if (!sources_were_read(match, settings, SOURCES_OF_TURNS, read))
        return DOUBT_NOT_FETCHED;
    if (!stored_is_remote(match) || stored_seat(match) == NOBODY)
        return DOUBT_NONE;
    if (!ledger_has_two_way_route(&match->ledger))
        return !devices.met || has_signed_since(match, devices.met) ? DOUBT_NONE : DOUBT_NO_ROUTE;
    return has_working_folder(match) || has_watched_relay(store, devices, match) ? DOUBT_NONE
                                                                                 : DOUBT_FORGOTTEN;
}

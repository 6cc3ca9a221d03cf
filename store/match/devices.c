#include "store/match/devices.h"

#include "core/text/json_fields.h"
#include "store/delivery/delivery.h"
#include "store/match/clock_notes_file.h"
#include "store/private_file.h"

static const JsonField fields[] = {
    JSON_FIELD(Devices, "copied", FIELD_TIME, copied),
    JSON_FIELD(Devices, "met", FIELD_TIME, met),
    {0},
};

/* What is assumed where nothing more exact is known. */
static const Devices long_since = {1, 1};

static const char *devices_path(const Store *store) {
    return formatted("%s/private/devices", store->data);
}

/* Gives `long_since` where the file cannot be used. */
static bool load_notes(const Store *store, Devices *devices, Error *error) {
    *devices = (Devices){0};
    AUTO_JSON cJSON *root = private_file_load(devices_path(store), DEVICES_FORMAT, error);
    bool ok = root && json_read_fields(root, fields, devices, error);
    if (!ok)
        *devices = long_since;
    return ok;
}

Devices devices_load(const Store *store, const Settings *settings) {
    bool is_set = settings_text(settings, SETTING_KEY_SHARED);
    if (is_set && !settings_is_on(settings, SETTING_KEY_SHARED))
        return (Devices){0};
    Devices devices;
    (void)load_notes(store, &devices, IGNORED);
    return is_set && !devices.met ? long_since : devices;
}

bool devices_note(const Store *store, Devices news, Error *error) {
    Devices old;
    if (!load_notes(store, &old, error) && error->code != ERR_DAMAGED)
        return false;
    Devices all = {old.copied ? time_min(old.copied, news.copied) : news.copied,
                   time_max(old.met, news.met)};
    return (all.copied == old.copied && all.met == old.met) ||
           private_file_save(devices_path(store), DEVICES_FORMAT,
                             json_set_fields(cJSON_CreateObject(), fields, &all), error);
}

/* One that lacks what we have put there may be a drive that is not mounted. */
static bool is_filled_folder(const StoredMatch *match, const RouteState *state) {
    bool has_written = state->sent.of[role_seat(match->signs)] > 0 || state->receipted > 0;
    return route_type(&state->route)->target == TARGET_FOLDER &&
           (!has_written || !file_is_absent(delivery_folder_file(match, &state->route)));
}

static bool has_topic(const Ledger *ledger) {
    for (size_t i = 0; i < ledger->routes.count; i++)
        if (route_type(&ledger->routes.items[i].route)->target == TARGET_TOPIC)
            return true;
    return false;
}

/* A turn that came by a relay had not been confirmed by then, and so had not been answered. */
bool devices_are_in_view(const Store *store, Devices devices, const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    for (size_t i = 0; i < ledger->routes.count; i++)
        if (is_filled_folder(match, &ledger->routes.items[i]))
            return true;
    if (!has_topic(ledger))
        return false;
    Time known = time_max(time_max(devices.copied, ledger->routes.last_arrival),
                          match_last_change(&match->copy.log));
    return known >= store_fetched_without_gap_since(store, match->now);
}

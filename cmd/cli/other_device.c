#include "cmd/cli/other_device.h"

#include "store/match/devices.h"

#define ONLY_DEVICE_HINT "if you play only here: grasshopper config set key.shared no"

static Devices load_devices(App *app) {
    return devices_load(&app->store, app_settings_or_defaults(app));
}

bool other_device_may_exist(App *app) {
    return load_devices(app).copied;
}

static bool take_risk(App *app, const char *subject, const char *cause, bool asks) {
    app_warn(app,
             "%s: %s. If you have played on another device since, acting here too forks the "
             "match, and it must then go on in a rematch",
             subject, cause);
    app_warn(app, ONLY_DEVICE_HINT);
    return !asks || !app_is_interactive(app) || app_ask(app, "Go on?");
}

static bool has_signed_since(const StoredMatch *match, Time time) {
    const Chain *ours = &match->copy.log.chains[role_seat(match->role)];
    return ours->length > 0 && ours->entries[ours->length - 1].time > time;
}

static bool has_missed_route(const App *app, const Ledger *ledger) {
    for (size_t i = 0; i < ledger->routes.count; i++)
        if (names_contain(&app->fetched.missed, route_spec(&ledger->routes.items[i].route).text))
            return true;
    return false;
}

bool other_device_check(App *app, const StoredMatch *match, bool accepting) {
    if (!stored_is_remote(match) || role_seat(match->role) == NOBODY)
        return true;
    Devices devices = load_devices(app);
    bool has_common_route = accepting || ledger_has_two_way_route(&match->ledger);
    if (has_common_route ? !devices.copied : !devices.met)
        return true;
    if (stored_is_behind(match))
        return true; /* and nothing will be signed */
    if (!has_common_route)
        return has_signed_since(match, devices.met) ||
               take_risk(app, match->name, "no route here shows your own turns",
                         match->game.phase == PHASE_INVITED);
    if (accepting ? app->fetched.missed.count > 0 : has_missed_route(app, &match->ledger))
        return take_risk(app, match->name, "its latest turns could not be fetched", true);
    return accepting || devices_are_in_view(&app->store, devices, match) ||
           take_risk(app, match->name, "its route may have forgotten turns while you were away",
                     true);
}

bool other_device_check_all(App *app) {
    return !other_device_may_exist(app) || app->fetched.missed.count == 0 ||
           take_risk(app, "in some matches", "the latest turns may not have been fetched", true);
}

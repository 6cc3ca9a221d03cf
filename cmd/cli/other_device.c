#include "cmd/cli/other_device.h"

#include "cmd/cli/announce.h"
#include "cmd/cli/helper.h"
#include "store/match/devices.h"
#include "store/match/match_store.h"

#define ONLY_DEVICE_HINT "if you play only here: grasshopper config set key.shared no"

/* A mistake in the settings must not keep anyone from moving. */
static Devices load_devices(App *app) {
    if (!app_load_settings(app))
        settings_release(&app->settings);
    return devices_load(&app->store, &app->settings);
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

/* A remark that has come meanwhile changes nothing that the user had to go by. */
static bool has_moved_on(const Game *before, const Game *after, Side seat) {
    Side other = opponent(seat);
    return after->taken.of[seat] > before->taken.of[seat] ||
           after->taken.of[other] - after->remarks[other] >
               before->taken.of[other] - before->remarks[other];
}

static bool catch_up(App *app, StoredMatch *match, bool accepting, bool *has_read) {
    Game before = match->game;
    const char *words[] = {"sync", "--quiet", match->name, accepting ? "--offered" : NULL, NULL};
    Status status;
    if (!helper_run(app, words, &status, &app->error) ||
        !store_reload(&app->store, match, &app->error))
        return false;
    *has_read = status == STATUS_DONE;
    if (!has_moved_on(&before, &match->game, role_seat(match->role)))
        return true;
    announce_state(app, match);
    if (app_is_watched(app))
        announce_screen_seen(app, match);
    return FAIL(&app->error, ERR_BEHIND,
                "%s had moved on; this device has caught up, and has added nothing", match->name);
}

bool other_device_check(App *app, StoredMatch *match, bool accepting) {
    if (!stored_is_remote(match) || role_seat(match->role) == NOBODY)
        return true;
    Devices devices = load_devices(app);
    bool has_common_route = accepting || ledger_has_two_way_route(&match->ledger), has_read = true;
    if (has_common_route ? !devices.copied : !devices.met)
        return true;
    if ((has_common_route || settings_name_mailbox(&app->settings)) &&
        !catch_up(app, match, accepting, &has_read))
        return false;
    if (stored_is_behind(match))
        return true; /* and nothing will be signed */
    if (!has_common_route)
        return has_signed_since(match, devices.met) ||
               take_risk(app, match->name, "no route here shows your own turns",
                         match->game.phase == PHASE_INVITED);
    if (!has_read)
        return take_risk(app, match->name, "its latest turns could not be fetched", true);
    return accepting || devices_are_in_view(&app->store, devices, match) ||
           take_risk(app, match->name, "its route may have forgotten turns while you were away",
                     true);
}

bool other_device_check_all(App *app) {
    Status status;
    if (!load_devices(app).copied)
        return true;
    if (!helper_run(app, (const char *[]){"sync", "--quiet", NULL}, &status, &app->error))
        return false;
    return status == STATUS_DONE ||
           take_risk(app, "in some matches", "the latest turns may not have been fetched", true);
}

/* A win on time is final, so it is claimed only after a last look for the opponent's move. */
#include <string.h>

#include "cmd/cli/act.h"
#include "cmd/commands.h"
#include "cmd/post/sync_pass.h"
#include "cmd/view/words.h"
#include "store/match/delivery.h"

static bool may_claim(const StoredMatch *file) {
    return stored_may_claim(file, time_now());
}

static bool check_time(App *app, Entry *entry) {
    const Game *game = &app->file.copy.game;
    entry->time = app->now;
    if (!act_waiting_seat(app, &entry->seat))
        return false;
    if (entry_check(game, entry, &app->error))
        return true;
    if (app->error.code == ERR_TOO_EARLY && game_turn(game) != entry->seat)
        error_hint(&app->error, "you can claim from %s",
                   words_zoned_time(game_deadline(game) + CLAIM_GRACE).text);
    return false;
}

static bool fetch(App *app) {
    SyncPass pass = {.fetch = true};
    bool ok =
        sync_pass_add(app, &pass) &&
        (app->file.copy.log.header.kind == MATCH_LOCAL || sync_pass_add_mailboxes(app, &pass)) &&
        sync_pass_run(app, &pass);
    if (ok && pass.unfetched) {
        error_set(&app->error, ERR_UNREACHED,
                  "the opponent's move may be waiting where it could not be fetched");
        ok = FAIL_HINT(&app->error, "try again later, or remove a route or mailbox that is gone");
    }
    sync_pass_release(&pass);
    return ok;
}

static bool check_delivered(App *app) {
    if (!delivery_leaves_opponent_untold(&app->file))
        return true;
    error_set(&app->error, ERR_UNREACHED, "your opponent has not been told of your last turn");
    return FAIL_HINT(&app->error, "'grasshopper route %s list' shows why", app->file.name);
}

bool cmd_claim(App *app) {
    Entry entry = {.kind = ENTRY_CLAIM};
    char name[NAME_SIZE];
    if (!app_load_settings(app) || !pick_match(app, args_shift(&app->args), may_claim) ||
        !check_time(app, &entry))
        return false;
    memcpy(name, app->file.name, sizeof name);
    return fetch(app) && act_begin(app, name, may_claim) && check_delivered(app) &&
           act_add(app, entry) && act_finish(app);
}

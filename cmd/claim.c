/* A win on time is final, so it is claimed only after a last look for the opponent's move. */
#include "cmd/commands.h"
#include "cmd/post/sync_pass.h"
#include "cmd/view/words.h"
#include "store/match/delivery.h"

static bool may_claim(const StoredMatch *match) {
    return stored_may_claim(match, time_now());
}

static bool check_time(App *app, const Game *game, const Entry *entry) {
    if (entry_check(game, entry, &app->error))
        return true;
    if (app->error.code == ERR_TOO_EARLY && game_turn(game) != entry->seat)
        error_hint(&app->error, "you can claim from %s",
                   words_zoned_time(game_deadline(game) + CLAIM_GRACE).text);
    return false;
}

static bool fetch(App *app, StoredMatch *match, SyncPass *pass) {
    Routes mailboxes;
    routes_of_mailboxes(&mailboxes, &app->settings);
    if (!sync_pass_add(app, match, pass))
        return false;
    if (match->copy.log.header.kind != MATCH_LOCAL && !sync_pass_add_sources(app, pass, &mailboxes))
        return false;
    if (!sync_pass_run(app, pass))
        return false;
    if (!pass->unfetched)
        return true;
    error_set(&app->error, ERR_UNREACHED,
              "the opponent's move may be waiting where it could not be fetched");
    return FAIL_HINT(&app->error, "try again later, or remove a route or mailbox that is gone");
}

static bool check_told(App *app, const StoredMatch *match, Entry *entry) {
    (void)entry;
    if (!delivery_leaves_opponent_untold(match))
        return true;
    error_set(&app->error, ERR_UNREACHED, "your opponent has not been told of your last turn");
    return FAIL_HINT(&app->error, "'grasshopper route %s list' shows why", match->name);
}

static bool claim(App *app, StoredMatch *match) {
    Act act = {{.kind = ENTRY_CLAIM, .time = time_now()}, check_told};
    SyncPass pass = {.fetch = true};
    if (!app_load_settings(app) || !act_waiting_seat(app, match, &act.entry) ||
        !check_time(app, &match->copy.game, &act.entry))
        return false;
    bool fetched = fetch(app, match, &pass);
    sync_pass_release(&pass);
    return fetched && act_play(app, match, act);
}

bool cmd_claim(App *app) {
    return pick_and_run(app, may_claim, claim);
}

#include "cmd/cli/next_match.h"
#include "cmd/commands.h"
#include "store/match/person.h"

static bool start(App *app, StoredMatch *earlier, StoredMatch *next) {
    Txn txn;
    if (person_name(earlier) && !app_load_settings(app))
        return false;
    bool created = txn_open(&txn, &app->store, earlier, &app->error) &&
                   next_match_create(app, &txn, earlier, args_has(&app->args, OPT_CONTINUE), next);
    if (!txn_close(&txn, earlier, created, &app->error))
        return false;
    return announce_change(app, next);
}

static bool was_cut_short(const StoredMatch *match) {
    return match->ledger.forked || match->dispute.kind || game_is_won_on_time(&match->game);
}

static bool is_over(const StoredMatch *match) {
    return !stored_is_live(match);
}

bool cmd_rematch(App *app) {
    MatchFilter filter = args_has(&app->args, OPT_CONTINUE) ? was_cut_short : is_over;
    StoredMatch earlier = {0}, next = {0};
    bool ok =
        pick_match(app, args_shift(&app->args), filter, &earlier) && start(app, &earlier, &next);
    stored_release(&earlier);
    stored_release(&next);
    return ok;
}

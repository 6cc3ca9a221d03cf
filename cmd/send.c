#include "cmd/cli/act.h"
#include "cmd/commands.h"
#include "cmd/post/sync_pass.h"
#include "cmd/view/state.h"
#include "store/match/delivery.h"

static bool add_if_owed(App *app, void *round) {
    return !delivery_is_pending(&app->file) || round_add(app, round);
}

static bool has_routes(const MatchFile *file) {
    return matchfile_is_live(file) && file->ledger.lane_count > 0;
}

static bool rewind_match(App *app, const char *word) {
    MatchFile *file = &app->file;
    if (!act_begin(app, word, has_routes))
        return false;
    for (size_t i = 0; i < file->ledger.lane_count; i++)
        delivery_rewind(file, &file->ledger.lanes[i]);
    bool ok =
        file->ledger.lane_count == 0 || shelf_save_ledger(&app->store, file, app->now, &app->error);
    store_unlock(&app->store);
    return ok;
}

static void report(App *app) {
    if (!delivery_is_pending(&app->file) && !args_has(&app->args, OPT_QUIET))
        buffer_printf(&app->out, "%s: delivered.\n", app->file.name);
    act_report_owed(app);
}

static bool send_all(App *app, Round *round) {
    app_reply(app, cJSON_CreateArray());
    if (!pick_each(app, SHELF_LIVE, add_if_owed, round) || !round_run(app, round))
        return false;
    for (size_t i = 0; i < round->matches.count; i++) {
        if (!shelf_load(&app->store, round->matches.items[i], &app->file, &app->error))
            return false;
        report(app);
        json_append(app->reply, state_full(&app->file));
    }
    return true;
}

static bool send_one(App *app, const char *word, Round *round) {
    MatchFile *file = &app->file;
    if (!(args_has(&app->args, OPT_AGAIN) ? rewind_match(app, word)
                                          : pick_match(app, word, has_routes)) ||
        !add_if_owed(app, round) || !round_run(app, round) ||
        !shelf_load(&app->store, file->name, file, &app->error))
        return false;
    if (round->matches.count > 0)
        report(app);
    app_reply(app, state_full(file));
    return true;
}

bool cmd_send(App *app) {
    const char *word = args_shift(&app->args);
    Round round = {0};
    bool one = word || args_has(&app->args, OPT_AGAIN);
    bool ok = app_load_settings(app) && (one ? send_one(app, word, &round) : send_all(app, &round));
    if (ok && round.matches.count == 0 && !args_has(&app->args, OPT_QUIET))
        buffer_add(&app->out, one && app->file.ledger.lane_count == 0
                                  ? "This match has no route. Add one with 'grasshopper route'.\n"
                                  : "Nothing is waiting to be delivered.\n");
    round_release(&round);
    return ok;
}

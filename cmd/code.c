#include "cmd/cli/pick.h"
#include "cmd/commands.h"
#include "cmd/view/state.h"

static bool has_code(const StoredMatch *match) {
    return stored_is_remote(match) && stored_is_live(match);
}

bool cmd_code(App *app) {
    TurnScope scope = args_has(&app->args, OPT_ALL) ? (TurnScope){TURN_WHOLE} : TURN_LATEST;
    StoredMatch match = {0};
    bool ok = pick_match(app, args_shift(&app->args), has_code, &match) &&
              stored_write_turn(&match, &app->store, scope, &app->out, &app->error);
    if (ok) {
        app_reply(app, state_full(&match));
        json_set_buffer(app->reply, "code", &app->out);
    }
    stored_release(&match);
    return ok;
}

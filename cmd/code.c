/* code: printing a match's turn code, for the user to pass on by hand. */
#include "cmd/commands.h"

static bool has_code(const StoredMatch *match) {
    return stored_is_remote(match) && stored_is_live(match);
}

static bool print_code(App *app, StoredMatch *match) {
    TurnScope scope = app_has(app, OPT_ALL) ? (TurnScope){TURN_WHOLE} : TURN_LATEST;
    if (!stored_write_turn(match, &app->store, scope, &app->out, &app->error))
        return false;
    app_reply(app, state_full(match));
    json_set_buffer(app->reply, "code", &app->out);
    return true;
}

bool cmd_code(App *app) {
    return pick_and_run(app, has_code, print_code);
}

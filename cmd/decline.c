#include "cmd/commands.h"

static bool is_invitation(const StoredMatch *match) {
    return match->game.phase == PHASE_INVITED;
}

bool cmd_decline(App *app) {
    Act act = {{.kind = ENTRY_DECLINE}, act_seat};
    return act_on(app, args_shift(&app->args), is_invitation, act);
}

/* What players do beside moving: resign. */
#include "cmd/act.h"
#include "cmd/commands.h"

static bool is_in_play(const MatchFile *file) {
    return file->game.phase == PHASE_PLAYING;
}

bool cmd_resign(App *app) {
    Entry entry = {.kind = ENTRY_RESIGN};
    return act_begin(app, args_shift(&app->args), is_in_play) && act_seat(app, &entry.seat) &&
           act_add(app, entry) && act_finish(app);
}

#include "cmd/commands.h"

static void ask(Buffer *out, Style style, const StoredMatch *after) {
    (void)style;
    Side loser = opponent(after->copy.game.winner);
    buffer_printf(out, "Resign %s as %s (%s)?", after->name, after->copy.log.header.players[loser],
                  side_title(loser));
}

bool cmd_resign(App *app) {
    Act act = {{.kind = ENTRY_RESIGN}, act_seat, ask};
    return act_on(app, args_shift(&app->args), stored_is_in_play, act);
}

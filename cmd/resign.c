#include "cmd/commands.h"
#include "cmd/view/words.h"

static void ask(Buffer *out, Style style, const StoredMatch *after) {
    (void)style;
    Side loser = opponent(after->game.winner);
    if (after->game.reason != REASON_RESIGNATION || after->game.phase != PHASE_FINISHED) {
        buffer_printf(out, "%s Accept that for %s?",
                      words_standing(&after->copy.log.header, &after->game).text, after->name);
        return;
    }
    buffer_printf(out, "Resign %s as %s (%s)?", after->name, after->copy.log.header.players[loser],
                  side_title(loser));
}

static bool may_resign(const StoredMatch *match) {
    return stored_is_in_play(match) || match->dispute.kind;
}

bool cmd_resign(App *app) {
    Act act = {{.kind = ENTRY_RESIGN}, act_seat, ask};
    return act_on(app, args_shift(&app->args), may_resign, act);
}

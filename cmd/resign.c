#include "cmd/commands.h"
#include "cmd/view/words.h"

static void ask(Buffer *out, Style style, const StoredMatch *after) {
    (void)style;
    Side loser = opponent(after->game.winner);
    if (after->game.reason != REASON_RESIGNATION || after->game.phase != PHASE_FINISHED) {
        buffer_printf(out, "%s Accept that for %s?",
                      words_standing(&after->copy.log.header, &after->game), after->name);
        return;
    }
    buffer_printf(out, "Resign %s%s as %s (%s)?", after->name,
                  after->game.series.given_up[loser] ? ", and its whole series," : "",
                  after->copy.log.header.players[loser], side_title(loser));
}

static bool may_resign(const StoredMatch *match) {
    return stored_is_in_play(match) || match->dispute.kind;
}

bool cmd_resign(App *app) {
    const char *series = args_value(&app->args, OPT_SERIES);
    Act act = {{.kind = series ? ENTRY_GIVE_UP : ENTRY_RESIGN}, act_seat, ask};
    if (series && series[0])
        return app_misused(app, "--series takes no number here");
    return loop_act(app, args_shift(&app->args), may_resign, act);
}

#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/report.h"

static bool analyze(App *app, StoredMatch *match) {
    const Game *game = &match->game;
    Review review;
    if (!think_check_allowed(app, match) || !think_review(app, game, &review))
        return false;
    buffer_printf(&app->out, "%s%s\n", match->name,
                  game->ply ? ", reviewed\n" : " has no move to review.");
    if (game->ply > 0)
        report_add(&app->out, app->style, &match->copy.log.header, game, &review,
                   role_seat(match->role) == BLACK ? BLACK : WHITE, args_has(&app->args, OPT_ALL));
    if (review.has_turning_point && app->at_prompt)
        buffer_printf(
            &app->out,
            "'at %u' shows the board before the game turned, and 'practice' lets you try again.\n",
            review.turning_point);
    else if (review.has_turning_point)
        buffer_printf(&app->out,
                      "To see where it turned: grasshopper log %s --at %u\nTo try again: "
                      "grasshopper practice %s\n",
                      match->name, review.turning_point, match->name);
    app_reply(app, state_full(match));
    report_set(app->reply, game, &review);
    return true;
}

bool cmd_analyze(App *app) {
    return pick_and_run(app, think_is_allowed, analyze);
}

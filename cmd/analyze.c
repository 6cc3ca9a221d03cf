#include "cmd/cli/pick.h"
#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/report.h"
#include "cmd/view/state.h"

static bool may_be_reviewed(const StoredMatch *file) {
    return file->copy.log.header.engine_allowed || header_has_computer(&file->copy.log.header) ||
           !stored_is_live(file);
}

bool cmd_analyze(App *app) {
    const StoredMatch *file = &app->file;
    Review review;
    if (!pick_match(app, args_shift(&app->args), may_be_reviewed) || !think_check_allowed(app) ||
        !think_review(app, &review))
        return false;
    report_add(&app->out, app->style, &file->copy.log.header, &file->copy.game, &review);
    if (review.has_turning_point)
        buffer_printf(&app->out, "To see the board before it: grasshopper log %s --at %u\n",
                      file->name, review.turning_point);
    app_reply(app, state_full(file));
    report_set(app->reply, &file->copy.game, &review);
    return true;
}

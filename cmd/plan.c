#include <string.h>

#include "cmd/cli/act.h"
#include "cmd/commands.h"
#include "cmd/view/state.h"
#include "core/base/scan.h"

static bool awaits_opponent(const StoredMatch *file) {
    return stored_is_live(file) && role_plays(file->role, opponent(game_turn(&file->copy.game)));
}

static bool has_plans(const StoredMatch *file) {
    return file->ledger.plans.count > 0;
}

static void add_line(Buffer *out, const Plan *plan, unsigned first) {
    for (unsigned i = first; i < plan->length; i++)
        buffer_printf(out, i % 2 ? " play %s%s" : " if %s%s", plan_move_text(plan->moves[i]).text,
                      i + 1 == plan->length ? "\n"
                      : i % 2               ? ";"
                                            : ",");
}

static bool list(App *app) {
    const StoredMatch *file = &app->file;
    const Plans *plans = &file->ledger.plans;
    buffer_printf(&app->out, plans->count ? "Plans for %s:\n" : "%s has no plans.\n", file->name);
    for (size_t i = 0; i < plans->count; i++) {
        buffer_printf(&app->out, "%3zu.", i + 1);
        add_line(&app->out, &plans->items[i], file->copy.game.ply - plans->items[i].ply);
    }
    app_reply(app, state_full(file));
    json_set(app->reply, "plans", state_plans(file));
    return true;
}

static bool save(App *app) {
    return shelf_save_ledger(&app->store, &app->file, app->now, &app->error) && list(app);
}

static bool clear(App *app) {
    Plans *plans = &app->file.ledger.plans;
    int64_t number;
    if (app->args.count == 0)
        plans->count = 0;
    else if (app->args.count == 1 &&
             parse_number(app->args.words[0], (int64_t)plans->count, &number) && number > 0)
        plans_remove(plans, (size_t)number - 1);
    else
        return FAIL(&app->error, ERR_BAD_PLAN, "there is no plan '%.20s'", app->args.words[0]);
    return save(app);
}

static bool add(App *app) {
    StoredMatch *file = &app->file;
    Side seat;
    Plan plan;
    if (!stored_is_live(file))
        return FAIL(&app->error, ERR_MATCH_OVER, "the match is over");
    if (!act_waiting_seat(app, &seat))
        return false;
    if (game_turn(&file->copy.game) == seat) {
        error_set(&app->error, ERR_BAD_PLAN,
                  "a plan begins with the opponent's move, and it is %s's turn", side_title(seat));
        return FAIL_HINT(&app->error, "move first");
    }
    if (!plan_parse(&plan, &file->copy.game, app->args.words, (unsigned)app->args.count,
                    &app->error))
        return false;
    if (!plans_add(&file->ledger.plans, &plan, &app->error))
        return FAIL_HINT(&app->error, "drop one: grasshopper plan %s clear N", file->name);
    return save(app);
}

bool cmd_plan(App *app) {
    Args *args = &app->args;
    const char *word = args->count && name_is_possible(args->words[0]) ? args_shift(args) : NULL;
    if (args->count == 0 || (args->count == 1 && strcmp(args->words[0], "list") == 0))
        return pick_match(app, word, has_plans) && list(app);
    if (strcmp(args->words[0], "clear") != 0)
        return act_begin(app, word, awaits_opponent) && add(app);
    args_shift(args);
    return act_begin(app, word, has_plans) && clear(app);
}

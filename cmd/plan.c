/* plan: listing, adding and clearing the answers to the opponent's next moves. */
#include "cmd/commands.h"

static bool awaits_opponent(const StoredMatch *match) {
    return stored_is_live(match) && stored_plays(match, opponent(stored_turn(match)));
}

static bool has_plans(const StoredMatch *match) {
    return match->ledger.plans.count > 0;
}

/* A plan alternates between the opponent's moves and ours. Those before `first` have been played.
 */
static void add_line(Buffer *out, const Plan *plan, unsigned first) {
    for (unsigned i = first; i < plan->length; i++) {
        if (i > first)
            buffer_add(out, i % 2 ? "," : ";");
        buffer_printf(out, i % 2 ? " play %s" : " if %s", plan_move_text(plan->moves[i]).text);
    }
    buffer_add_char(out, '\n');
}

static void list(App *app, const StoredMatch *match) {
    const Plans *plans = &match->ledger.plans;
    app_print(app, plans->count ? "Plans for %s:\n" : "%s has no plans.\n", match->name);
    for (size_t i = 0; i < plans->count; i++) {
        app_print(app, "%3zu.", i + 1);
        add_line(&app->out, &plans->items[i], match->game.ply - plans->items[i].ply);
    }
    app_reply(app, state_full(match));
    json_set(app->reply, "plans", state_plans(match));
}

static bool clear(App *app, StoredMatch *match) {
    int64_t number = 0;
    app_shift(app);
    const char *word = app_shift(app);
    if (word && (app->args.count > 0 ||
                 !parse_number(word, (int64_t)match->ledger.plans.count, &number) || number == 0))
        return FAIL(&app->error, ERR_BAD_PLAN, "there is no plan '%.20s'", word);
    stored_drop_plan(match, (size_t)number);
    return true;
}

static bool add(App *app, StoredMatch *match) {
    const Game *game = &match->game;
    Entry ours;
    Plan plan;
    if (!stored_is_live(match))
        return FAIL(&app->error, ERR_MATCH_OVER, "the match is over");
    if (!act_waiting_seat(app, match, &ours))
        return false;
    if (game_turn(game) == ours.seat)
        return app_refuse(app, ERR_BAD_PLAN,
                          formatted("a plan begins with the opponent's move, and it is %s's turn",
                                    side_title(ours.seat)),
                          "move first");
    if (!plan_parse(&plan, game, app->args.words, (unsigned)app->args.count, &app->error))
        return false;
    return stored_add_plan(match, &plan, &app->error) ||
           FAIL_HINT(&app->error, "drop one: grasshopper plan %s clear N", match->name);
}

bool cmd_plan(App *app) {
    const Args *args = &app->args;
    const char *first = args->count > 0 ? args->words[0] : NULL;
    bool names_match =
        first && name_is_possible(first) && (!looks_like_move(first) || pick_knows(app, first));
    const char *word = names_match ? app_shift(app) : NULL;
    bool lists = args->count == 0 || (args->count == 1 && is_among(args->words[0], "list"));
    bool adds = !lists && !is_among(args->words[0], "clear");
    AUTO(StoredMatch) match = {0};
    if (!pick_match(app, word, adds ? awaits_opponent : has_plans, &match))
        return false;
    if (!lists) {
        Txn txn;
        bool changed = txn_open(&txn, &app->store, &match, &app->error) &&
                       (adds ? add(app, &match) : clear(app, &match));
        if (!txn_close(&txn, &match, changed, &app->error))
            return false;
    }
    list(app, &match);
    return true;
}

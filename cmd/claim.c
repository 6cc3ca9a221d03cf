/* claim: winning on time. That is final, so a last fetch checks for the opponent's move first. */
#include "cmd/commands.h"

/* Adds the next step to the reason why there is no claim yet. Returns false. */
static bool advise(App *app, const StoredMatch *match) {
    Error *error = &app->error;
    Time at = stored_claimable_at(match, IGNORED);
    Time pause_end = game_paused_until(&match->game, match->now);
    if (error->code == ERR_TOO_EARLY && pause_end)
        error_hint(error, "the clocks are paused until %s", words_deadline(pause_end));
    else if (error->code == ERR_TOO_EARLY && at > match->now)
        error_hint(error, "you can claim from %s", words_deadline(at));
    else if (error->code == ERR_TOO_EARLY && game_awaits_overdue(&match->game) &&
             match->now >= stored_deadline(match) + CLAIM_GRACE)
        error_hint(error, "if that lasts, ask the organiser for a ruling");
    else if (error->code == ERR_UNREACHED && !stored_awaits_page(match))
        error_hint(error,
                   "'grasshopper route %s list' shows why, and 'grasshopper sync' tries again",
                   match->name);
    else if (error->code == ERR_MISSING_TURN)
        error_hint(error, CATCH_UP_HINT);
    return false;
}

static bool ask(App *app, const StoredMatch *after) {
    return app_ask(app,
                   "This device cannot know when %s got your last turn, or whether they have "
                   "answered. Have they had all their time?",
                   stored_player(after, opponent(after->game.winner)));
}

static bool claim(App *app, StoredMatch *match) {
    Act act = {{.kind = ENTRY_CLAIM, .time = time_now()}, act_waiting_seat};
    if (!app_load_settings(app) || !act_waiting_seat(app, match, &act.entry))
        return false;
    Game game = match->copy.game;
    game.is_overdue = true; /* the fetch may bring the organiser's notice of that */
    if (!match->dispute.kind && !entry_check(&game, &act.entry, &app->error))
        return advise(app, match);
    bool is_complete;
    if (!fetch_before_claim(app->sync, match, &is_complete))
        return false;
    if (!is_complete)
        return app_refuse(app, ERR_UNREACHED,
                          "the opponent's move may be waiting where it could not be fetched",
                          "try again later, or remove a route or mailbox that is gone");
    if (!stored_can_vouch(match))
        act.question = ask;

    return loop_change(app, match, act) || advise(app, match);
}

bool cmd_claim(App *app) {
    return pick_and_run(app, stored_may_claim, claim);
}

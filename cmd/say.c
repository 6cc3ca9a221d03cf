/* say, draw, takeback and resign: what a player tells the opponent between moves. */
#include "cmd/commands.h"

#include "store/match/unread.h"

/* say */

/* The last word on a game that has just ended must not go to another opponent. */
static bool may_be_meant(const StoredMatch *match) {
    return stored_is_live(match) || (unread_has_result(match) && !match->ledger.next.game.text[0]);
}

bool cmd_say(App *app) {
    const char *word = app->args.count > 1 ? app_shift(app) : NULL;
    if (!word && store_has_match(&app->store, app->args.words[0]))
        return app_misused(app, "the remark is missing");
    Act act = {{.kind = ENTRY_REMARK, .text = app_words(app)}, act_seat};
    if (loop_act(app, word, may_be_meant, act))
        return true;
    if (word && app->error.code == ERR_NO_MATCH)
        error_hint(&app->error, "name the match first, or put the whole remark in quotes");
    return false;
}

/* draw and takeback */

/* `opening` is the verb that makes the offer. The match may stand before the verb, or after it. */
static bool negotiate(App *app, OfferKind offer, const char *opening, MatchFilter is_open) {
    const char *const verbs[STEP_COUNT] = {opening, "accept", "decline"};
    const char *const *words = app->args.words;
    int last = app->args.count - 1;
    int at = find_keyword(words[last], verbs, STEP_COUNT) < 0 ? 0 : last;
    int step = find_keyword(words[at], verbs, STEP_COUNT);
    if (step < 0)
        return app_misused(app, "say what to do");
    Act act = {{.kind = offer_entry(offer, (OfferStep)step)}, act_seat};
    return loop_act(app, last > 0 ? words[last - at] : NULL,
                    step == STEP_OFFER ? stored_is_in_play : is_open, act);
}

static bool has_draw_offer(const StoredMatch *match) {
    return stored_has_offer(match, OFFER_DRAW);
}

bool cmd_draw(App *app) {
    return negotiate(app, OFFER_DRAW, "offer", has_draw_offer);
}

static bool has_takeback_offer(const StoredMatch *match) {
    return stored_has_offer(match, OFFER_TAKEBACK);
}

bool cmd_takeback(App *app) {
    return negotiate(app, OFFER_TAKEBACK, "ask", has_takeback_offer);
}

/* resign */

static bool ask_to_resign(App *app, const StoredMatch *after) {
    const Header *header = stored_header(after);
    const Game *game = &after->game;
    Side loser = opponent(game->winner);
    if (game->reason != REASON_RESIGNATION || game->phase != PHASE_FINISHED)
        return app_ask(app, "%s Accept that for %s?", words_standing(header, game), after->name);
    return app_ask(app, "Resign %s%s as %s (%s)?", after->name,
                   game->series.given_up[loser] ? ", and its whole series," : "",
                   header->players[loser], side_title(loser));
}

static bool may_resign(const StoredMatch *match) {
    return stored_is_in_play(match) || match->dispute.kind;
}

bool cmd_resign(App *app) {
    const char *series = app_value(app, OPT_SERIES);
    Act act = {{.kind = series ? ENTRY_GIVE_UP : ENTRY_RESIGN}, act_seat, ask_to_resign};
    if (series && series[0])
        return app_misused(app, "--series takes no number here");
    return loop_act(app, app_shift(app), may_resign, act);
}

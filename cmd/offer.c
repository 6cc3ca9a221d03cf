/* draw and takeback */
#include "cmd/commands.h"

#include "core/base/scan.h"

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

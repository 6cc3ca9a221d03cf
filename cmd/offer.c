#include "cmd/commands.h"

static bool is_open(const StoredMatch *match) {
    return stored_has_offer(match, OFFER_DRAW);
}

bool cmd_draw(App *app) {
    return act_negotiate(app, OFFER_DRAW, "offer", is_open);
}

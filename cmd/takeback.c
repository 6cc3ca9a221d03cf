#include "cmd/commands.h"

static bool is_open(const StoredMatch *match) {
    return stored_has_offer(match, OFFER_TAKEBACK);
}

bool cmd_takeback(App *app) {
    return act_negotiate(app, OFFER_TAKEBACK, "ask", is_open);
}

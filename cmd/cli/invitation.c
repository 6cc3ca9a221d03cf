#include "cmd/cli/invitation.h"

#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/match/person.h"

/* Their store polls a topic for a fortnight after a match there, and they may be away for half. */
static bool shows_them_listening(StoredMatch *other, const char *person, const Route *topic) {
    return person_name(other) && text_equal_folded(person_name(other), person) &&
           ledger_find(&other->ledger, topic) && other->game.phase != PHASE_INVITED &&
           other->game.phase != PHASE_DECLINED &&
           (stored_is_live(other) ||
            other->now < match_last_change(&other->copy.log) + RELAY_PATIENCE / 2);
}

static bool is_listened_to(Store *store, const char *person, const Route *topic) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) other = {0};
    bool found = false;
    (void)store_list_matches(store, LIVE_MATCHES, &names, IGNORED); /* the code is then printed */
    for (size_t i = 0; !found && i < names.count; i++)
        found = store_load_match(store, names.items[i], &other, IGNORED) &&
                shows_them_listening(&other, person, topic);
    return found;
}

static bool reaches_them(App *app, const StoredMatch *match, const Route *route) {
    RouteText spec = route_shared_spec(route);
    bool is_theirs = strcmp(spec.text, match->ledger.reply.asked.text) == 0;
    if (route_type(route)->target == TARGET_TOPIC)
        return (is_theirs || strcmp(spec.text, match->ledger.reply.shared.text) == 0) &&
               is_listened_to(&app->store, person_name(match), route);
    return route_type(route)->target == TARGET_FOLDER || route_type(route)->is_chat || is_theirs;
}

static bool is_mailed(const StoredMatch *match) {
    for (size_t i = 0; i < match->ledger.routes.count; i++)
        if (route_type(&match->ledger.routes.items[i].route)->target == TARGET_ADDRESS &&
            match->ledger.routes.items[i].opened)
            return true;
    return false;
}

bool invitation_is_carried(App *app, const StoredMatch *match) {
    const RouteState *routes = match->ledger.routes.items;
    for (size_t i = 0; i < match->ledger.routes.count; i++)
        if (routes[i].opened && reaches_them(app, match, &routes[i].route))
            return true;
    return is_mailed(match);
}

/* A mailbox holds the answer only if they have been given its address. */
static bool answer_is_fetched(App *app, const StoredMatch *match) {
    bool knows_address =
        scan_text(&(const char *){match->ledger.reply.shared.text}, "mail+") || is_mailed(match);
    return ledger_has_two_way_route(&match->ledger) ||
           (knows_address && settings_name_mailbox(&app->settings));
}

void invitation_explain(App *app, const StoredMatch *match, bool by_hand) {
    bool is_fetched = answer_is_fetched(app, match);
    for (size_t i = 0; i < match->ledger.routes.count; i++) {
        const RouteState *state = &match->ledger.routes.items[i];
        if (route_type(&state->route)->target == TARGET_FOLDER && state->opened)
            buffer_printf(&app->out,
                          "The invitation is in the folder. To take it up, %s runs\n"
                          "  grasshopper accept --folder %s\n",
                          person_name(match), words_for_shell(state->route.target));
    }
    if (by_hand)
        buffer_add(&app->out, "They paste it into 'grasshopper play' or 'grasshopper receive', "
                              "and accept.\n");
    else
        buffer_printf(&app->out,
                      "Should it not reach them, give them the code: grasshopper code %s\n",
                      match->name);
    if (app->at_prompt)
        buffer_add(&app->out, is_fetched ? "'play' fetches their answer.\n"
                                         : "Paste their answer at this prompt.\n");
    else if (is_fetched)
        buffer_add(&app->out, "'grasshopper status' and 'grasshopper move' fetch their answer.\n");
    else
        buffer_add(&app->out,
                   "You take in their answer with 'grasshopper receive', or in 'play'.\n");
    if (match->ledger.routes.count > 0 && ledger_has_only_chats(&match->ledger) &&
        !match->ledger.reply.shared.text[0])
        buffer_add(&app->out,
                   "To avoid pasting turns, add --folder DIR or --webhook ntfy+https://ntfy.sh\n");
}

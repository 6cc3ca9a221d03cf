#include "cmd/commands.h"
#include "store/match/person.h"

static bool is_invitation(const StoredMatch *match) {
    return match->game.phase == PHASE_INVITED;
}

static bool add_refusal(App *app, Txn *txn, StoredMatch *match) {
    Entry entry = {.kind = ENTRY_DECLINE};
    if (!act_seat(app, match, &entry) || !act_add(app, txn, match, entry))
        return false;
    bool is_withdrawal = entry.seat == match->copy.log.header.host;
    return is_withdrawal || !person_name(match) || routing_decline(&app->store, match, &app->error);
}

static bool decline(App *app, StoredMatch *match) {
    Txn txn;
    if (!other_device_check(app, match, false))
        return false;
    bool ok = txn_open(&txn, &app->store, match, &app->error) && add_refusal(app, &txn, match);
    return respond_and_close(app, &txn, match, ok) && announce_change(app, match);
}

bool cmd_decline(App *app) {
    AUTO(StoredMatch) match = {0};
    return act_pick(app, args_shift(&app->args), is_invitation, ENTRY_DECLINE, &match) &&
           decline(app, &match);
}

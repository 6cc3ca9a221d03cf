#include "cmd/cli/acceptance.h"
#include "cmd/commands.h"
#include "store/match/delivery.h"

static bool take_seat(App *app, Txn *txn, StoredMatch *match, Route *made) {
    Entry entry = {.kind = ENTRY_ACCEPT};
    if (!act_seat(app, match, &entry) || !act_add(app, txn, match, entry))
        return false;
    return !person_name(match) || acceptance_set_up(app, txn, match, made);
}

/* Both players may have offered to go on, and two such matches are one too many. */
static bool check_only_rematch(App *app, const Header *header) {
    StoredMatch earlier = {0};
    bool is_second = header->continues && header->follows[0] && app_is_interactive(app) &&
                     store_load_by_id(&app->store, header->follows, &earlier, IGNORED) &&
                     (earlier.ledger.awaits_rematch || earlier.ledger.superseded);
    bool ok =
        !is_second ||
        app_ask(app, "There is another rematch that goes on from %s. Start this one too?",
                earlier.name) ||
        FAIL_HINT(&app->error, "'grasshopper decline' turns down this one, or withdraws yours");
    stored_release(&earlier);
    return ok;
}

/* Another device has accepted already, and this one is to go on by the same routes. Returns false,
 * with the error that says so. */
static bool follow_other_device(App *app, StoredMatch *match) {
    Error behind = app->error;
    Txn txn;
    if (behind.code != ERR_BEHIND || match->game.phase != PHASE_PLAYING)
        return false;
    bool ok = txn_open(&txn, &app->store, match, &app->error) &&
              acceptance_set_up(app, &txn, match, &(Route){0});
    delivery_note_all(match);
    if (txn_close(&txn, match, ok, &app->error))
        app->error = behind;
    return false;
}

static bool accept_invitation(App *app, StoredMatch *match) {
    Route made = {0};
    Txn txn;
    if (!other_device_check(app, match, !args_has(&app->args, OPT_NO_REPLY_ROUTE)))
        return follow_other_device(app, match);
    if (!app_load_settings(app) || !check_only_rematch(app, &match->copy.log.header))
        return false;
    bool seated =
        txn_open(&txn, &app->store, match, &app->error) && take_seat(app, &txn, match, &made);
    if (!respond_and_close(app, &txn, match, seated))
        return false;
    if (!announce_change(app, match))
        return false;
    setup_tell_topic(app, &made);
    return true;
}

static bool invites_us(const StoredMatch *match) {
    return match->game.phase == PHASE_INVITED && stored_awaits_us(match);
}

bool cmd_accept(App *app) {
    app->store.key_is_lost = args_has(&app->args, OPT_NEW_KEY);
    return pick_and_run(app, invites_us, accept_invitation);
}

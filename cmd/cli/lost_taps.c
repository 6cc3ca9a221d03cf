#include "cmd/cli/lost_taps.h"

#include "cmd/cli/pick_each.h"
#include "store/match/linked.h"
#include "store/match/seat.h"
#include "store/match/txn.h"

bool lost_taps_note(App *app, StoredMatch *match, const LostTaps *lost) {
    Txn txn;
    bool opened = txn_open(&txn, &app->store, match, &app->error);
    Side seat = game_turn(&match->game);
    bool is_theirs = lost->guest ? seat == seat_of_guest_named(match, lost->guest)
                                 : seat_has_guest(match, seat) &&
                                       linked_is_relayed(match, seat_link(match, seat));
    bool may_be_lost = is_theirs && match_last_change(&match->copy.log) < lost->until;
    bool begins_anew = opened && is_theirs && linked_note_gap(match, seat, lost->from, lost->until);
    if (!txn_close(&txn, match, opened, &app->error))
        return false;
    if (begins_anew)
        app_say(app, "%s: your guest's clock starts anew, since %s.", match->name, lost->cause);
    if (may_be_lost && lost->page_resends)
        app_say(app,
                "%s: a relay keeps a move for only a few days. If %s has moved meanwhile, their "
                "page sends it again when they open their link.",
                match->name, match->copy.log.header.players[seat]);
    return true;
}

static bool note_if_theirs(App *app, StoredMatch *match, void *context) {
    const LostTaps *lost = context;
    return seat_of_guest_named(match, lost->guest) == NOBODY || lost_taps_note(app, match, lost);
}

bool lost_taps_note_in_all(App *app, LostTaps lost) {
    return pick_each(app, PICK_AS_STORED | PICK_QUIETLY, note_if_theirs, &lost);
}

#include "cmd/sync/lost_taps.h"

#include "cmd/sync/visit.h"
#include "store/delivery/linked.h"
#include "store/match/seat.h"
#include "store/match/txn.h"

static bool is_their_turn(const StoredMatch *match, const LostTaps *lost) {
    Side seat = game_turn(&match->game);
    return lost->guest
               ? seat == seat_of_guest_named(match, lost->guest)
               : seat_has_guest(match, seat) && linked_is_relayed(match, seat_link(match, seat));
}

bool lost_taps_note(StoredMatch *match, const LostTaps *lost) {
    Side seat = game_turn(&match->game);
    if (!is_their_turn(match, lost))
        return false;
    if (lost->is_revoked)
        match->links[seat_link(match, seat)].secret = (Id){""};
    return linked_note_gap(match, seat, lost->from, lost->until);
}

void lost_taps_tell(App *app, const char *match, const LostTaps *lost) {
    app_say(app, "%s: your guest's clock starts anew, since %s.", match, lost->cause);
}

static bool note_if_theirs(App *app, StoredMatch *match, void *context) {
    const LostTaps *lost = context;
    Txn txn;
    if (seat_of_guest_named(match, lost->guest) == NOBODY)
        return true;
    bool opened = txn_open(&txn, &app->store, match, &app->error);
    bool begins_anew = opened && lost_taps_note(match, lost);
    if (!txn_close(&txn, match, opened, &app->error))
        return false;
    if (begins_anew)
        lost_taps_tell(app, match->name, lost);
    if (lost->page_resends && is_their_turn(match, lost) &&
        match_last_change(&match->copy.log) < lost->until)
        app_say(app,
                "%s: a relay keeps a move for only a few days. If %s has moved meanwhile, their "
                "page sends it again when they open their link.",
                match->name, match->copy.log.header.players[game_turn(&match->game)]);
    return true;
}

bool lost_taps_note_in_all(App *app, LostTaps lost) {
    return pick_each(app, PICK_AS_STORED | PICK_QUIETLY, note_if_theirs, &lost);
}

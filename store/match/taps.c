/* Playing a tap on a link's page. */
#include "store/match/intake.h"

#include "store/delivery/linked.h"
#include "store/match/next_game.h"
#include "store/match/routing.h"
#include "store/match/unread.h"

/* Only the host can start a match, so a guest's tap for a rematch becomes this remark. */
#define REMATCH_WISH "I would like a rematch."

/* The date for a tap's entries. A guest's bear the time at which the tap arrived, so that their
 * clock stops then, however late we fetch it. The user's own may be signed, and bear the time of
 * signing. */
static Time time_of(const Txn *txn, const StoredMatch *match, const TapPlay *play,
                    const Game *shown) {
    const Match *log = &match->copy.log;
    const Entry *news = match_last_entry(log, shown->taken);
    if (play->kind == LINK_OWN || !play->arrived)
        return txn->now;
    return time_min(time_max(play->arrived, news ? news->time : log->header.created), txn->now);
}

static bool add_entries(Txn *txn, StoredMatch *match, const Tap *tap, Occasion occasion,
                        Error *error) {
    bool was_invited = match->game.phase == PHASE_INVITED;
    Steps steps;
    if (tap_is_done(tap, &match->copy.log, occasion.seat))
        return true;
    if (!tap_steps(tap, &occasion, &steps, error))
        return false;
    for (size_t i = 0; i < steps.count; i++)
        if (!txn_add(txn, match, steps.entries[i], error))
            return false;
    bool has_accepted = was_invited && match->game.phase != PHASE_DECLINED &&
                        stored_is_remote(match) && !match->game.is_agreed;
    return !has_accepted || routing_accept(txn, match, &(RouteWishes){0}, error);
}

static bool start_rematch(Txn *txn, StoredMatch *match, TapPlay *play, Error *error) {
    AUTO(StoredMatch) next = {0};
    char other[NAME_SIZE];
    if (!next_game_find_live(txn->store, stored_id(match), "", other, error))
        return false;
    if (other[0] || match->ledger.links[LINK_OWN].has_rematch)
        return true;
    Rematch rematch = {linked_seat(match, LINK_OWN, &match->game), .settings = play->settings};
    if (!rematch_check(match, error) || !rematch_start(txn, match, rematch, &next, error))
        return false;
    COPY_TEXT(play->rematch, next.name);
    linked_show_again(&next, LINK_OWN);
    return txn_save(txn, &next, error);
}

static bool ask_for_rematch(Txn *txn, StoredMatch *match, Tap tap, Occasion occasion,
                            Error *error) {
    if (stored_is_in_event(match))
        return FAIL(error, ERR_NOT_OVER, "a game of an event has no rematch");
    if (stored_is_live(match))
        return FAIL(error, ERR_NOT_OVER, "the match is not over yet");
    tap.kind = ENTRY_REMARK;
    COPY_TEXT(tap.remark, REMATCH_WISH);
    return add_entries(txn, match, &tap, occasion, error);
}

static bool carry_out(Txn *txn, StoredMatch *match, TapPlay *play, const Game *shown,
                      Error *error) {
    const Tap *tap = play->tap;
    Occasion occasion = {linked_seat(match, play->kind, shown), &match->game, shown,
                         time_of(txn, match, play, shown)};
    bool is_own = play->kind == LINK_OWN;
    if (tap->wants_rematch)
        return is_own ? start_rematch(txn, match, play, error)
                      : ask_for_rematch(txn, match, *tap, occasion, error);
    if (is_own && tap->kind == ENTRY_CLAIM)
        return FAIL(error, ERR_NOT_YOUR_SEAT, "a claim needs a last fetch, by 'claim'");
    return add_entries(txn, match, tap, occasion, error);
}

bool tap_play(Txn *txn, StoredMatch *match, TapPlay *play, Error *error) {
    LinkState *state = &match->ledger.links[play->kind];
    Link *link = &match->links[play->kind];
    Game shown;
    if (!tap_replay(play->tap, &match->copy.log, &shown, error) ||
        !carry_out(txn, match, play, &shown, error))
        return false;
    state->is_used = state->progress.opened = true;
    if (!link->used) {
        link->used = txn->now;
        if (!link_save(txn->store, link, error))
            return false;
    }
    if (play->tap->wants_rematch)
        state->has_rematch = true;
    if (play->kind == LINK_OWN)
        unread_note_shown(match, shown.taken);
    return txn_save(txn, match, error);
}

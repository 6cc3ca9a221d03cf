#include "store/match/guest.h"

#include "core/base/scan.h"
#include "core/text/text.h"

bool guest_answer(Ledger *ledger, const char *text, const char *message_id) {
    Guest *guest = &ledger->guest;
    if (guest->answered >= MAX_ANSWERS || guest->answer_count == MAX_ANSWERS)
        return false;
    Answer *answer = &guest->answers[guest->answer_count++];
    *answer = (Answer){.id = id_random()};
    text_copy_cut(answer->text, sizeof answer->text, text);
    if (text_is_clean(message_id))
        copy_text(answer->message_id, sizeof answer->message_id, message_id);
    guest->answered++;
    return true;
}

/* Whether the request means the same on this board as on the one that its mail showed. */
static bool check_fresh(const Game *game, const Game *seen, const GuestRequest *request,
                        Error *error) {
    bool is_entry = request->kind == REQUEST_ENTRY,
         answers = request->kind == REQUEST_ACCEPT || request->kind == REQUEST_DECLINE;
    if ((is_entry && request->entry >= ENTRY_PAUSE) || (answers && game->phase == PHASE_INVITED))
        return true;
    if (game->takebacks == seen->takebacks &&
        (game->ply == seen->ply ||
         (is_entry && request->entry == ENTRY_TAKEBACK_ASK && game->ply <= seen->ply + 2)))
        return true;
    error_set(error, ERR_WRONG_PLY, "it answers an older mail, and the board has changed since");
    return FAIL_HINT(error, "reply to this mail instead");
}

/* Only an offer that the guest has been shown can be answered. */
static bool sees_offer(const Game *game, const Game *seen, OfferKind offer) {
    unsigned open = game->open[offer][game->host];
    return open && open == seen->open[offer][game->host];
}

static bool check_offer(const Game *game, const Game *seen, EntryKind kind, Error *error) {
    return !entry_is_answer(kind) || sees_offer(game, seen, entry_offer(kind)) ||
           FAIL(error, ERR_NO_OFFER, "that mail held no offer that is still open");
}

static bool choose_answer(const Game *game, const Game *seen, bool yes, Entry *entry,
                          Error *error) {
    bool draw = sees_offer(game, seen, OFFER_DRAW);
    if (draw && sees_offer(game, seen, OFFER_TAKEBACK))
        return FAIL(error, ERR_AMBIGUOUS_MOVE,
                    "it does not say whether to the draw or the takeback");
    if (game->phase == PHASE_INVITED)
        entry->kind = yes ? ENTRY_ACCEPT : ENTRY_DECLINE;
    else
        entry->kind =
            offer_entry(draw ? OFFER_DRAW : OFFER_TAKEBACK, yes ? STEP_ACCEPT : STEP_DECLINE);
    return check_offer(game, seen, entry->kind, error);
}

static bool choose_entry(const Game *game, const GuestRequest *request, const Game *seen,
                         Entry *entry, Error *error) {
    switch (request->kind) {
    case REQUEST_MOVE:
        entry->kind = ENTRY_MOVE;
        return game_turn(game) != entry->seat ||
               move_parse(request->words, game_position(game), &entry->move, error);
    case REQUEST_RESIGN:
        entry->kind = game->phase == PHASE_INVITED ? ENTRY_DECLINE : ENTRY_RESIGN;
        return true;
    case REQUEST_DRAW:
        entry->kind = sees_offer(game, seen, OFFER_DRAW) ? ENTRY_DRAW_ACCEPT : ENTRY_DRAW_OFFER;
        return true;
    case REQUEST_ENTRY:
        entry->kind = request->entry;
        return check_offer(game, seen, entry->kind, error);
    default:
        return choose_answer(game, seen, request->kind == REQUEST_ACCEPT, entry, error);
    }
}

static bool play(Txn *txn, StoredMatch *match, const GuestRequest *request, const Game *seen,
                 Entry entry, Error *error) {
    Entry acceptance = {.seat = entry.seat, .kind = ENTRY_ACCEPT, .time = entry.time};
    if (request->rival[0]) {
        error_set(error, ERR_AMBIGUOUS_MOVE, "it says both '%s' and '%s'", request->words,
                  request->rival);
        return FAIL_HINT(error, "reply with just one of them");
    }
    if (!check_fresh(&match->copy.game, seen, request, error) ||
        !choose_entry(&match->copy.game, request, seen, &entry, error))
        return false;
    bool accepts_by_moving = match->copy.game.phase == PHASE_INVITED && entry.kind == ENTRY_MOVE;
    if (accepts_by_moving && !txn_add(txn, match, acceptance, error))
        return false;
    return txn_add(txn, match, entry, error);
}

/* Words alone are a remark, unless the match waits for the guest, who may think it is a move. */
static bool remark(Txn *txn, StoredMatch *match, Entry entry, Error *error) {
    if (entry.text && !game_awaits(&match->copy.game, entry.seat))
        return txn_add(txn, match, entry, error);
    error_set(error, ERR_UNREADABLE_MOVE, "no move was found in it");
    return FAIL_HINT(error, "write the move, or a word such as 'help', alone on the first line");
}

/* The words beside a request that makes no entry. Where the rules have no room for a remark, only
 * the host's screen shows them. */
static bool pass_on(Txn *txn, StoredMatch *match, Entry entry, Error *error) {
    entry.kind = ENTRY_REMARK;
    return txn_add(txn, match, entry, error) || !error_is_fault(error);
}

/* A guest who comes back is told how things stand, not all that they missed. */
static void come_back(StoredMatch *match) {
    for (size_t i = 0; match->ledger.guest.stopped && i < match->ledger.route_count; i++)
        if (ledger_is_guest(&match->ledger, &match->ledger.routes[i].route))
            match->ledger.routes[i].served = match_counts(&match->copy.log);
    match->ledger.guest.stopped = false;
}

bool guest_apply(Txn *txn, StoredMatch *match, const GuestRequest *request, const Game *seen,
                 Time sent, Error *error) {
    Guest *guest = &match->ledger.guest;
    Entry entry = {.seat = opponent(match->copy.game.host), .kind = ENTRY_REMARK, .time = sent};
    entry.text = request->remark.length ? request->remark.data : NULL;
    if (request->kind == REQUEST_STOP && !request->rival[0]) {
        guest->stopped = true;
        guest->answer_count = 0;
        entry.kind = ENTRY_DECLINE;
        return match->copy.game.phase == PHASE_INVITED ? txn_add(txn, match, entry, error)
                                                       : pass_on(txn, match, entry, error);
    }
    if (request->kind == REQUEST_NONE)
        return remark(txn, match, entry, error);
    come_back(match);
    if ((request->kind == REQUEST_BOARD || request->kind == REQUEST_HELP) && !request->rival[0])
        return pass_on(txn, match, entry, error);
    if (!play(txn, match, request, seen, entry, error))
        return false;
    guest->answered = 0;
    return true;
}

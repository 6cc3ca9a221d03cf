#include "core/guest/request.h"

#include "core/rules/notation.h"
#include "core/text/text.h"

static bool is_only_consent(const GuestRequest *request) {
    return !request->has_move && !request->wish && !request->wants_board && !request->wants_help;
}

bool request_is_empty(const GuestRequest *request) {
    return !request->consent && is_only_consent(request);
}

bool request_is_yes_or_no(const GuestRequest *request) {
    return (request->consent == CONSENT_YES || request->consent == CONSENT_NO) &&
           is_only_consent(request);
}

bool request_names_offer(const GuestRequest *request) {
    return request->wish == WISH_DRAW || request->wish == WISH_TAKEBACK;
}

bool consent_is_given(Consent consent) {
    return consent == CONSENT_YES || consent == CONSENT_ACCEPT;
}

/* A request being tried out on a copy of the game. */
typedef struct {
    GuestRequest rest; /* its parts that are still to come */
    const Occasion *occasion;
    Game game;
    Steps *steps;
    size_t described; /* how many of the steps' entries their words account for */
} Trial;

static bool is_invited(const Trial *trial) {
    return trial->game.phase == PHASE_INVITED;
}

/* Adds the entry to the steps, if it is legal. If not, an entry that only prepared for it goes. */
static bool take(Trial *trial, Entry entry) {
    Game *game = &trial->game;
    Steps *steps = trial->steps;
    Side seat = trial->occasion->seat;
    entry.seat = seat;
    entry.time = trial->occasion->sent;
    entry.number = game->taken.of[seat] + 1;
    entry.seen = game->taken.of[opponent(seat)];
    entry_complete(game, &entry);
    if (!entry_check(game, &entry, &steps->refusal)) {
        steps->count = trial->described;
        return false;
    }
    game_take(game, &entry);
    steps->entries[steps->count++] = entry;
    return true;
}

static void describe(Trial *trial, const char *words) {
    char *all = trial->steps->words;
    text_copy_cut(all, QUESTION_SIZE, formatted("%s%s%s", all, *all ? " and " : "", words));
    trial->described = trial->steps->count;
}

static bool take_as(Trial *trial, EntryKind kind, const char *words) {
    if (!take(trial, (Entry){.kind = kind}))
        return false;
    describe(trial, words);
    return true;
}

/* What has happened since the mail that is answered */

/* Whether the board has moved on by at most so many plies, and has not been wound back. */
static bool is_within(const Occasion *occasion, unsigned plies) {
    return occasion->game->takebacks == occasion->shown->takebacks &&
           occasion->game->ply <= occasion->shown->ply + plies;
}

static bool opponent_has_moved(const Occasion *occasion) {
    const Game *game = occasion->game;
    for (unsigned ply = occasion->shown->ply; ply < game->ply; ply++)
        if (game->line[ply].turn != occasion->seat && game->plies[ply].entry)
            return true;
    return !is_within(occasion, MAX_PLIES);
}

/* Adds a hint to the refusal of a second move, since the guest may regret the first. */
static void suggest_takeback(const Trial *trial) {
    Side seat = trial->occasion->seat;
    Error *refusal = &trial->steps->refusal;
    unsigned ply;
    if (trial->game.open[OFFER_TAKEBACK][seat])
        error_hint(refusal, "send it again once your takeback is granted");
    else if (game_takeback_ply(&trial->game, seat, &ply))
        error_hint(refusal, "to ask for your move back, reply 'takeback'");
}

static bool check_within(const Trial *trial, unsigned plies) {
    Error *refusal = &trial->steps->refusal;
    if (is_within(trial->occasion, plies) || game_is_over(&trial->game))
        return true;
    error_set(refusal, ERR_WRONG_PLY, "it answers an older mail, and the board has changed since");
    if (opponent_has_moved(trial->occasion))
        return FAIL_HINT(refusal, "reply to this mail instead");
    suggest_takeback(trial);
    return false;
}

/* The number of the opponent's offer that the guest has been shown as open, or 0. */
static unsigned shown_offer(const Occasion *occasion, OfferKind offer) {
    return occasion->shown->open[offer][opponent(occasion->seat)];
}

/* Only an offer that the guest has been shown, and that is still open, can be answered. */
static bool can_answer(const Trial *trial, OfferKind offer) {
    unsigned open = trial->game.open[offer][opponent(trial->occasion->seat)];
    return open && open == shown_offer(trial->occasion, offer);
}

/* The consent */

static bool answer_invitation(Trial *trial, bool yes) {
    return take_as(trial, yes ? ENTRY_ACCEPT : ENTRY_DECLINE,
                   yes ? "accept the invitation" : "decline the invitation");
}

static bool answer_offer(Trial *trial, OfferKind offer, bool yes) {
    return check_within(trial, 0) &&
           take_as(trial, offer_entry(offer, yes ? STEP_ACCEPT : STEP_DECLINE),
                   formatted("%s the %s", yes ? "accept" : "decline", offer_name(offer)));
}

/* Where there is nothing to answer, a yes is harmless and a no casts doubt on what follows. */
static bool answer_nothing(GuestRequest *rest, Steps *steps) {
    bool yes = consent_is_given(rest->consent);
    steps->is_unclear |= !yes && !is_only_consent(rest);
    if (!yes && rest->has_move && request_names_offer(rest))
        rest->wish = WISH_NONE;
    if (rest->consent == CONSENT_YES ||
        (!request_names_offer(rest) && (rest->consent == CONSENT_NO || rest->has_move)))
        return true;
    return FAIL(&steps->refusal, ERR_NO_OFFER, "that mail held no offer that is still open");
}

/* A consent answers the invitation, the offer that the request names, or the one that is open. */
static bool take_consent(Trial *trial) {
    GuestRequest *rest = &trial->rest;
    Steps *steps = trial->steps;
    bool invited = is_invited(trial), yes = consent_is_given(rest->consent);
    bool draw = can_answer(trial, OFFER_DRAW) && rest->wish != WISH_TAKEBACK;
    bool takeback = can_answer(trial, OFFER_TAKEBACK) && rest->wish != WISH_DRAW;
    if (!rest->consent)
        return true;
    if (draw && takeback)
        return FAIL(&steps->refusal, ERR_AMBIGUOUS_MOVE,
                    "it does not say whether to the draw or the takeback");
    if (!invited && !draw && !takeback)
        return answer_nothing(rest, steps);
    if (!invited && request_names_offer(rest))
        rest->wish = WISH_NONE;
    /* Nothing can follow an answer that ends the game or winds it back, so that answer is left out.
     * Only "no, stop" to an invitation is clear even so. */
    if (invited != yes && (rest->has_move || rest->wish)) {
        steps->is_unclear |= rest->wish != WISH_STOP || !invited;
        return true;
    }
    if (invited)
        return answer_invitation(trial, yes);
    return answer_offer(trial, draw ? OFFER_DRAW : OFFER_TAKEBACK, yes);
}

/* The move and the wish */

static bool take_move(Trial *trial) {
    const Game *game = &trial->game;
    Side seat = trial->occasion->seat;
    Error *refusal = &trial->steps->refusal;
    Move move = trial->rest.move;
    if (!trial->rest.has_move)
        return true;
    if (!check_within(trial, 0) ||
        (game_turn(game) == seat && !move_complete(game_position(game), &move, refusal)))
        return false;
    /* A first move accepts the invitation. */
    if (is_invited(trial) && seat != game->host && !take(trial, (Entry){.kind = ENTRY_ACCEPT}))
        return false;
    if (!take(trial, (Entry){.kind = ENTRY_MOVE, .move = move})) {
        if (refusal->code == ERR_NOT_YOUR_TURN)
            suggest_takeback(trial);
        return false;
    }
    describe(trial, formatted("play %s", move_text(move).text));
    return true;
}

static bool take_pause(Trial *trial) {
    const Occasion *occasion = trial->occasion;
    const char *date = trial->rest.date;
    Time span = trial->rest.span, until = span ? occasion->sent + span : occasion->date;
    if (*date && !occasion->date)
        return FAIL(&trial->steps->refusal, ERR_WRONG_TIME, "there is no day %s", date);
    /* A pause with an end replaces the one that is running. */
    if (until && clock_paused_until(&trial->game.clock, occasion->seat, occasion->sent) &&
        !take(trial, (Entry){.kind = ENTRY_RESUME}))
        return false;
    if (!take(trial, (Entry){.kind = ENTRY_PAUSE, .value = until}))
        return false;
    if (span % DAY)
        describe(trial, formatted("pause for %d hours", (int)(span / HOUR)));
    else if (span)
        describe(trial, formatted("pause for %d days", (int)(span / DAY)));
    else
        describe(trial, formatted("pause until %s", *date ? date : "further notice"));
    return true;
}

/* A resignation or an offer of a draw may no longer be meant once the opponent has moved. */
static bool take_ending(Trial *trial, EntryKind kind, const char *words) {
    if (is_invited(trial) && kind != ENTRY_DRAW_OFFER)
        return answer_invitation(trial, false);
    trial->steps->is_unclear |= opponent_has_moved(trial->occasion);
    return take_as(trial, kind, words);
}

static bool take_wish(Trial *trial) {
    switch (trial->rest.wish) {
    case WISH_NONE:
        break;
    case WISH_DRAW: /* after a move, it may have been meant to accept the offer that was shown */
        trial->steps->is_unclear |=
            trial->rest.has_move && shown_offer(trial->occasion, OFFER_DRAW);
        if (can_answer(trial, OFFER_DRAW))
            return answer_offer(trial, OFFER_DRAW, true);
        return take_ending(trial, ENTRY_DRAW_OFFER, "offer a draw");
    case WISH_TAKEBACK:
        if (!can_answer(trial, OFFER_TAKEBACK))
            return check_within(trial, 2) &&
                   take_as(trial, ENTRY_TAKEBACK_ASK, "ask for a takeback");
        trial->steps->is_unclear = true; /* it could grant the host's, or ask for another */
        return answer_offer(trial, OFFER_TAKEBACK, true);
    case WISH_RESIGN:
        return take_ending(trial, ENTRY_RESIGN, "resign");
    case WISH_GIVE_UP:
        return take_ending(trial, ENTRY_GIVE_UP, "resign the series");
    case WISH_PAUSE:
        return take_pause(trial);
    case WISH_RESUME:
        return take_as(trial, ENTRY_RESUME, "resume");
    case WISH_CLAIM:
        return take_as(trial, ENTRY_CLAIM, "claim a win on time");
    case WISH_STOP:
        describe(trial, "stop these mails");
        if (is_invited(trial))
            return take(trial, (Entry){.kind = ENTRY_DECLINE});
    }
    return true;
}

void request_steps(const GuestRequest *request, const Occasion *occasion, Steps *steps) {
    Trial trial = {*request, occasion, *occasion->game, .steps = steps};
    *steps = (Steps){0};
    steps->is_refused = !take_consent(&trial) || !take_move(&trial) || !take_wish(&trial);
    bool ends_game = game_is_over(&trial.game) && !game_is_over(occasion->game);
    steps->is_final = request->wish == WISH_STOP || (ends_game && !request->has_move);
}

bool certainty_allows(Certainty certainty, const Steps *steps) {
    return certainty >= (steps->is_final ? REPLY_ALONE : REPLY_CERTAIN) && !steps->is_unclear;
}

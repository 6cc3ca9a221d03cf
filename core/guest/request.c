#include "core/guest/request.h"

#include "core/rules/notation.h"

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
    Side seat;
    Game game;
    Steps *steps;
    Error *error;
} Rehearsal;

static bool take(Rehearsal *rehearsal, Entry entry) {
    Game *game = &rehearsal->game;
    entry.seat = rehearsal->seat;
    entry.time = rehearsal->occasion->sent;
    entry.number = game->taken.of[rehearsal->seat] + 1;
    entry.seen = game->taken.of[opponent(rehearsal->seat)];
    entry_complete(game, &entry);
    if (!entry_check(game, &entry, rehearsal->error))
        return false;
    game_take(game, &entry);
    rehearsal->steps->entries[rehearsal->steps->count++] = entry;
    return true;
}

static void add_words(Steps *steps, const char *words) {
    size_t used = strlen(steps->words);
    snprintf(steps->words + used, sizeof steps->words - used, "%s%s", used ? " and " : "", words);
}

static bool take_as(Rehearsal *rehearsal, EntryKind kind, const char *words) {
    if (!take(rehearsal, (Entry){.kind = kind}))
        return false;
    add_words(rehearsal->steps, words);
    return true;
}

/* What has happened since the mail that is answered */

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

/* For a second move, where the guest may regret the first. Returns false. */
static bool suggest_takeback(const Rehearsal *rehearsal) {
    const Game *game = &rehearsal->game;
    unsigned ply;
    if (game->open[OFFER_TAKEBACK][rehearsal->seat])
        return FAIL_HINT(rehearsal->error, "send it again once your takeback is granted");
    return game_takeback_ply(game, rehearsal->seat, &ply) &&
           FAIL_HINT(rehearsal->error, "to ask for your move back, reply 'takeback'");
}

static bool check_within(const Rehearsal *rehearsal, unsigned plies) {
    if (is_within(rehearsal->occasion, plies) || game_is_over(&rehearsal->game))
        return true;
    error_set(rehearsal->error, ERR_WRONG_PLY,
              "it answers an older mail, and the board has changed since");
    return opponent_has_moved(rehearsal->occasion)
               ? FAIL_HINT(rehearsal->error, "reply to this mail instead")
               : suggest_takeback(rehearsal);
}

/* Only an offer that the guest has been shown can be answered. */
static bool sees_offer(const Rehearsal *rehearsal, OfferKind offer) {
    unsigned open = rehearsal->game.open[offer][opponent(rehearsal->seat)];
    return open && open == rehearsal->occasion->shown->open[offer][opponent(rehearsal->seat)];
}

/* The consent */

static bool answer_invitation(Rehearsal *rehearsal, bool yes) {
    return take_as(rehearsal, yes ? ENTRY_ACCEPT : ENTRY_DECLINE,
                   yes ? "accept the invitation" : "decline the invitation");
}

static bool answer_offer(Rehearsal *rehearsal, OfferKind offer, bool yes) {
    return check_within(rehearsal, 0) &&
           take_as(rehearsal, offer_entry(offer, yes ? STEP_ACCEPT : STEP_DECLINE),
                   formatted("%s the %s", yes ? "accept" : "decline", offer_name(offer)));
}

/* The offer that the request names, or else the one that is open; OFFER_KIND_COUNT for none. */
static bool choose_offer(const Rehearsal *rehearsal, OfferKind *offer) {
    Wish wish = rehearsal->rest.wish;
    bool draw = sees_offer(rehearsal, OFFER_DRAW) && wish != WISH_TAKEBACK;
    bool takeback = sees_offer(rehearsal, OFFER_TAKEBACK) && wish != WISH_DRAW;
    *offer = draw ? OFFER_DRAW : takeback ? OFFER_TAKEBACK : OFFER_KIND_COUNT;
    return !(draw && takeback) || FAIL(rehearsal->error, ERR_AMBIGUOUS_MOVE,
                                       "it does not say whether to the draw or the takeback");
}

/* With nothing to answer, a yes is harmless and a no casts doubt on what follows. */
static bool answer_nothing(Rehearsal *rehearsal, Consent consent) {
    GuestRequest *rest = &rehearsal->rest;
    bool yes = consent_is_given(consent);
    rehearsal->steps->is_unclear |= !yes && !is_only_consent(rest);
    if (!yes && rest->has_move && request_names_offer(rest))
        rest->wish = WISH_NONE;
    bool is_talk = consent == CONSENT_YES || (consent == CONSENT_NO && !request_names_offer(rest));
    return is_talk || (rest->has_move && !request_names_offer(rest)) ||
           FAIL(rehearsal->error, ERR_NO_OFFER, "that mail held no offer that is still open");
}

static bool take_consent(Rehearsal *rehearsal) {
    GuestRequest *rest = &rehearsal->rest;
    Consent consent = rest->consent;
    bool invited = rehearsal->game.phase == PHASE_INVITED, yes = consent_is_given(consent);
    OfferKind offer;
    if (!consent)
        return true;
    if (!choose_offer(rehearsal, &offer))
        return false;
    if (!invited && offer == OFFER_KIND_COUNT)
        return answer_nothing(rehearsal, consent);
    if (!invited && request_names_offer(rest))
        rest->wish = WISH_NONE;
    /* Nothing can follow an answer that ends the game or winds it back. */
    if (invited != yes && (rest->has_move || rest->wish)) {
        rehearsal->steps->is_unclear |= rest->wish != WISH_STOP || !invited;
        return true;
    }
    return invited ? answer_invitation(rehearsal, yes) : answer_offer(rehearsal, offer, yes);
}

/* The move and the wish */

static bool take_move(Rehearsal *rehearsal) {
    Entry entry = {.kind = ENTRY_MOVE, .move = rehearsal->rest.move};
    size_t before = rehearsal->steps->count;
    if (!rehearsal->rest.has_move)
        return true;
    if (!check_within(rehearsal, 0))
        return false;
    if (game_turn(&rehearsal->game) == rehearsal->seat &&
        !move_complete(game_position(&rehearsal->game), &entry.move, rehearsal->error))
        return false;
    /* A first move accepts the invitation, unless it is refused. */
    bool is_invited =
        rehearsal->game.phase == PHASE_INVITED && rehearsal->seat != rehearsal->game.host;
    if (is_invited && !take(rehearsal, (Entry){.kind = ENTRY_ACCEPT}))
        return false;
    if (!take(rehearsal, entry)) {
        rehearsal->steps->count = before;
        return rehearsal->error->code == ERR_NOT_YOUR_TURN && suggest_takeback(rehearsal);
    }
    add_words(rehearsal->steps, formatted("play %s", move_text(entry.move).text));
    return true;
}

static const char *pause_words(const GuestRequest *request) {
    if (request->span % DAY)
        return formatted("pause for %d hours", (int)(request->span / HOUR));
    if (request->span)
        return formatted("pause for %d days", (int)(request->span / DAY));
    return formatted("pause until %s", request->date[0] ? request->date : "further notice");
}

static bool take_pause(Rehearsal *rehearsal) {
    const GuestRequest *request = &rehearsal->rest;
    const Occasion *occasion = rehearsal->occasion;
    Time until = request->span ? occasion->sent + request->span : occasion->date;
    size_t before = rehearsal->steps->count;
    if (request->date[0] && !occasion->date)
        return FAIL(rehearsal->error, ERR_WRONG_TIME, "there is no day %s", request->date);
    /* A pause with an end replaces the one that is running. */
    bool replaces =
        until && clock_paused_until(&rehearsal->game.clock, rehearsal->seat, occasion->sent);
    if (replaces && !take(rehearsal, (Entry){.kind = ENTRY_RESUME}))
        return false;
    if (!take(rehearsal, (Entry){.kind = ENTRY_PAUSE, .value = until})) {
        rehearsal->steps->count = before;
        return false;
    }
    add_words(rehearsal->steps, pause_words(request));
    return true;
}

/* The seat's own move leaves these two as they were meant. The opponent's may not. */
static bool take_ending(Rehearsal *rehearsal, EntryKind kind, const char *words) {
    rehearsal->steps->is_unclear |= opponent_has_moved(rehearsal->occasion);
    return take_as(rehearsal, kind, words);
}

static bool take_wish(Rehearsal *rehearsal) {
    bool invited = rehearsal->game.phase == PHASE_INVITED;
    switch (rehearsal->rest.wish) {
    case WISH_NONE:
        break;
    case WISH_DRAW:
        rehearsal->steps->is_unclear |=
            rehearsal->rest.has_move &&
            rehearsal->occasion->shown->open[OFFER_DRAW][opponent(rehearsal->seat)];
        return sees_offer(rehearsal, OFFER_DRAW)
                   ? answer_offer(rehearsal, OFFER_DRAW, true)
                   : take_ending(rehearsal, ENTRY_DRAW_OFFER, "offer a draw");
    case WISH_TAKEBACK:
        if (!sees_offer(rehearsal, OFFER_TAKEBACK))
            return check_within(rehearsal, 2) &&
                   take_as(rehearsal, ENTRY_TAKEBACK_ASK, "ask for a takeback");
        rehearsal->steps->is_unclear = true; /* it could grant the host's, or ask for another */
        return answer_offer(rehearsal, OFFER_TAKEBACK, true);
    case WISH_RESIGN:
        return invited ? answer_invitation(rehearsal, false)
                       : take_ending(rehearsal, ENTRY_RESIGN, "resign");
    case WISH_GIVE_UP:
        return invited ? answer_invitation(rehearsal, false)
                       : take_ending(rehearsal, ENTRY_GIVE_UP, "resign the series");
    case WISH_PAUSE:
        return take_pause(rehearsal);
    case WISH_RESUME:
        return take_as(rehearsal, ENTRY_RESUME, "resume");
    case WISH_CLAIM:
        return take_as(rehearsal, ENTRY_CLAIM, "claim a win on time");
    case WISH_STOP:
        add_words(rehearsal->steps, "stop these mails");
        return !invited || take(rehearsal, (Entry){.kind = ENTRY_DECLINE});
    }
    return true;
}

void request_steps(const GuestRequest *request, const Occasion *occasion, Steps *steps) {
    const Game *game = occasion->game;
    Rehearsal rehearsal = {*request, occasion, occasion->seat, *game, steps, &steps->refusal};
    *steps = (Steps){0};
    steps->is_refused =
        !take_consent(&rehearsal) || !take_move(&rehearsal) || !take_wish(&rehearsal);
    steps->is_final = request->wish == WISH_STOP ||
                      (!request->has_move && game_is_over(&rehearsal.game) && !game_is_over(game));
}

bool certainty_allows(Certainty certainty, const Steps *steps) {
    return certainty >= (steps->is_final ? REPLY_ALONE : REPLY_CERTAIN) && !steps->is_unclear;
}

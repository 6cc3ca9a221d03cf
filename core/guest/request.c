#include "core/guest/request.h"

#include <stdio.h>
#include <string.h>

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

static bool take(Rehearsal *trial, Entry entry) {
    Game *game = &trial->game;
    entry.seat = trial->seat;
    entry.time = trial->occasion->sent;
    entry.number = game->taken.of[trial->seat] + 1;
    entry.seen = game->taken.of[game->host];
    entry_complete(game, &entry);
    if (!entry_check(game, &entry, trial->error))
        return false;
    game_take(game, &entry);
    trial->steps->entries[trial->steps->count++] = entry;
    return true;
}

static void add_words(Steps *steps, const char *words) {
    size_t used = strlen(steps->words);
    snprintf(steps->words + used, sizeof steps->words - used, "%s%s", used ? " and " : "", words);
}

static bool take_as(Rehearsal *trial, EntryKind kind, const char *words) {
    if (!take(trial, (Entry){.kind = kind}))
        return false;
    add_words(trial->steps, words);
    return true;
}

/* What has happened since the mail that is answered */

static bool is_within(const Occasion *occasion, unsigned plies) {
    return occasion->game->takebacks == occasion->shown->takebacks &&
           occasion->game->ply <= occasion->shown->ply + plies;
}

static bool host_has_moved(const Occasion *occasion) {
    const Game *game = occasion->game;
    for (unsigned ply = occasion->shown->ply; ply < game->ply; ply++)
        if (game->line[ply].turn == game->host && game->plies[ply].entry)
            return true;
    return !is_within(occasion, MAX_PLIES);
}

static bool check_within(const Rehearsal *trial, unsigned plies) {
    if (is_within(trial->occasion, plies) || game_is_over(&trial->game))
        return true;
    error_set(trial->error, ERR_WRONG_PLY,
              "it answers an older mail, and the board has changed since");
    return FAIL_HINT(trial->error, host_has_moved(trial->occasion)
                                       ? "reply to this mail instead"
                                       : "to ask for your move back, reply 'takeback'");
}

/* Only an offer that the guest has been shown can be answered. */
static bool sees_offer(const Rehearsal *trial, OfferKind offer) {
    unsigned open = trial->game.open[offer][trial->game.host];
    return open && open == trial->occasion->shown->open[offer][trial->game.host];
}

/* The consent */

static bool answer_invitation(Rehearsal *trial, bool yes) {
    return take_as(trial, yes ? ENTRY_ACCEPT : ENTRY_DECLINE,
                   yes ? "accept the invitation" : "decline the invitation");
}

static bool answer_offer(Rehearsal *trial, OfferKind offer, bool yes) {
    return check_within(trial, 0) &&
           take_as(trial, offer_entry(offer, yes ? STEP_ACCEPT : STEP_DECLINE),
                   formatted("%s the %s", yes ? "accept" : "decline", offer_name(offer)).text);
}

/* The offer that the request names, or else the one that is open; OFFER_KIND_COUNT for none. */
static bool choose_offer(const Rehearsal *trial, OfferKind *offer) {
    Wish wish = trial->rest.wish;
    bool draw = sees_offer(trial, OFFER_DRAW) && wish != WISH_TAKEBACK;
    bool takeback = sees_offer(trial, OFFER_TAKEBACK) && wish != WISH_DRAW;
    *offer = draw ? OFFER_DRAW : takeback ? OFFER_TAKEBACK : OFFER_KIND_COUNT;
    return !(draw && takeback) || FAIL(trial->error, ERR_AMBIGUOUS_MOVE,
                                       "it does not say whether to the draw or the takeback");
}

/* With nothing to answer, a yes is harmless and a no casts doubt on what follows. */
static bool answer_nothing(Rehearsal *trial, Consent consent) {
    const GuestRequest *rest = &trial->rest;
    bool names_offer = rest->wish == WISH_DRAW || rest->wish == WISH_TAKEBACK;
    bool is_talk = consent == CONSENT_YES || (consent == CONSENT_NO && !names_offer);
    trial->steps->is_unclear |= !consent_is_given(consent) && !is_only_consent(rest);
    return is_talk || (rest->has_move && !names_offer) ||
           FAIL(trial->error, ERR_NO_OFFER, "that mail held no offer that is still open");
}

static bool take_consent(Rehearsal *trial) {
    GuestRequest *rest = &trial->rest;
    Consent consent = rest->consent;
    bool invited = trial->game.phase == PHASE_INVITED, yes = consent_is_given(consent);
    OfferKind offer;
    if (!consent)
        return true;
    if (!choose_offer(trial, &offer))
        return false;
    if (!invited && offer == OFFER_KIND_COUNT)
        return answer_nothing(trial, consent);
    if (!invited && (rest->wish == WISH_DRAW || rest->wish == WISH_TAKEBACK))
        rest->wish = WISH_NONE;
    /* Nothing can follow an answer that ends the game or winds it back. */
    if (invited != yes && (rest->has_move || rest->wish)) {
        trial->steps->is_unclear |= rest->wish != WISH_STOP || !invited;
        return true;
    }
    return invited ? answer_invitation(trial, yes) : answer_offer(trial, offer, yes);
}

/* The move and the wish */

static bool take_move(Rehearsal *trial) {
    Entry entry = {.kind = ENTRY_MOVE, .move = trial->rest.move};
    size_t before = trial->steps->count;
    if (!trial->rest.has_move)
        return true;
    if (!check_within(trial, 0))
        return false;
    if (game_turn(&trial->game) == trial->seat &&
        !move_complete(game_position(&trial->game), &entry.move, trial->error))
        return false;
    /* A first move accepts the invitation, unless it is refused. */
    if (trial->game.phase == PHASE_INVITED && !take(trial, (Entry){.kind = ENTRY_ACCEPT}))
        return false;
    if (!take(trial, entry)) {
        trial->steps->count = before;
        return false;
    }
    add_words(trial->steps, formatted("play %s", move_text(entry.move).text).text);
    return true;
}

static bool take_pause(Rehearsal *trial) {
    const GuestRequest *request = &trial->rest;
    const Occasion *occasion = trial->occasion;
    Time until = request->span ? occasion->sent + request->span : occasion->date;
    size_t before = trial->steps->count;
    if (request->date[0] && !occasion->date)
        return FAIL(trial->error, ERR_WRONG_TIME, "there is no day %s", request->date);
    /* A pause with an end replaces the one that is running. */
    bool replaces = until && clock_paused_until(&trial->game.clock, trial->seat, occasion->sent);
    if (replaces && !take(trial, (Entry){.kind = ENTRY_RESUME}))
        return false;
    if (!take(trial, (Entry){.kind = ENTRY_PAUSE, .value = until})) {
        trial->steps->count = before;
        return false;
    }
    add_words(trial->steps, request->span
                                ? formatted("pause for %d days", (int)(request->span / DAY)).text
                            : until ? formatted("pause until %s", request->date).text
                                    : "pause");
    return true;
}

/* The guest's own move leaves these two as they were meant. The host's may not. */
static bool take_ending(Rehearsal *trial, EntryKind kind, const char *words) {
    trial->steps->is_unclear |= host_has_moved(trial->occasion);
    return take_as(trial, kind, words);
}

static bool take_wish(Rehearsal *trial) {
    bool invited = trial->game.phase == PHASE_INVITED;
    switch (trial->rest.wish) {
    case WISH_NONE:
        break;
    case WISH_DRAW:
        trial->steps->is_unclear |=
            trial->rest.has_move && trial->occasion->shown->open[OFFER_DRAW][trial->game.host];
        return sees_offer(trial, OFFER_DRAW) ? answer_offer(trial, OFFER_DRAW, true)
                                             : take_ending(trial, ENTRY_DRAW_OFFER, "offer a draw");
    case WISH_TAKEBACK:
        if (!sees_offer(trial, OFFER_TAKEBACK))
            return check_within(trial, 2) &&
                   take_as(trial, ENTRY_TAKEBACK_ASK, "ask for a takeback");
        trial->steps->is_unclear = true; /* it could grant the host's, or ask for another */
        return answer_offer(trial, OFFER_TAKEBACK, true);
    case WISH_RESIGN:
        return invited ? answer_invitation(trial, false)
                       : take_ending(trial, ENTRY_RESIGN, "resign");
    case WISH_PAUSE:
        return take_pause(trial);
    case WISH_RESUME:
        return take_as(trial, ENTRY_RESUME, "resume");
    case WISH_CLAIM:
        return take_as(trial, ENTRY_CLAIM, "claim a win on time");
    case WISH_STOP:
        add_words(trial->steps, "stop these mails");
        return !invited || take(trial, (Entry){.kind = ENTRY_DECLINE});
    }
    return true;
}

void request_steps(const GuestRequest *request, const Occasion *occasion, Steps *steps) {
    const Game *game = occasion->game;
    Rehearsal trial = {*request, occasion, opponent(game->host), *game, steps, &steps->refusal};
    *steps = (Steps){0};
    steps->is_refused = !take_consent(&trial) || !take_move(&trial) || !take_wish(&trial);
    steps->is_final = request->wish == WISH_STOP ||
                      (!request->has_move && game_is_over(&trial.game) && !game_is_over(game));
}

bool certainty_allows(Certainty certainty, const Steps *steps) {
    return certainty >= (steps->is_final ? REPLY_ALONE : REPLY_CERTAIN) && !steps->is_unclear;
}

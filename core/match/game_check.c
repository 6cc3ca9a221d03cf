/* The part of a game that says whether an entry is legal. */

#include "core/match/game.h"
#include "core/rules/move_check.h"
#include "core/rules/notation.h"

static bool check_not_over(const Game *game, Error *error) {
    if (!game_is_over(game))
        return true;
    if (game->reason == REASON_RULING)
        return FAIL(error, ERR_MATCH_OVER, "the organiser has decided the game");
    return FAIL(error, ERR_MATCH_OVER,
                game->phase == PHASE_DECLINED ? "the invitation was declined or withdrawn"
                                              : "the match is over");
}

static bool check_started(const Game *game, Error *error) {
    if (game->phase == PHASE_INVITED)
        return FAIL(error, ERR_NOT_STARTED,
                    game->is_agreed ? "the game has not begun yet"
                                    : "the invitation has not been accepted yet");
    return check_not_over(game, error);
}

static bool allows_reply(const Game *game, const Entry *entry, Error *error) {
    if (!check_not_over(game, error))
        return false;
    if (game->phase != PHASE_INVITED)
        return FAIL(error, ERR_NOT_INVITED, "the match has begun, so no invitation is open");
    if (game->is_agreed)
        return entry->kind == ENTRY_ACCEPT ||
               FAIL(error, ERR_NOT_INVITED, "the match has been agreed, so no invitation is open");
    if (entry->kind == ENTRY_ACCEPT && entry->seat == game->host)
        return FAIL(error, ERR_NOT_INVITED, "only the invited player can accept");
    return true;
}

static bool allows_move(const Game *game, const Entry *entry, Error *error) {
    if (game_may_move(game, entry->seat))
        return move_check(game_position(game), entry->move, error);
    return check_started(game, error) &&
           FAIL(error, ERR_NOT_YOUR_TURN, "it is %s's turn", side_title(game_turn(game)));
}

static bool allows_remark(const Game *game, const Entry *entry, Error *error) {
    if (!entry->text)
        return FAIL(error, ERR_BAD_TEXT, "the remark is empty");
    /* The invited seat belongs to nobody until its first entry answers the invitation. */
    if (entry->number == 1 && entry->seat != game->host && game->host != NOBODY && !game->is_agreed)
        return FAIL(error, ERR_NOT_STARTED, "the invitation has not been accepted yet");
    if (game->remarks[entry->seat] >= MAX_REMARKS)
        return FAIL(error, ERR_LIMIT,
                    "the limit of %d remarks a player is reached; a move can still carry one",
                    MAX_REMARKS);
    return true;
}

static bool allows_offer(const Game *game, const Entry *entry, Error *error) {
    OfferKind offer = entry_offer(entry->kind);
    unsigned ply;
    if (game->open[offer][entry->seat])
        return FAIL(error, ERR_OFFER_OPEN, "%s's %s offer is still open", side_title(entry->seat),
                    offer_name(offer));
    if (game->offers[entry->seat] >= MAX_OFFERS)
        return FAIL(error, ERR_LIMIT, "the limit of %d offers a player is reached", MAX_OFFERS);
    if (offer == OFFER_TAKEBACK &&
        !(game_takeback_ply(game, entry->seat, &ply) && ply == entry->value))
        return FAIL(error, ERR_NO_MOVE, "%s has no move to take back", side_title(entry->seat));
    return true;
}

static bool allows_answer(const Game *game, const Entry *entry, Error *error) {
    OfferKind offer = entry_offer(entry->kind);
    Side other = opponent(entry->seat);
    if (!game->open[offer][other] && game->open[offer][entry->seat])
        return FAIL(error, ERR_NO_OFFER, "%s cannot answer its own %s offer",
                    side_title(entry->seat), offer_name(offer));
    if (!game->open[offer][other] || entry->value != game->open[offer][other])
        return FAIL(error, ERR_NO_OFFER, "%s has no %s offer open", side_title(other),
                    offer_name(offer));
    return true;
}

static bool allows_pause(const Game *game, const Entry *entry, Error *error) {
    const char *player = side_title(entry->seat);
    Time allowance = game->clock.allowance[entry->seat];
    if (clock_paused_until(&game->clock, entry->seat, entry->time))
        return FAIL(error, ERR_PAUSED, "%s is on leave already", player);
    if (allowance == 0 || entry->value - entry->time > allowance)
        return FAIL(error, ERR_NO_LEAVE, "%s has %d days and %d hours of leave left", player,
                    (int)(allowance / DAY), (int)(allowance % DAY / HOUR));
    if (entry->value <= entry->time)
        return FAIL(error, ERR_WRONG_TIME, "the leave would end before it begins");
    if (clock_pause_count(&game->clock, entry->seat) >= MAX_PAUSES)
        return FAIL(error, ERR_LIMIT, "the limit of %d pauses a player is reached", MAX_PAUSES);
    return true;
}

static bool allows_resume(const Game *game, const Entry *entry, Error *error) {
    return clock_paused_until(&game->clock, entry->seat, entry->time) ||
           FAIL(error, ERR_NOT_PAUSED, "%s is not on leave", side_title(entry->seat));
}

static bool check_time_is_up(const Game *game, Side seat, Time time, Error *error) {
    Time deadline = game_deadline(game);
    if (!deadline)
        return FAIL(error, ERR_NO_CLOCK, "the match has no clock");
    if (game_turn(game) != seat)
        return FAIL(error, ERR_TOO_EARLY, "it is %s's own clock that is running",
                    side_title(opponent(seat)));
    if (time < deadline + CLAIM_GRACE)
        return FAIL(error, ERR_TOO_EARLY, "a win on time needs a day to pass after the deadline");
    return true;
}

static bool allows_claim(const Game *game, const Entry *entry, Error *error) {
    return check_time_is_up(game, opponent(entry->seat), entry->time, error) &&
           (!game_awaits_overdue(game) || FAIL(error, ERR_TOO_EARLY, OVERDUE_MESSAGE));
}

static bool allows_overdue(const Game *game, const Entry *entry, Error *error) {
    return check_time_is_up(game, entry->seat, entry->time, error) &&
           (game_awaits_overdue(game) ||
            FAIL(error, ERR_ILLEGAL_ENTRY, "no claim waits for word of the time"));
}

bool entry_check(const Game *game, const Entry *entry, Error *error) {
    switch (entry->kind) {
    case ENTRY_ACCEPT:
    case ENTRY_DECLINE:
        return allows_reply(game, entry, error);
    case ENTRY_MOVE:
        return allows_move(game, entry, error);
    case ENTRY_REMARK:
        return allows_remark(game, entry, error);
    case ENTRY_RESIGN:
        return check_started(game, error);
    case ENTRY_GIVE_UP:
        return check_started(game, error) &&
               (game->series.goal || FAIL(error, ERR_NO_SERIES, "the match is part of no series"));
    case ENTRY_DRAW_OFFER:
    case ENTRY_TAKEBACK_ASK:
        return check_started(game, error) && allows_offer(game, entry, error);
    case ENTRY_DRAW_ACCEPT:
    case ENTRY_DRAW_DECLINE:
    case ENTRY_TAKEBACK_ACCEPT:
    case ENTRY_TAKEBACK_DECLINE:
        return check_started(game, error) && allows_answer(game, entry, error);
    case ENTRY_PAUSE:
        return check_started(game, error) && allows_pause(game, entry, error);
    case ENTRY_RESUME:
        return check_started(game, error) && allows_resume(game, entry, error);
    case ENTRY_CLAIM:
        return check_started(game, error) && allows_claim(game, entry, error);
    case ENTRY_OVERDUE:
        return check_started(game, error) && allows_overdue(game, entry, error);
    }
    return FAIL(error, ERR_ILLEGAL_ENTRY, "unknown kind of entry");
}

void entry_complete(const Game *game, Entry *entry) {
    unsigned ply;
    if (entry->kind == ENTRY_PAUSE && entry->value == 0)
        entry->value = time_min(entry->time + game->clock.allowance[entry->seat], TIME_MAX);
    else if (entry->kind == ENTRY_TAKEBACK_ASK && game_takeback_ply(game, entry->seat, &ply))
        entry->value = ply;
    else if (entry_is_answer(entry->kind))
        entry->value = game->open[entry_offer(entry->kind)][opponent(entry->seat)];
}

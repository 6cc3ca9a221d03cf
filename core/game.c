#include "core/game.h"

#include "core/notation.h"
#include "core/referee.h"

const char *phase_name(Phase phase) {
    static const char *const names[] = {"invited", "playing", "finished", "declined"};
    return names[phase];
}

const char *reason_name(Reason reason) {
    static const char *const names[] = {"two-in-a-row", "blocked", "resignation", "agreement"};
    return names[reason];
}

void game_start(Game *game, const Header *header) {
    *game = (Game){
        .phase = header->kind == MATCH_LOCAL ? PHASE_PLAYING : PHASE_INVITED,
        .winner = NOBODY,
        .host = header->host,
        .has_guest = header->kind == MATCH_GUEST,
        .line = {header->start},
    };
}

const Position *game_position(const Game *game) {
    return &game->line[game->ply];
}

bool game_is_over(const Game *game) {
    return game->phase == PHASE_FINISHED || game->phase == PHASE_DECLINED;
}

Side game_turn(const Game *game) {
    return game_is_over(game) ? NOBODY : game_position(game)->turn;
}

/* A guest accepts by playing, so a host who has the first move need not wait. */
bool game_may_move(const Game *game, Side seat) {
    return game_turn(game) == seat &&
           (game->phase == PHASE_PLAYING || (game->has_guest && seat == game->host));
}

bool game_awaits(const Game *game, Side seat) {
    if (game->phase == PHASE_INVITED)
        return seat != game->host || game_may_move(game, seat);
    return game_turn(game) == seat || game->draw_offer[opponent(seat)];
}

/* Judging */

static bool check_not_over(const Game *game, Error *error) {
    if (!game_is_over(game))
        return true;
    return FAIL(error, ERR_MATCH_OVER,
                game->phase == PHASE_DECLINED ? "the invitation was declined or withdrawn"
                                              : "the match is over");
}

static bool check_started(const Game *game, Error *error) {
    if (game->phase == PHASE_INVITED)
        return FAIL(error, ERR_NOT_STARTED, "the invitation has not been accepted yet");
    return check_not_over(game, error);
}

static bool allows_reply(const Game *game, const Entry *entry, Error *error) {
    if (!check_not_over(game, error))
        return false;
    if (game->phase != PHASE_INVITED)
        return FAIL(error, ERR_NOT_INVITED, "the match has begun, so no invitation is open");
    if (entry->kind == ENTRY_ACCEPT && entry->seat == game->host)
        return FAIL(error, ERR_NOT_INVITED, "only the invited player can accept");
    return true;
}

static bool allows_move(const Game *game, const Entry *entry, Error *error) {
    if (game_may_move(game, entry->seat))
        return referee_allows(game_position(game), entry->move, error);
    return check_started(game, error) &&
           FAIL(error, ERR_NOT_YOUR_TURN, "it is %s's turn", side_title(game_turn(game)));
}

static bool allows_remark(const Game *game, const Entry *entry, Error *error) {
    if (!entry->text)
        return FAIL(error, ERR_BAD_TEXT, "the remark is empty");
    /* The invited seat belongs to nobody until its first entry answers the invitation. */
    if (entry->number == 1 && entry->seat != game->host && game->host != NOBODY)
        return FAIL(error, ERR_NOT_STARTED, "the invitation has not been accepted yet");
    if (game->remarks[entry->seat] >= MAX_REMARKS)
        return FAIL(error, ERR_LIMIT,
                    "the limit of %d remarks a player is reached; a move can still carry one",
                    MAX_REMARKS);
    return true;
}

static bool allows_offer(const Game *game, const Entry *entry, Error *error) {
    if (game->draw_offer[entry->seat])
        return FAIL(error, ERR_OFFER_OPEN, "%s's draw offer is still open",
                    side_title(entry->seat));
    if (game->offers[entry->seat] >= MAX_OFFERS)
        return FAIL(error, ERR_LIMIT, "the limit of %d offers a player is reached", MAX_OFFERS);
    return true;
}

static bool allows_answer(const Game *game, const Entry *entry, Error *error) {
    Side other = opponent(entry->seat);
    if (!game->draw_offer[other] || entry->value != game->draw_offer[other])
        return FAIL(error, ERR_NO_OFFER, "%s has no draw offer open", side_title(other));
    return true;
}

bool game_allows(const Game *game, const Entry *entry, Error *error) {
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
    case ENTRY_DRAW_OFFER:
        return check_started(game, error) && allows_offer(game, entry, error);
    case ENTRY_DRAW_ACCEPT:
    case ENTRY_DRAW_DECLINE:
        return check_started(game, error) && allows_answer(game, entry, error);
    }
    return FAIL(error, ERR_ILLEGAL_ENTRY, "unknown kind of entry");
}

/* Effects */

static void close_offers(Game *game) {
    game->draw_offer[WHITE] = game->draw_offer[BLACK] = 0;
}

static void finish(Game *game, Side winner, Reason reason) {
    game->phase = PHASE_FINISHED;
    game->winner = winner;
    game->reason = reason;
    close_offers(game);
}

static void play(Game *game, const Entry *entry) {
    Position next = position_after(game_position(game), entry->move);
    game->plies[game->ply++] = (Ply){entry->move, entry->number};
    game->line[game->ply] = next;
    game->draw_offer[opponent(entry->seat)] = 0; /* playing on declines, even unknowingly */
    if (next.won)
        finish(game, entry->seat, REASON_TWO_IN_A_ROW);
    else if (position_is_over(&next))
        finish(game, NOBODY, REASON_BLOCKED);
}

static void apply(Game *game, const Entry *entry) {
    switch (entry->kind) {
    case ENTRY_ACCEPT:
        game->phase = PHASE_PLAYING;
        break;
    case ENTRY_DECLINE:
        game->phase = PHASE_DECLINED;
        break;
    case ENTRY_MOVE:
        play(game, entry);
        break;
    case ENTRY_REMARK:
        game->remarks[entry->seat]++;
        break;
    case ENTRY_RESIGN:
        finish(game, opponent(entry->seat), REASON_RESIGNATION);
        break;
    case ENTRY_DRAW_OFFER:
        game->draw_offer[entry->seat] = entry->number;
        break;
    case ENTRY_DRAW_ACCEPT:
        finish(game, NOBODY, REASON_AGREEMENT);
        break;
    case ENTRY_DRAW_DECLINE:
        game->draw_offer[opponent(entry->seat)] = 0;
        break;
    }
}

bool game_take(Game *game, const Entry *entry) {
    Error ignored;
    bool stands = game_allows(game, entry, &ignored);
    if (stands)
        apply(game, entry);
    game->offers[entry->seat] += entry->kind == ENTRY_DRAW_OFFER;
    game->taken[entry->seat]++;
    return stands;
}

void game_rewind(Game *game, unsigned ply) {
    if (ply >= game->ply)
        return;
    game->ply = ply;
    game->phase = PHASE_PLAYING;
    game->winner = NOBODY;
    close_offers(game);
}

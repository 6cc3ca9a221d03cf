#include "core/match/game.h"

#include "core/rules/notation.h"

/* How the game stands */

const char *phase_name(Phase phase) {
    static const char *const names[] = {"invited", "playing", "finished", "declined"};
    return names[phase];
}

const char *game_phase_name(const Game *game, Time now) {
    return game_paused_until(game, now) ? "paused" : phase_name(game->phase);
}

const char *reason_name(Reason reason) {
    static const char *const names[] = {"two-in-a-row", "blocked", "resignation",
                                        "agreement",    "timeout", "ruling"};
    return names[reason];
}

const Position *game_position(const Game *game) {
    return &game->line[game->ply];
}

unsigned game_entries(const Game *game) {
    return game->taken.of[WHITE] + game->taken.of[BLACK];
}

bool game_is_over(const Game *game) {
    return game->phase == PHASE_FINISHED || game->phase == PHASE_DECLINED;
}

bool game_is_won_on_time(const Game *game) {
    return game->phase == PHASE_FINISHED && game->reason == REASON_TIMEOUT;
}

Side game_turn(const Game *game) {
    return game_is_over(game) ? NOBODY : game_position(game)->turn;
}

/* A guest accepts by playing, so a host who has the first move need not wait. */
bool game_may_move(const Game *game, Side seat) {
    return game_turn(game) == seat &&
           (game->phase == PHASE_PLAYING || (game->has_guest && seat == game->host));
}

bool game_has_offer_for(const Game *game, Side seat) {
    return game->open[OFFER_DRAW][opponent(seat)] || game->open[OFFER_TAKEBACK][opponent(seat)];
}

bool game_awaits(const Game *game, Side seat) {
    if (game->phase == PHASE_INVITED && game->is_agreed)
        return false;
    if (game->phase == PHASE_INVITED)
        return seat != game->host || game_may_move(game, seat);
    return game_turn(game) == seat || game_has_offer_for(game, seat);
}

bool game_takeback_ply(const Game *game, Side seat, unsigned *ply) {
    for (*ply = game->ply; (*ply)-- > 0;)
        if (game->line[*ply].turn == seat && !move_is_pass(game->plies[*ply].move))
            return true;
    return false;
}

const Ply *game_last_played(const Game *game) {
    for (unsigned ply = game->ply; ply-- > 0;)
        if (game->plies[ply].entry)
            return &game->plies[ply];
    return NULL;
}

Series game_series(const Game *game) {
    Series series = game->series;
    series.won[game->winner] += game->phase == PHASE_FINISHED;
    return series;
}

bool game_has_next_game(const Game *game) {
    return game->series.goal && game->phase == PHASE_FINISHED && !series_is_over(game_series(game));
}

Time game_deadline(const Game *game) {
    return game->phase == PHASE_PLAYING && game->clock.control.time
               ? clock_deadline(&game->clock, game_turn(game))
               : 0;
}

Time game_paused_until(const Game *game, Time now) {
    return game->phase == PHASE_PLAYING ? clock_paused_until(&game->clock, NOBODY, now) : 0;
}

bool game_awaits_overdue(const Game *game) {
    return game_deadline(game) && game->needs_overdue[game_turn(game)] && !game->is_overdue;
}

/* Whether an entry is legal */

static bool check_not_over(const Game *game, Error *error) {
    if (!game_is_over(game))
        return true;
    if (game->reason == REASON_RULING)
        return FAIL(error, ERR_MATCH_OVER, "the organiser has decided the game");
    return FAIL(error, ERR_MATCH_OVER,
                game->phase == PHASE_DECLINED ? "the invitation was declined or withdrawn"
                                              : "the match is over");
}

/* Checks an entry that accepts or declines the invitation. */
static bool check_reply(const Game *game, const Entry *entry, Error *error) {
    bool accepts = entry->kind == ENTRY_ACCEPT;
    if (game->phase != PHASE_INVITED)
        return FAIL(error, ERR_NOT_INVITED, "the match has begun, so no invitation is open");
    if (game->is_agreed)
        return accepts ||
               FAIL(error, ERR_NOT_INVITED, "the match has been agreed, so no invitation is open");
    return !accepts || entry->seat != game->host ||
           FAIL(error, ERR_NOT_INVITED, "only the invited player can accept");
}

static bool check_remark(const Game *game, const Entry *entry, Error *error) {
    if (!entry->text && !entry->cipher)
        return FAIL(error, ERR_BAD_TEXT, "the remark is empty");
    /* The invited seat belongs to nobody until its first entry answers the invitation. */
    if (entry->number == 1 && opponent(entry->seat) == game->host && !game->is_agreed)
        return FAIL(error, ERR_NOT_STARTED, "the invitation has not been accepted yet");
    return game->remarks[entry->seat] < MAX_REMARKS ||
           FAIL(error, ERR_LIMIT,
                "the limit of %d remarks a player is reached; a move can still carry one",
                MAX_REMARKS);
}

/* Checks an entry that makes an offer or answers one. */
static bool check_offer(const Game *game, const Entry *entry, Error *error) {
    Side seat = entry->seat;
    OfferKind offer = entry_offer(entry->kind);
    const char *player = side_title(seat), *name = offer_name(offer);
    unsigned own = game->open[offer][seat], theirs = game->open[offer][opponent(seat)], ply;
    if (entry_is_answer(entry->kind)) {
        if (own && !theirs)
            return FAIL(error, ERR_NO_OFFER, "%s cannot answer its own %s offer", player, name);
        return (theirs && entry->value == theirs) ||
               FAIL(error, ERR_NO_OFFER, "%s has no %s offer open", side_title(opponent(seat)),
                    name);
    }
    if (own)
        return FAIL(error, ERR_OFFER_OPEN, "%s's %s offer is still open", player, name);
    if (game->offers[seat] >= MAX_OFFERS)
        return FAIL(error, ERR_LIMIT, "the limit of %d offers a player is reached", MAX_OFFERS);
    return offer == OFFER_DRAW || (game_takeback_ply(game, seat, &ply) && ply == entry->value) ||
           FAIL(error, ERR_NO_MOVE, "%s has no move to take back", player);
}

/* Checks a pause or a resumption. */
static bool check_leave(const Clock *clock, const Entry *entry, Error *error) {
    const char *player = side_title(entry->seat);
    Time allowance = clock->allowance[entry->seat], length = entry->value - entry->time;
    bool is_away = clock_paused_until(clock, entry->seat, entry->time);
    if (entry->kind == ENTRY_RESUME)
        return is_away || FAIL(error, ERR_NOT_PAUSED, "%s has not paused", player);
    if (is_away)
        return FAIL(error, ERR_PAUSED, "%s has paused already", player);
    if (allowance == 0 || length > allowance)
        return FAIL(error, ERR_NO_LEAVE, "%s has %d days and %d hours of pause left", player,
                    (int)(allowance / DAY), (int)(allowance % DAY / HOUR));
    if (length <= 0)
        return FAIL(error, ERR_WRONG_TIME, "the pause would end before it begins");
    return clock_pause_count(clock, entry->seat) < MAX_PAUSES ||
           FAIL(error, ERR_LIMIT, "the limit of %d pauses a player is reached", MAX_PAUSES);
}

/* Checks a claim on the opponent's time, or a host's confirmation that the seat's own has run out.
 */
static bool check_timeout(const Game *game, const Entry *entry, Error *error) {
    bool claims = entry_is_claim(entry->kind);
    Side late = claims ? opponent(entry->seat) : entry->seat;
    Time deadline = game_deadline(game);
    if (!deadline)
        return FAIL(error, ERR_NO_CLOCK, "the match has no clock");
    if (game_turn(game) != late)
        return FAIL(error, ERR_TOO_EARLY, "it is %s's own clock that is running",
                    side_title(opponent(late)));
    if (entry->time < deadline + CLAIM_GRACE)
        return FAIL(error, ERR_TOO_EARLY, "a win on time needs a day to pass after the deadline");
    if (game_awaits_overdue(game))
        return !claims || FAIL(error, ERR_TOO_EARLY, OVERDUE_MESSAGE);
    return claims || FAIL(error, ERR_ILLEGAL_ENTRY, "no claim waits for word of the time");
}

bool entry_check(const Game *game, const Entry *entry, Error *error) {
    EntryKind kind = entry->kind;
    if (kind == ENTRY_REMARK)
        return check_remark(game, entry, error);
    if (!check_not_over(game, error))
        return false;
    if (kind == ENTRY_ACCEPT || kind == ENTRY_DECLINE)
        return check_reply(game, entry, error);
    if (kind == ENTRY_MOVE && game_may_move(game, entry->seat))
        return move_check(game_position(game), entry->move, error);
    if (game->phase == PHASE_INVITED)
        return FAIL(error, ERR_NOT_STARTED,
                    game->is_agreed ? "the game has not begun yet"
                                    : "the invitation has not been accepted yet");
    switch (kind) {
    case ENTRY_MOVE:
        return FAIL(error, ERR_NOT_YOUR_TURN, "it is %s's turn", side_title(game_turn(game)));
    case ENTRY_RESIGN:
        return true;
    case ENTRY_GIVE_UP:
        return game->series.goal || FAIL(error, ERR_NO_SERIES, "the match is part of no series");
    case ENTRY_PAUSE:
    case ENTRY_RESUME:
        return check_leave(&game->clock, entry, error);
    case ENTRY_CLAIM:
    case ENTRY_PROVISIONAL_CLAIM:
    case ENTRY_OVERDUE:
        return check_timeout(game, entry, error);
    default:
        return check_offer(game, entry, error);
    }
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

/* What an entry does */

static void add_ply(Game *game, Move move, unsigned entry) {
    const Position *position = game_position(game);
    game->plies[game->ply++] = (Ply){move, entry, game->clock.bank[position->turn]};
    game->line[game->ply] = position_after(position, move);
}

static void pass_if_forced(Game *game) {
    if (game->auto_pass && position_must_pass(game_position(game)))
        add_ply(game, MOVE_PASS, 0);
}

void game_start(Game *game, const Header *header) {
    *game = (Game){
        .phase = header->kind == MATCH_LOCAL ? PHASE_PLAYING : PHASE_INVITED,
        .winner = NOBODY,
        .series = header->series,
        .host = header->host,
        .has_guest = header->kind == MATCH_GUEST,
        .is_agreed = header_is_agreed(header),
        .auto_pass = header->auto_pass,
        .clock = {.control = header->clock, .started = header->created, .floor = header->created},
        .line = {header->start},
    };
    bool has_two_stores = !same_text(header->host_key, header->invited_key);
    FOR_EACH_SIDE (seat) {
        game->clock.bank[seat] = header->clock.time;
        game->clock.allowance[seat] = header->leave_days * DAY;
        game->needs_overdue[seat] =
            header->hosted[seat] && (has_two_stores || header_level(header, seat));
    }
    pass_if_forced(game);
}

static void close_offers(Game *game) {
    memset(game->open, 0, sizeof game->open);
}

static void finish(Game *game, const Entry *entry, Side winner, Reason reason) {
    game->phase = PHASE_FINISHED;
    game->winner = winner;
    game->reason = reason;
    game->ended = entry->time;
    game->ended_by = entry->seat;
    game->is_provisional = entry->kind == ENTRY_PROVISIONAL_CLAIM;
    game->series.given_up[entry->seat] = entry->kind == ENTRY_GIVE_UP;
    close_offers(game);
}

void game_rule(Game *game, Score score, Time time) {
    if (!score)
        return;
    game->phase = score == SCORE_NEITHER ? PHASE_DECLINED : PHASE_FINISHED;
    game->winner = score == SCORE_WHITE ? WHITE : score == SCORE_BLACK ? BLACK : NOBODY;
    game->reason = REASON_RULING;
    game->ended = time;
    close_offers(game);
}

Score game_score(const Game *game) {
    static const Score scores[] = {
        [WHITE] = SCORE_WHITE, [BLACK] = SCORE_BLACK, [NOBODY] = SCORE_DRAW};
    if (game->phase == PHASE_FINISHED)
        return scores[game->winner];
    return game->phase == PHASE_DECLINED ? SCORE_NEITHER : SCORE_NONE;
}

static void play(Game *game, const Entry *entry) {
    Side seat = entry->seat, other = opponent(seat);
    add_ply(game, entry->move, entry->number);
    game->just_rewound = false;
    if (game->phase == PHASE_PLAYING)
        clock_press(&game->clock, seat, entry->time);

    /* A move declines the opponent's offer of a draw, even one that the mover has not seen. It
     * withdraws the mover's request for a takeback, and declines the opponent's if they saw it. */
    unsigned *asked = game->open[OFFER_TAKEBACK];
    game->open[OFFER_DRAW][other] = 0;
    asked[seat] = 0;
    if (entry->seen >= asked[other])
        asked[other] = 0;

    if (game_position(game)->won)
        finish(game, entry, seat, REASON_TWO_IN_A_ROW);
    else if (position_is_over(game_position(game)))
        finish(game, entry, NOBODY, REASON_BLOCKED);
    else
        pass_if_forced(game);
}

void game_rewind(Game *game, unsigned ply) {
    if (ply >= game->ply)
        return;
    while (game->ply > ply) {
        game->ply--;
        game->clock.bank[game_position(game)->turn] = game->plies[game->ply].bank;
    }
    game->phase = PHASE_PLAYING;
    game->winner = NOBODY;
    game->series.given_up[WHITE] = game->series.given_up[BLACK] = false;
    close_offers(game);
}

static void apply(Game *game, const Entry *entry) {
    Side seat = entry->seat;
    unsigned ply;
    if (entry_begins_turn(entry->kind) || entry->kind == ENTRY_PAUSE)
        game->is_overdue = false;
    switch (entry->kind) {
    case ENTRY_ACCEPT:
        game->phase = PHASE_PLAYING;
        clock_restart(&game->clock, entry->time);
        break;
    case ENTRY_DECLINE:
        game->phase = PHASE_DECLINED;
        break;
    case ENTRY_MOVE:
        play(game, entry);
        break;
    case ENTRY_REMARK:
        game->remarks[seat]++;
        break;
    case ENTRY_RESIGN:
    case ENTRY_GIVE_UP:
        finish(game, entry, opponent(seat), REASON_RESIGNATION);
        break;
    case ENTRY_DRAW_OFFER:
    case ENTRY_TAKEBACK_ASK:
        game->open[entry_offer(entry->kind)][seat] = entry->number;
        break;
    case ENTRY_DRAW_ACCEPT:
        finish(game, entry, NOBODY, REASON_AGREEMENT);
        break;
    case ENTRY_TAKEBACK_ACCEPT:
        if (game_takeback_ply(game, opponent(seat), &ply))
            game_rewind(game, ply);
        clock_restart(&game->clock, entry->time);
        game->rewound[seat] = entry->number;
        game->takebacks++;
        game->just_rewound = true;
        break;
    case ENTRY_DRAW_DECLINE:
    case ENTRY_TAKEBACK_DECLINE:
        game->open[entry_offer(entry->kind)][opponent(seat)] = 0;
        break;
    case ENTRY_PAUSE:
        clock_pause(&game->clock, (Leave){entry->time, entry->value, seat});
        break;
    case ENTRY_RESUME:
        clock_resume(&game->clock, seat, entry->time);
        break;
    case ENTRY_CLAIM:
    case ENTRY_PROVISIONAL_CLAIM:
        finish(game, entry, seat, REASON_TIMEOUT);
        break;
    case ENTRY_OVERDUE:
        game->is_overdue = true;
        break;
    }
}

/* Whether the entry was meant for a board that has since been taken back. It is void then, even if
 * it happens to fit the present board. */
static bool is_outdated(const Game *game, const Entry *entry) {
    return entry->seen < game->rewound[opponent(entry->seat)] &&
           (entry->kind == ENTRY_MOVE || entry_is_claim(entry->kind) ||
            entry->kind == ENTRY_OVERDUE || entry_is_offer(entry->kind));
}

bool game_take(Game *game, const Entry *entry) {
    bool stands = !is_outdated(game, entry) && entry_check(game, entry, IGNORED);
    if (stands)
        apply(game, entry);
    game->offers[entry->seat] += entry_is_offer(entry->kind);
    game->taken.of[entry->seat]++;
    return stands;
}

#include "core/match/game.h"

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
        .clock = clock_new(header->clock, header->leave_days * DAY, header->created),
        .line = {header->start},
    };
    bool has_two_stores = strcmp(header->host_key, header->invited_key) != 0;
    FOR_EACH_SIDE (seat)
        game->needs_overdue[seat] =
            header->hosted[seat] && (has_two_stores || header_level(header, seat));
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
    if (!game_is_over(game))
        return SCORE_NONE;
    return game->phase == PHASE_FINISHED ? scores[game->winner] : SCORE_NEITHER;
}

static void play(Game *game, const Entry *entry) {
    Side seat = entry->seat, other = opponent(seat);
    add_ply(game, entry->move, entry->number);
    game->just_rewound = false;
    if (game->phase == PHASE_PLAYING)
        clock_press(&game->clock, seat, entry->time);

    /* Playing on declines a draw, even unknowingly, and a takeback that the mover knows of. */
    game->open[OFFER_DRAW][other] = game->open[OFFER_TAKEBACK][seat] = 0;
    if (entry->seen >= game->open[OFFER_TAKEBACK][other])
        game->open[OFFER_TAKEBACK][other] = 0;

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

static void take_back(Game *game, const Entry *entry) {
    unsigned ply;
    if (game_takeback_ply(game, opponent(entry->seat), &ply))
        game_rewind(game, ply);
    clock_restart(&game->clock, entry->time);
    game->rewound[entry->seat] = entry->number;
    game->takebacks++;
    game->just_rewound = true;
}

static void apply(Game *game, const Entry *entry) {
    Side seat = entry->seat;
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
        take_back(game, entry);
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
        finish(game, entry, seat, REASON_TIMEOUT);
        break;
    case ENTRY_OVERDUE:
        game->is_overdue = true;
        break;
    }
}

/* It was meant for a board that has been taken back, even if it happens to fit this one. */
static bool is_outdated(const Game *game, const Entry *entry) {
    return entry->seen < game->rewound[opponent(entry->seat)] &&
           (entry->kind == ENTRY_MOVE || entry->kind == ENTRY_CLAIM ||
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

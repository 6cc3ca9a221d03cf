#include "core/rules/rules.h"

#include "core/base/cpu.h"

Position position_start(int checkers) {
    return (Position){
        .bar = {(uint8_t)checkers, (uint8_t)checkers},
        .turn = WHITE,
        .last_scorer = NOBODY,
    };
}

Side position_owner(const Position *position, int point) {
    if (position->held[WHITE] & point_bit(point))
        return WHITE;
    return position->held[BLACK] & point_bit(point) ? BLACK : NOBODY;
}

int position_checkers(const Position *position, Side side) {
    return position->bar[side] + count_checkers(position, side, ~(Points)0) +
           2 * position->score[side];
}

static inline Points empty_points(const Position *position) {
    return ~(position->held[WHITE] | position->held[BLACK]);
}

/* The points on which `side` could enter from the bar. */
static inline Points entries(const Position *position, Side side) {
    return position->bar[side] ? quadrant_points(0) & empty_points(position) : 0;
}

/* The points to which `side` could advance from `from`, a point of 1-18 that it holds. */
static inline Points advances(const Position *position, Side side, int from) {
    Points targets = (quadrant_points(quadrant_of(from) + 1) & empty_points(position)) |
                     (singles_of(position, side) & point_bit(from + QUADRANT_SIZE));
    if (position->walls & point_bit(from))
        return targets;
    Points walls_ahead = position->walls >> from << from;
    Points before_first_wall = (walls_ahead & -walls_ahead) - 1; /* all points if there is none */
    return targets & before_first_wall;
}

static ALWAYS_INLINE Points list_targets(const Position *position, Side side, int from) {
    if (from == BAR)
        return entries(position, side);
    if (travellers(position, side) & point_bit(from))
        return advances(position, side, from);
    return home_walls(position, side) & point_bit(from) ? point_bit(OFF) : 0;
}

Points position_targets(const Position *position, Side side, int from) {
    return list_targets(position, side, from);
}

Points position_sources(const Position *position, int to) {
    Points sources = 0;
    for (int from = 1; from <= POINT_COUNT; from++)
        if (position_targets(position, position->turn, from) & point_bit(to))
            sources |= point_bit(from);
    return sources;
}

/* The points that have one of `walls` within the five ahead of them. */
static inline Points behind(Points walls) {
    Points near = walls >> 1 | walls >> 2;
    return near | near >> 2 | walls >> 5;
}

static ALWAYS_INLINE Points builders(const Position *position, Side side) {
    Points walls = position->walls, singles = singles_of(position, side);
    return position->held[side] & (walls | ~behind(walls)) & singles >> QUADRANT_SIZE;
}

Points position_builders(const Position *position, Side side) {
    return builders(position, side);
}

Points position_runners(const Position *position) {
    Points walls = position->walls, runners = 0;
#pragma GCC unroll 3
    for (int quadrant = 0; quadrant < HOME_QUADRANT; quadrant++) {
        Points here = quadrant_points(quadrant), there = quadrant_points(quadrant + 1);
        Points empty = there & empty_points(position), ahead = walls & there;
        runners |= empty ? here & walls : 0;
        runners |= empty & ((ahead & -ahead) - 1) ? here & ~behind(walls & here) : 0;
    }
    return runners & ~empty_points(position);
}

/* How many moves `side` has, passing apart, counted a quadrant at a time. */
static ALWAYS_INLINE int mobility(const Position *position, Side side) {
    Points walls = position->walls, tops = position->held[side] & walls,
           singles = singles_of(position, side);
    int count = count_points(entries(position, side) | home_walls(position, side)) +
                count_points(builders(position, side));
#pragma GCC unroll 3
    for (int quadrant = 0; quadrant < HOME_QUADRANT; quadrant++) {
        Points here = quadrant_points(quadrant), there = quadrant_points(quadrant + 1);
        Points empty = there & empty_points(position), ahead = walls & there;
        count += count_points(tops & here) * count_points(empty) +
                 count_points(singles & here & ~behind(walls & here)) *
                     count_points(empty & ((ahead & -ahead) - 1));
    }
    return count;
}

bool position_is_over(const Position *position) {
    return position->won || (!mobility(position, WHITE) && !mobility(position, BLACK));
}

static inline int add_moves(Move *moves, int count, int from, Points targets) {
    for (; targets; targets &= targets - 1)
        moves[count++] = (Move){(uint8_t)from, (uint8_t)first_point(targets)};
    return count;
}

int position_moves(const Position *position, Move moves[static MAX_MOVES]) {
    if (position->won)
        return 0;
    Side side = position->turn;
    int count = add_moves(moves, 0, BAR, entries(position, side));
    for (Points rest = travellers(position, side); rest; rest &= rest - 1) {
        int from = first_point(rest);
        count = add_moves(moves, count, from, advances(position, side, from));
    }
    for (Points rest = home_walls(position, side); rest; rest &= rest - 1)
        moves[count++] = (Move){(uint8_t)first_point(rest), OFF};
    if (count == 0 && mobility(position, opponent(side)))
        moves[count++] = MOVE_PASS;
    return count;
}

bool position_must_pass(const Position *position) {
    return !mobility(position, position->turn) && !position_is_over(position);
}

/* Makes a move. It avoids branches and arrays indexed by side, since either would double its cost.
 */
static ALWAYS_INLINE Position play(const Position *position, Move move) {
    bool white = position->turn == WHITE, scores = move.to == OFF,
         enters = move.from == BAR && move.to != BAR;
    Points board = point_bit(OFF) - point_bit(1), own = position->held[position->turn];
    Points from = point_bit(move.from) & board, to = point_bit(move.to) & board;
    own = (own & ~(scores ? from : from & ~position->walls)) | to;
    return (Position){
        .held = {white ? own : position->held[WHITE], white ? position->held[BLACK] : own},
        .walls = (position->walls & ~from) | (position->held[position->turn] & to),
        .bar = {(uint8_t)(position->bar[WHITE] - (enters & white)),
                (uint8_t)(position->bar[BLACK] - (enters & !white))},
        .score = {(uint8_t)(position->score[WHITE] + (scores & white)),
                  (uint8_t)(position->score[BLACK] + (scores & !white))},
        .turn = white ? BLACK : WHITE,
        .last_scorer = scores ? position->turn : position->last_scorer,
        .won = scores & (position->last_scorer == position->turn),
    };
}

Position position_after(const Position *position, Move move) {
    return play(position, move);
}

static ALWAYS_INLINE unsigned count_replies_to(const Position *position, Move move) {
    Position next = play(position, move);
    int replies = mobility(&next, next.turn);
    return next.won ? 0 : (unsigned)(replies ? replies : mobility(&next, position->turn) > 0);
}

/* Counts the replies to all of one checker's moves to empty points. Each such move only takes away
 * the replies that would land on its point, so two counts give the sum. Returns 0 where a move
 * might force a pass, and the caller then counts move by move. */
static ALWAYS_INLINE unsigned count_replies_at_once(const Position *position, int from,
                                                    Points targets) {
    Position next = play(position, (Move){(uint8_t)from, (uint8_t)first_point(targets)});
    next.held[position->turn] |= targets;
    int all_taken = mobility(&next, next.turn);
    next.held[position->turn] &= ~targets;
    return all_taken
               ? (unsigned)(all_taken + (count_points(targets) - 1) * mobility(&next, next.turn))
               : 0;
}

/* Perft at depth 2. It does not try a pass, and so returns 0 where that is the only move. */
FOR_EACH_CPU static uint64_t count_last_two_plies(const Position *position) {
    uint64_t leaves = 0;
    for (Points rest = position->held[position->turn] | point_bit(BAR); rest; rest &= rest - 1) {
        int from = first_point(rest);
        Points targets = list_targets(position, position->turn, from);
        Points empty = targets & empty_points(position) & ~point_bit(OFF);
        unsigned at_once = empty ? count_replies_at_once(position, from, empty) : 0;
        leaves += at_once;
        for (targets &= at_once ? ~empty : targets; targets; targets &= targets - 1)
            leaves +=
                count_replies_to(position, (Move){(uint8_t)from, (uint8_t)first_point(targets)});
    }
    return leaves;
}

uint64_t position_perft(const Position *position, int depth) {
    Move moves[MAX_MOVES];
    uint64_t leaves = 0;
    if (depth == 0)
        return 1;
    if (depth == 2 && !position->won)
        leaves = count_last_two_plies(position);
    if (leaves > 0)
        return leaves;
    for (int i = 0, count = position_moves(position, moves); i < count; i++) {
        Position next = position_after(position, moves[i]);
        leaves += position_perft(&next, depth - 1);
    }
    return leaves;
}

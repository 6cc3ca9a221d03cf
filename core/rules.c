#include "core/rules.h"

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
    Points held = position->held[side];
    return position->bar[side] + count_points(held) + count_points(held & position->walls) +
           2 * position->score[side];
}

static inline Points empty_points(const Position *position) {
    return ~(position->held[WHITE] | position->held[BLACK]);
}

static inline Points entries(const Position *position, Side side) {
    return position->bar[side] ? quadrant_points(0) & empty_points(position) : 0;
}

/* `from` is a point of 1-18 that `side` holds. */
static inline Points advances(const Position *position, Side side, int from) {
    Points singles = position->held[side] & ~position->walls;
    Points targets = (quadrant_points(quadrant_of(from) + 1) & empty_points(position)) |
                     (singles & point_bit(from + QUADRANT_SIZE));
    if (position->walls & point_bit(from))
        return targets;
    Points walls_ahead = position->walls >> from << from;
    Points before_first_wall = (walls_ahead & -walls_ahead) - 1; /* all points if there is none */
    return targets & before_first_wall;
}

static inline Points travellers(const Position *position, Side side) {
    return position->held[side] & ~quadrant_points(HOME_QUADRANT);
}

static inline Points home_walls(const Position *position, Side side) {
    return position->held[side] & position->walls & quadrant_points(HOME_QUADRANT);
}

Points position_targets(const Position *position, Side side, int from) {
    if (from == BAR)
        return entries(position, side);
    if (travellers(position, side) & point_bit(from))
        return advances(position, side, from);
    return home_walls(position, side) & point_bit(from) ? point_bit(OFF) : 0;
}

/* How many moves `side` has, passing apart. */
static inline int mobility(const Position *position, Side side) {
    int count = count_points(entries(position, side) | home_walls(position, side));
    for (Points rest = travellers(position, side); rest; rest &= rest - 1)
        count += count_points(advances(position, side, first_point(rest)));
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

Position position_after(const Position *position, Move move) {
    Position next = *position;
    Side side = position->turn;
    Points from = point_bit(move.from);
    next.turn = (uint8_t)opponent(side);
    if (move.to == OFF) {
        next.held[side] ^= from;
        next.walls ^= from;
        next.score[side]++;
        next.won = position->last_scorer == side;
        next.last_scorer = (uint8_t)side;
    } else if (!move_is_pass(move)) {
        if (move.from == BAR)
            next.bar[side]--;
        else if (next.walls & from)
            next.walls ^= from;
        else
            next.held[side] ^= from;
        next.walls |= next.held[side] & point_bit(move.to);
        next.held[side] |= point_bit(move.to);
    }
    return next;
}

uint64_t position_perft(const Position *position, int depth) {
    if (depth == 0)
        return 1;
    if (depth == 1 && !position->won) {
        int count = mobility(position, position->turn);
        return count ? (uint64_t)count : !position_is_over(position);
    }
    Move moves[MAX_MOVES];
    uint64_t leaves = 0;
    for (int i = 0, count = position_moves(position, moves); i < count; i++) {
        Position next = position_after(position, moves[i]);
        leaves += position_perft(&next, depth - 1);
    }
    return leaves;
}

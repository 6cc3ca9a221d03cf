/* The rules of Grasshopper, as pure functions over a bitboard position.
 *
 * In a set of Points, bit N stands for point N:
 *
 *     bit       24 .. 19   18 .. 13   12 .. 7   6 .. 1
 *     quadrant     3          2          1        0
 *
 * Both sides travel towards the high bits, so "six points ahead" is a shift by six. */
#ifndef CORE_RULES_RULES_H
#define CORE_RULES_RULES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { WHITE, BLACK, NOBODY } Side;

#define FOR_EACH_SIDE(side) for (Side side = WHITE; side <= BLACK; side++)

typedef uint32_t Points;

enum {
    BAR = 0, /* as a move's start */
    POINT_COUNT = 24,
    OFF = 25, /* as a move's end */
    QUADRANT_SIZE = 6,
    HOME_QUADRANT = 3,
    MIN_CHECKERS = 4,
    MAX_CHECKERS = 14,
    MAX_MOVES = MAX_CHECKERS * QUADRANT_SIZE, /* no checker has more than six moves */
    MAX_PLIES = 4 * 63,                       /* 63 moves a side, each after a pass at worst */
};

typedef struct {
    Points held[2]; /* by side: its singles and its walls */
    Points walls;   /* of either colour */
    uint8_t bar[2];
    uint8_t score[2];
    uint8_t turn;        /* a Side */
    uint8_t last_scorer; /* a Side, or NOBODY */
    bool won;            /* the last scorer has scored twice running */
} Position;

typedef struct {
    uint8_t from, to;
} Move;

#define MOVE_PASS ((Move){BAR, BAR})

static inline Side opponent(Side side) {
    return side == WHITE ? BLACK : WHITE;
}

static inline Points point_bit(int point) {
    return (Points)1 << point;
}

static inline int first_point(Points points) {
    return __builtin_ctz(points);
}

static inline int count_points(Points points) {
    return __builtin_popcount(points);
}

static inline int quadrant_of(int point) {
    return (point - 1) / QUADRANT_SIZE;
}

static inline Points quadrant_points(int quadrant) {
    return (Points)0x7E << (QUADRANT_SIZE * quadrant);
}

static inline bool move_equal(Move a, Move b) {
    return a.from == b.from && a.to == b.to;
}

static inline bool move_is_pass(Move move) {
    return move.to == BAR;
}

/* A side's checkers on those points. */
static inline int count_checkers(const Position *position, Side side, Points points) {
    Points held = position->held[side] & points;
    return count_points(held) + count_points(held & position->walls);
}

static inline Points singles_of(const Position *position, Side side) {
    return position->held[side] & ~position->walls;
}

/* The points of 1-18 that the side holds. */
static inline Points travellers(const Position *position, Side side) {
    return position->held[side] & ~quadrant_points(HOME_QUADRANT);
}

/* The side's walls in 19-24, which it can bear off. */
static inline Points home_walls(const Position *position, Side side) {
    return position->held[side] & position->walls & quadrant_points(HOME_QUADRANT);
}

Position position_start(int checkers);

/* The side on `point`, or NOBODY. */
Side position_owner(const Position *position, int point);

/* All of a side's checkers: on the bar, on the board and borne off. */
int position_checkers(const Position *position, Side side);

/* Where `side` could move from `from`, which is BAR or a point. Bearing off is the bit OFF. */
Points position_targets(const Position *position, Side side, int from);

/* The points from which `side` could build a wall. */
Points position_builders(const Position *position, Side side);

/* The points from which a checker of either side could advance to an empty one. */
Points position_runners(const Position *position);

/* The points from which the side to move could reach `to`. */
Points position_sources(const Position *position, int to);

/* Won, or drawn because neither side can move. */
bool position_is_over(const Position *position);

/* Lists the legal moves, by start and then by end, and returns how many. A finished game has
 * none, and a player who cannot move has exactly the pass. */
int position_moves(const Position *position, Move moves[static MAX_MOVES]);

/* Whether the side to move has only the pass. */
bool position_must_pass(const Position *position);

/* The position after `move`, which must be legal. */
Position position_after(const Position *position, Move move);

/* The number of move sequences of exactly `depth` plies. */
uint64_t position_perft(const Position *position, int depth);

#endif

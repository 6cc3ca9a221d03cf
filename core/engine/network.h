/* The engine's judgement: a small network, trained by self-play (cmd/train), that says how good a
 * position is and which moves are worth searching.
 *
 *     features --> WIDE units --> NARROW units --> LAST units --> the score, and the odds of a draw
 *                       `--> a prior for each move
 *
 * It works in integers, so every machine gets the same answers. A position has few features, and
 * adding them up afresh costs no more than keeping a sum for each side up to date would. */
#ifndef CORE_ENGINE_NETWORK_H
#define CORE_ENGINE_NETWORK_H

#include "core/engine/kernel.h"
#include "core/rules/rules.h"

/* Features are numbered facts about a position, as the side to move sees it. Beside where the
 * checkers stand, they say what the network is slow to work out for itself: which can move or
 * build, what stands six points ahead of each, and how many each quadrant holds. */
enum {
    ROAD_POINTS = HOME_QUADRANT * QUADRANT_SIZE, /* the points before home */
    PROSPECTS = 6 * 2, /* what a checker has six points ahead, and whether it can run */
    CROWDS = 7,        /* a side's checkers in a quadrant are counted up to one less than this */
    MOVERS = 10,       /* and so are the places that a side can move from */

    /* The first number of each kind of feature. No wall stands in the first quadrant. */
    SINGLE_FEATURES = 0,
    WALL_FEATURES = SINGLE_FEATURES + 2 * ROAD_POINTS * PROSPECTS,
    HOME_FEATURES = WALL_FEATURES + 2 * (ROAD_POINTS - QUADRANT_SIZE) * PROSPECTS,
    CROWD_FEATURES = HOME_FEATURES + 4 * QUADRANT_SIZE,
    BAR_FEATURES = CROWD_FEATURES + 4 * CROWDS * CROWDS,
    MOVER_FEATURES = BAR_FEATURES + 2 * (MAX_CHECKERS + 1),
    SCORER_FEATURES = MOVER_FEATURES + 2 * MOVERS,
    FEATURE_COUNT = SCORER_FEATURES + 3,

    MAX_ACTIVE = POINT_COUNT + 4 + 2 + 2 + 1, /* the most features that one position has */
};

/* Lists the position's features, and returns how many. */
int features_list(const Position *position, uint16_t features[static MAX_ACTIVE]);

enum {
    /* Six targets from the bar and from each of 1-18, and six walls to take off. */
    MOVE_SLOTS = 20 * QUADRANT_SIZE,
    NARROW = 16,
    LAST = 32,
    DOUBT_UNIT = 16,
    MAX_ESTIMATE = 16 * UNIT,
    FINE_UNIT = 1024, /* the integer that stands for 1 in `narrow`, `last` and `outputs` */
};

/* Each output is for the side to move, in UNITs of log odds. */
typedef enum { OUTPUT_SCORE, OUTPUT_DRAW, OUTPUT_COUNT } Output;

typedef struct {
    Row wide[FEATURE_COUNT], narrow[NARROW], prior[MOVE_SLOTS];
    int16_t narrow_bias[NARROW];
    _Alignas(64) int32_t last[NARROW][LAST];
    int16_t last_bias[LAST];
    int16_t outputs[OUTPUT_COUNT][LAST];
} Network;

extern const Network trained_network;

typedef struct {
    Move move;
    uint8_t doubt; /* how much less likely it is than the likeliest, in DOUBT_UNITs of log odds */
} RankedMove;

/* The move's row in `prior`. A pass has none. */
int network_slot(Move move);

int network_output(const Network *network, const Position *position, Output output);

/* How likely the game is to be drawn, from 0 to 1. */
double network_draw_chance(const Network *network, const Position *position);

/* Ranks some of the position's legal moves, the likeliest first. */
void network_rank(const Network *network, const Position *position, const Move *moves, int count,
                  RankedMove *ranked);

/* The same in two steps, for the search, which asks both questions about one position: compute the
 * wide units once, and answer from them. network_rank_from takes no pass. */
void network_wide_units(const Network *network, const Position *position, Row *units);
int network_output_from(const Network *network, const Row *units, Output output);
void network_rank_from(const Network *network, const Row *units, const Move *moves, int count,
                       RankedMove *ranked);

#endif

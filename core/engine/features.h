/* What the network is told of a position: a short list of numbered facts, from the side to move.
 *
 * Beside where the checkers stand, they say what the network is slow to work out for itself: which
 * can move or build, what stands six points ahead of each, and how many each quadrant holds. */
#ifndef CORE_ENGINE_FEATURES_H
#define CORE_ENGINE_FEATURES_H

#include "core/rules/rules.h"

enum {
    ROAD_POINTS = HOME_QUADRANT * QUADRANT_SIZE,
    PROSPECTS = 6 * 2, /* what a checker has six points ahead, and whether it can run */
    CROWDS = 7,        /* a side's checkers in a quadrant; more count as the most */
    MOVERS = 10,       /* the places that a side can move from, likewise */

    /* Where each kind begins. No wall stands in the first quadrant. */
    SINGLE_FEATURES = 0,
    WALL_FEATURES = SINGLE_FEATURES + 2 * ROAD_POINTS * PROSPECTS,
    HOME_FEATURES = WALL_FEATURES + 2 * (ROAD_POINTS - QUADRANT_SIZE) * PROSPECTS,
    CROWD_FEATURES = HOME_FEATURES + 4 * QUADRANT_SIZE,
    BAR_FEATURES = CROWD_FEATURES + 4 * CROWDS * CROWDS,
    MOVER_FEATURES = BAR_FEATURES + 2 * (MAX_CHECKERS + 1),
    SCORER_FEATURES = MOVER_FEATURES + 2 * MOVERS,
    FEATURE_COUNT = SCORER_FEATURES + 3,

    MAX_ACTIVE = POINT_COUNT + 4 + 2 + 2 + 1,
};

/* Returns how many. */
int features_list(const Position *position, uint16_t features[static MAX_ACTIVE]);

#endif

#include "core/engine/features.h"

#include "core/base/cpu.h"

enum { BUILDS = 5 }; /* after the five things that a point can hold */

typedef struct {
    Points held, theirs, walls, builders, runners;
} Sets;

static ALWAYS_INLINE int has(Points points, int point) {
    return (int)(points >> point & 1);
}

static ALWAYS_INLINE int at_most(int number, int limit) {
    return number < limit ? number : limit;
}

/* 0 for nothing, then our single, theirs, our wall and theirs. */
static ALWAYS_INLINE int content(const Sets *sets, int point) {
    return has(sets->held, point) + has(sets->theirs, point) + 2 * has(sets->walls, point);
}

static ALWAYS_INLINE int road_feature(const Sets *sets, int point) {
    int first =
        has(sets->walls, point) ? WALL_FEATURES - 2 * QUADRANT_SIZE * PROSPECTS : SINGLE_FEATURES;
    int ahead = has(sets->builders, point) ? BUILDS : content(sets, point + QUADRANT_SIZE);
    return first + (2 * (point - 1) + has(sets->theirs, point)) * PROSPECTS + 2 * ahead +
           has(sets->runners, point);
}

static ALWAYS_INLINE int crowd_feature(const Position *position, int quadrant) {
    int ours = count_checkers(position, position->turn, quadrant_points(quadrant));
    int theirs = count_checkers(position, opponent(position->turn), quadrant_points(quadrant));
    return CROWD_FEATURES + (quadrant * CROWDS + at_most(ours, CROWDS - 1)) * CROWDS +
           at_most(theirs, CROWDS - 1);
}

static ALWAYS_INLINE int count_movers(const Position *position, const Sets *sets, Side side) {
    bool can_enter = position->bar[side] && (quadrant_points(0) & ~sets->held);
    return at_most(can_enter +
                       count_points(position->held[side] & (sets->builders | sets->runners)),
                   MOVERS - 1);
}

FOR_EACH_CPU static int list(const Position *position, uint16_t *features) {
    Side us = position->turn, them = opponent(us);
    Sets sets = {position->held[us] | position->held[them], position->held[them], position->walls,
                 position_builders(position, us) | position_builders(position, them),
                 position_runners(position)};
    Points home = quadrant_points(HOME_QUADRANT);
    uint16_t *next = features;
    for (Points rest = sets.held & ~home; rest; rest &= rest - 1)
        *next++ = (uint16_t)road_feature(&sets, first_point(rest));
    for (Points rest = sets.held & home; rest; rest &= rest - 1)
        *next++ = (uint16_t)(HOME_FEATURES + 4 * (POINT_COUNT - first_point(rest)) +
                             content(&sets, first_point(rest)) - 1);
#pragma GCC unroll 4
    for (int quadrant = 0; quadrant <= HOME_QUADRANT; quadrant++)
        *next++ = (uint16_t)crowd_feature(position, quadrant);
    *next++ = (uint16_t)(BAR_FEATURES + position->bar[us]);
    *next++ = (uint16_t)(BAR_FEATURES + MAX_CHECKERS + 1 + position->bar[them]);
    *next++ = (uint16_t)(MOVER_FEATURES + count_movers(position, &sets, us));
    *next++ = (uint16_t)(MOVER_FEATURES + MOVERS + count_movers(position, &sets, them));
    *next++ = (uint16_t)(SCORER_FEATURES + (position->last_scorer == us) +
                         2 * (position->last_scorer == them));
    return (int)(next - features);
}

int features_list(const Position *position, uint16_t features[static MAX_ACTIVE]) {
    return list(position, features);
}

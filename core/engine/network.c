#include "core/engine/network.h"
#include "core/base/cpu.h"
#include <math.h>

/* Features */

enum { BUILDS = 5 }; /* a prospect, numbered after the five values of `content` */

typedef struct {
    Points held, theirs, walls, builders, runners;
} Sets;

static ALWAYS_INLINE int has(Points points, int point) {
    return (int)(points >> point & 1);
}

static ALWAYS_INLINE int at_most(int number, int limit) {
    return number < limit ? number : limit;
}

/* What stands on a point: 0 nothing, 1 our single, 2 their single, 3 our wall, 4 their wall. */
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
    Sets sets = {
        .held = position->held[us] | position->held[them],
        .theirs = position->held[them],
        .walls = position->walls,
        .builders = position_builders(position, us) | position_builders(position, them),
        .runners = position_runners(position),
    };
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

/* The layers */

_Static_assert(MAX_ACTIVE *MAX_WEIGHT *UNIT <= INT16_MAX, "the wide sums fit their lanes");

int network_slot(Move move) {
    if (move.to == OFF)
        return MOVE_SLOTS - 1 - (POINT_COUNT - move.from);
    return move.from * QUADRANT_SIZE + (move.to - 1) % QUADRANT_SIZE;
}

void network_wide_units(const Network *network, const Position *position, Row *units) {
    uint16_t features[MAX_ACTIVE];
    int count = list(position, features);
    kernel_best()->add_rows(network->wide, features, count, units);
}

static ALWAYS_INLINE int32_t to_unit(int32_t product, int bias) {
    return clamp(product / FINE_UNIT + bias, 0, CEILING * UNIT);
}

/* Runs the small layers, from the narrow layer's dot products to one output. */
FOR_EACH_CPU static int finish(const Network *network, const int32_t *products, Output output) {
    int32_t narrow[NARROW], sums[LAST], total = 0;
    for (int i = 0; i < NARROW; i++)
        narrow[i] = to_unit(products[i], network->narrow_bias[i]);
    for (int unit = 0; unit < LAST; unit++) {
        int32_t sum = 0;
#pragma GCC unroll 16
        for (int i = 0; i < NARROW; i++)
            sum += narrow[i] * network->last[i][unit];
        sums[unit] = sum;
    }
    for (int unit = 0; unit < LAST; unit++)
        total += network->outputs[output][unit] * to_unit(sums[unit], network->last_bias[unit]);
    return total / FINE_UNIT;
}

int network_output_from(const Network *network, const Row *units, Output output) {
    static const uint16_t every_row[NARROW] = {0, 1, 2,  3,  4,  5,  6,  7,
                                               8, 9, 10, 11, 12, 13, 14, 15};
    int32_t products[NARROW];
    kernel_best()->multiply(network->narrow, every_row, NARROW, units, products);
    return finish(network, products, output);
}

int network_output(const Network *network, const Position *position, Output output) {
    Row units;
    network_wide_units(network, position, &units);
    return network_output_from(network, &units, output);
}

double network_draw_chance(const Network *network, const Position *position) {
    return 1 / (1 + exp(-(double)network_output(network, position, OUTPUT_DRAW) / UNIT));
}

/* Ranking moves */

/* A move's place is the number of moves that beat it. Counting them needs no branch, and the keys
 * are padded to whole vectors, so this is faster than a sort that compares and swaps. */
FOR_EACH_CPU static void sort(const Move *moves, const int32_t *products, int count,
                              RankedMove *ranked) {
    enum { LANES = 8, TIE_BREAKS = 128 };
    int keys[MAX_MOVES + LANES], best = INT32_MIN;
    for (int i = 0; i < count; i++) {
        keys[i] = products[i] / UNIT * TIE_BREAKS - i;
        best = products[i] > best ? products[i] : best;
    }
    for (int i = 0; i < LANES; i++)
        keys[count + i] = INT32_MIN;
    for (int i = 0; i < count; i++) {
        int place = 0;
        for (int j = 0; j < (count + LANES - 1) / LANES * LANES; j++)
            place += keys[j] > keys[i];
        int doubt = (best - products[i]) / (UNIT * UNIT / DOUBT_UNIT);
        ranked[place] = (RankedMove){moves[i], (uint8_t)at_most(doubt, UINT8_MAX)};
    }
}

void network_rank_from(const Network *network, const Row *units, const Move *moves, int count,
                       RankedMove *ranked) {
    uint16_t slots[MAX_MOVES + ROWS_AT_ONCE];
    int32_t products[MAX_MOVES + ROWS_AT_ONCE];
    for (int i = 0; i < count; i++)
        slots[i] = (uint16_t)network_slot(moves[i]);
    for (int i = 0; i < ROWS_AT_ONCE; i++)
        slots[count + i] = 0;
    kernel_best()->multiply(network->prior, slots,
                            (count + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE * ROWS_AT_ONCE, units,
                            products);
    sort(moves, products, count, ranked);
}

void network_rank(const Network *network, const Position *position, const Move *moves, int count,
                  RankedMove *ranked) {
    Row units;
    if (count == 1) { /* it may be a pass */
        ranked[0] = (RankedMove){moves[0]};
        return;
    }
    network_wide_units(network, position, &units);
    network_rank_from(network, &units, moves, count, ranked);
}

#include "core/engine/network.h"

#include "core/base/cpu.h"

const Network trained_network = {
#include "core/engine/weights.inc"
};

enum { BAR_FEATURES = 4 * POINT_COUNT, SCORER_FEATURES = BAR_FEATURES + 2 * (MAX_CHECKERS + 1) };

static ALWAYS_INLINE int list_features(const Position *position, uint8_t *features) {
    Side us = position->turn, them = opponent(us);
    int count = 0;
    for (Points rest = position->held[us] | position->held[them]; rest; rest &= rest - 1) {
        int point = first_point(rest);
        features[count++] =
            (uint8_t)(4 * (unsigned)(point - 1) + 2 * (position->held[them] >> point & 1) +
                      (position->walls >> point & 1));
    }
    features[count++] = (uint8_t)(BAR_FEATURES + position->bar[us]);
    features[count++] = (uint8_t)(BAR_FEATURES + MAX_CHECKERS + 1 + position->bar[them]);
    features[count++] = (uint8_t)(SCORER_FEATURES + (position->last_scorer == us) +
                                  2 * (position->last_scorer == them));
    return count;
}

int network_features(const Position *position, uint8_t features[static MAX_ACTIVE]) {
    return list_features(position, features);
}

int network_slot(Move move) {
    if (move.to == OFF)
        return MOVE_SLOTS - 1 - (POINT_COUNT - move.from);
    return move.from * QUADRANT_SIZE + (move.to - 1) % QUADRANT_SIZE;
}

static ALWAYS_INLINE int clip(int sum) {
    return sum < 0 ? 0 : sum > CEILING * UNIT ? CEILING * UNIT : sum;
}

static ALWAYS_INLINE int dot(const int16_t *a, const int16_t *b) {
    int sum = 0;
#pragma GCC unroll 12
    for (int i = 0; i < WIDE; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Written with vectors so that the sums stay in registers, which compilers do not find by
 * themselves. */
FOR_EACH_CPU static void accumulate(const Network *network, const Position *position,
                                    Accumulator *accumulator) {
    typedef int16_t Lanes __attribute__((vector_size(32), may_alias));
    enum { GROUPS = WIDE * sizeof(int16_t) / sizeof(Lanes) };
    uint8_t features[MAX_ACTIVE];
    Lanes sums[GROUPS] = {{0}};
    for (int i = 0, count = list_features(position, features); i < count; i++) {
        const Lanes *row = (const Lanes *)network->wide[features[i]];
#pragma GCC unroll 12
        for (int group = 0; group < GROUPS; group++)
            sums[group] += row[group];
    }
#pragma GCC unroll 12
    for (int group = 0; group < GROUPS; group++)
        ((Lanes *)accumulator->units)[group] = sums[group];
    for (int unit = 0; unit < WIDE; unit++)
        accumulator->units[unit] = (int16_t)clip(accumulator->units[unit]);
}

void network_accumulate(const Network *network, const Position *position,
                        Accumulator *accumulator) {
    accumulate(network, position, accumulator);
}

FOR_EACH_CPU static int score(const Network *network, const Accumulator *accumulator) {
    int sums[NARROW], total = 0;
    for (int unit = 0; unit < NARROW; unit++)
        sums[unit] = dot(network->narrow[unit], accumulator->units);
    for (int unit = 0; unit < NARROW; unit++)
        total += network->score[unit] * clip(sums[unit] / FINE_UNIT + network->narrow_bias[unit]);
    return total / FINE_UNIT;
}

int network_score(const Network *network, const Accumulator *accumulator) {
    return score(network, accumulator);
}

/* Each move's place is the number of moves that beat it, which needs no branch to find. */
FOR_EACH_CPU static void rank(const Network *network, const Accumulator *accumulator,
                              const Move *moves, int count, RankedMove *ranked) {
    enum { LANES = 8, TIE_BREAKS = 128 };
    int keys[MAX_MOVES + LANES], priors[MAX_MOVES], best = INT32_MIN;
    for (int i = 0; i < count; i++) {
        priors[i] = dot(network->prior[network_slot(moves[i])], accumulator->units) / UNIT;
        keys[i] = priors[i] * TIE_BREAKS - i;
        best = priors[i] > best ? priors[i] : best;
    }
    for (int i = 0; i < LANES; i++)
        keys[count + i] = INT32_MIN;
    for (int i = 0; i < count; i++) {
        int place = 0;
        for (int j = 0; j < (count + LANES - 1) / LANES * LANES; j++)
            place += keys[j] > keys[i];
        ranked[place] = (RankedMove){moves[i], priors[i] - best};
    }
}

void network_rank(const Network *network, const Accumulator *accumulator, const Move *moves,
                  int count, RankedMove *ranked) {
    rank(network, accumulator, moves, count, ranked);
}

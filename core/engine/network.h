/* The engine's judgement: a small network, trained by self-play (cmd/train), that says how good a
 * position is and which moves are worth a look.
 *
 *     features --> WIDE units --> NARROW units --> score
 *                       `--> a prior for each move
 *
 * It works in integers, so every machine gets the same answers. A position has few features, and
 * adding them up afresh costs no more than keeping a sum for each side up to date would. */
#ifndef CORE_ENGINE_NETWORK_H
#define CORE_ENGINE_NETWORK_H

#include "core/rules/rules.h"

enum {
    FEATURE_COUNT = 4 * POINT_COUNT + 2 * (MAX_CHECKERS + 1) + 3,
    MAX_ACTIVE = POINT_COUNT + 3,
    MOVE_SLOTS =
        20 * QUADRANT_SIZE, /* six targets from the bar and from 1-18; six walls to take off */
    WIDE = 192,
    NARROW = 32,

    /* What stands for 1. Scores and priors are in UNITs of log odds. */
    UNIT = 256,
    FINE_UNIT = 1024, /* in `narrow` and `score` */
    CEILING = 4,      /* no weight or unit goes beyond it, so no sum overflows */
};

typedef struct {
    _Alignas(64) int16_t wide[FEATURE_COUNT][WIDE];
    int16_t narrow[NARROW][WIDE];
    int16_t prior[MOVE_SLOTS][WIDE];
    int16_t narrow_bias[NARROW];
    int16_t score[NARROW];
} Network;

extern const Network trained_network;

/* What the network sees in one position. */
typedef struct {
    _Alignas(32) int16_t units[WIDE];
} Accumulator;

/* Lists the position's features, from the side to move, and returns how many. */
int network_features(const Position *position, uint8_t features[static MAX_ACTIVE]);

/* `move` is no pass. */
int network_slot(Move move);

void network_accumulate(const Network *network, const Position *position, Accumulator *accumulator);

/* For the side to move. */
int network_score(const Network *network, const Accumulator *accumulator);

typedef struct {
    Move move;
    int prior; /* 0 for the likeliest move, and below that for the others */
} RankedMove;

/* Ranks moves that are no passes, the likeliest first. */
void network_rank(const Network *network, const Accumulator *accumulator, const Move *moves,
                  int count, RankedMove *ranked);

#endif

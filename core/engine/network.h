/* The engine's judgement: a small network, trained by self-play (cmd/train), that says how good a
 * position is and which moves are worth a look.
 *
 *     features --> WIDE units --> NARROW units --> LAST units --> the score, and the odds of a draw
 *                       `--> a prior for each move
 *
 * It works in integers, so every machine gets the same answers. A position has few features, and
 * adding them up afresh costs no more than keeping a sum for each side up to date would. */
#ifndef CORE_ENGINE_NETWORK_H
#define CORE_ENGINE_NETWORK_H

#include "core/engine/features.h"
#include "core/engine/kernel.h"

enum {
    /* Six targets from the bar and from each of 1-18, and six walls to take off. */
    MOVE_SLOTS = 20 * QUADRANT_SIZE,
    NARROW = 16,
    LAST = 32,
    DOUBT_UNIT = 16,
    MAX_ESTIMATE = 16 * UNIT,
    FINE_UNIT = 1024, /* what stands for 1 in `narrow`, `last` and `outputs` */
};

/* Each is in UNITs of log odds. */
typedef enum { OUTPUT_SCORE, OUTPUT_DRAW, OUTPUT_COUNT } Output;

typedef struct {
    Row wide[FEATURE_COUNT], narrow[NARROW], prior[MOVE_SLOTS];
    int16_t narrow_bias[NARROW];
    _Alignas(64) int32_t last[NARROW][LAST];
    int16_t last_bias[LAST];
    int16_t outputs[OUTPUT_COUNT][LAST];
} Network;

extern const Network trained_network;

/* What the network sees in one position: its wide units. */
typedef Row Accumulator;

/* `move` is no pass. */
int network_slot(Move move);

void network_accumulate(const Network *network, const Position *position, Accumulator *accumulator);

/* For the side to move. */
int network_output(const Network *network, const Accumulator *accumulator, Output output);

/* How likely the game is to be drawn, from 0 to 1. */
double network_draw_chance(const Network *network, const Position *position);

typedef struct {
    Move move;
    uint8_t doubt; /* how much less likely it is than the likeliest, in DOUBT_UNITs of log odds */
} RankedMove;

/* Ranks moves that are no passes, the likeliest first. */
void network_rank(const Network *network, const Accumulator *accumulator, const Move *moves,
                  int count, RankedMove *ranked);

#endif

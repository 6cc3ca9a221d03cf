/* The network in floating point, and how it learns from samples: by Adam, on cross-entropy. */
#ifndef CMD_TRAIN_LEARNER_H
#define CMD_TRAIN_LEARNER_H

#include "core/base/memory.h"
#include "core/engine/network.h"

typedef struct {
    Position position;
    Move best;
    float targets[OUTPUT_COUNT]; /* as chances, for the side to move */
} Sample;

typedef struct {
    _Alignas(64) float wide[FEATURE_COUNT][WIDE];
    float narrow[NARROW][WIDE];
    float prior[MOVE_SLOTS][WIDE];
    float narrow_bias[NARROW];
    float last[NARROW][LAST], last_bias[LAST];
    float outputs[OUTPUT_COUNT][LAST];
} Layers;

typedef union {
    Layers layers;
    float all[sizeof(Layers) / sizeof(float)];
} Weights;

typedef struct {
    Weights weights, gradient, momentum, variance;
    uint64_t seed;
    double squared_error, best_moves_found; /* means over the last call of learner_train */
} Learner;

/* Gives random weights to a learner that is all zeros. */
void learner_start(Learner *learner, uint64_t seed);

/* Learns from `picks` samples picked at random. */
void learner_train(Learner *learner, const Sample *samples, size_t count, size_t picks, float rate);

/* Rounds the weights to the engine's integers. */
void learner_export(const Learner *learner, Network *network);

#endif

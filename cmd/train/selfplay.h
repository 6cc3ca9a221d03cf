/* One game of the engine against itself, as samples to learn from. */
#ifndef CMD_TRAIN_SELFPLAY_H
#define CMD_TRAIN_SELFPLAY_H

#include "cmd/train/learner.h"
#include "core/engine/engine.h"

typedef struct {
    Sample samples[MAX_PLIES];
    size_t count;
} TrainingGame;

/* The game depends only on the seed, and on the engine's network and limits. */
bool selfplay(TrainingGame *game, Engine *engine, uint64_t seed, Error *error);

#endif

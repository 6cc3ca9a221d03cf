/* A network as the initialiser that core/engine/weights.c includes. */
#ifndef CMD_TRAIN_PRINT_H
#define CMD_TRAIN_PRINT_H

#include "core/engine/network.h"

/* To standard output, after a comment on where it came from. Returns whether all was written. */
bool print_network(const Network *network, int64_t seed, int64_t rounds);

#endif

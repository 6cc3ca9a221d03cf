/* The network's opinion of a position, as the search wants it. Over half the positions that a
 * search visits are ones that it has just seen, so each thread keeps its latest opinions. */
#ifndef CORE_ENGINE_OPINION_H
#define CORE_ENGINE_OPINION_H

#include "core/engine/network.h"

enum { KEPT_MOVES = 17 }; /* so that a Memo is one line of the cache */

typedef struct {
    _Alignas(64) uint64_t key;
    int16_t score;
    bool has_score;
    uint8_t count; /* of `moves`, which are all or none */
    RankedMove moves[KEPT_MOVES];
} Memo;

/* It holds until its memo is given to another position. */
typedef struct {
    const Network *network;
    const Position *position;
    Memo *memo;

    bool has_looked;
    Accumulator accumulator;
} Opinion;

void opinion_begin(Opinion *opinion, const Network *network, const Position *position, uint64_t key,
                   Memo *memo);

/* For the side to move. */
int opinion_score(Opinion *opinion);

/* As tactics_moves, with the likeliest first. */
int opinion_moves(Opinion *opinion, RankedMove ranked[static MAX_MOVES]);

#endif

#include "core/engine/opinion.h"

#include <string.h>

#include "core/engine/tactics.h"

void opinion_begin(Opinion *opinion, const Network *network, const Position *position, uint64_t key,
                   Memo *memo) {
    opinion->network = network;
    opinion->position = position;
    opinion->memo = memo;
    opinion->has_looked = false;
    if (memo->key != key)
        *memo = (Memo){key};
}

static const Accumulator *look(Opinion *opinion) {
    if (!opinion->has_looked)
        network_accumulate(opinion->network, opinion->position, &opinion->accumulator);
    opinion->has_looked = true;
    return &opinion->accumulator;
}

int opinion_score(Opinion *opinion) {
    Memo *memo = opinion->memo;
    if (!memo->has_score) {
        int score = network_output(opinion->network, look(opinion), OUTPUT_SCORE);
        memo->score = (int16_t)(score < -MAX_ESTIMATE  ? -MAX_ESTIMATE
                                : score > MAX_ESTIMATE ? MAX_ESTIMATE
                                                       : score);
    }
    memo->has_score = true;
    return memo->score;
}

int opinion_moves(Opinion *opinion, RankedMove ranked[static MAX_MOVES]) {
    Memo *memo = opinion->memo;
    Move moves[MAX_MOVES];
    if (memo->count > 0) {
        memcpy(ranked, memo->moves, sizeof memo->moves);
        return memo->count;
    }
    int count = tactics_moves(opinion->position, moves);
    if (count == 1)
        ranked[0] = (RankedMove){moves[0]};
    else
        network_rank(opinion->network, look(opinion), moves, count, ranked);
    if (count <= KEPT_MOVES) {
        memcpy(memo->moves, ranked, sizeof memo->moves);
        memo->count = (uint8_t)count;
    }
    return count;
}

/* Proves a position's value with best play. The network only chooses what to try first. */
#ifndef CORE_ENGINE_SOLVER_H
#define CORE_ENGINE_SOLVER_H

#include "core/engine/engine.h"
#include "core/engine/tactics.h"

typedef struct {
    Value least, most;    /* for the side to move; equal once it is solved */
    Move move;            /* one that gets at least `least`, where there is a move */
    int no_win_within[2]; /* by side: it is proven that it cannot force a win in this many moves */
} Solution;

/* Works for up to `nodes`. What it has proven stays with the engine, so a further run goes on from
 * there. */
Solution solver_run(Engine *engine, const Position *position, int64_t nodes);

#endif

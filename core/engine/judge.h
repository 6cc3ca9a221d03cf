/* The search and the solver by turns: an estimate at once, and a proof where one is within reach.
 */
#ifndef CORE_ENGINE_JUDGE_H
#define CORE_ENGINE_JUDGE_H

#include "core/engine/line.h"

/* As search_run for one wanted move, and within the same limits. It ends early with a proof, and
 * without one only at a limit or at the depth that was asked for. */
bool judge_run(Search *search, Engine *engine, const Position *position, Error *error);

/* The best line in a position, by judge_run. It is empty where the game is over. */
bool judge_position(Line *line, Engine *engine, const Position *position, Error *error);

/* Gives the solver up to `nodes` to replace the estimate of one move with a proof. */
bool judge_prove(Choice *choice, Engine *engine, const Position *position, uint64_t nodes,
                 Error *error);

#endif

/* The search and the solver by turns: an estimate at once, and a proof where one is within reach.
 */
#ifndef CORE_ENGINE_EVALUATE_H
#define CORE_ENGINE_EVALUATE_H

#include "core/engine/line.h"

/* As search_run for one wanted move, and within the same limits. It ends early with a proof, and
 * without one only at a limit or at the depth that was asked for. */
bool evaluate_search(Search *search, Engine *engine, const Position *position, Error *error);

/* The best line in a position, by evaluate_search. It is empty where the game is over. */
bool evaluate_position(Line *line, Engine *engine, const Position *position, Error *error);

/* Gives the solver up to `nodes` to replace the estimate of one move with a proof. */
bool evaluate_prove(Choice *choice, Engine *engine, const Position *position, uint64_t nodes,
                    Error *error);

#endif

/* A position to find the best move in, and how good an answer is. */
#ifndef CORE_ENGINE_PUZZLE_H
#define CORE_ENGINE_PUZZLE_H

#include "core/engine/line.h"

typedef struct {
    Position position;
    Line best;
} Puzzle;

/* These three set the engine's limit of nodes. The game is not over. */
bool puzzle_make(Puzzle *puzzle, Engine *engine, const Position *position, Error *error);

/* Gives the line that a legal move leads to. One that proves better becomes the puzzle's best. */
bool puzzle_try(Puzzle *puzzle, Engine *engine, Move move, Line *line, Error *error);

/* Plays games until it meets a short, proven win that few moves keep. It fails as cancelled if the
 * engine is interrupted. */
bool puzzle_find(Puzzle *puzzle, Engine *engine, uint64_t *seed, Error *error);

/* What the line gives away, as a share of the point. */
double puzzle_loss(const Puzzle *puzzle, const Line *line);

/* Whether that is too little for the engine to be sure of. */
bool puzzle_is_solved_by(const Puzzle *puzzle, const Line *line);

#endif

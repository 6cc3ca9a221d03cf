#ifndef CORE_ENGINE_REVIEW_H
#define CORE_ENGINE_REVIEW_H

#include "core/engine/evaluate.h"
#include "core/match/game.h"

/* The engine's opinion of a whole game. */

#define MISTAKE 0.1 /* of a point, given away by one move */

typedef struct {
    Line best[MAX_PLIES + 1]; /* in each position of the game's line */
    unsigned turning_point;   /* the index of the costliest mistake by a side that did not win */
    bool has_turning_point;
} Review;

/* Goes over the game again and again, ever more deeply, up to `nodes` for each position. However
 * soon the engine is stopped, the review is whole. */
bool review_run(Review *review, Engine *engine, const Game *game, uint64_t nodes, Error *error);

/* White's share of the point to expect after that many plies. */
double review_chance(const Review *review, const Game *game, unsigned ply);

/* The move at that index, with the best play after it. */
Line review_played(const Review *review, const Game *game, unsigned index);

/* What that move gave away, where that makes it a mistake; and otherwise 0. */
double review_loss(const Review *review, const Game *game, unsigned index);

/* A position to find the best move in, and how good an answer is. */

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

/* The engine's opinion of a whole game. */
#ifndef CORE_ENGINE_REVIEW_H
#define CORE_ENGINE_REVIEW_H

#include "core/engine/line.h"
#include "core/match/game.h"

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

#endif

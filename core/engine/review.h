/* Judging a player's moves: the review of a whole game, and puzzles. */
#ifndef CORE_ENGINE_REVIEW_H
#define CORE_ENGINE_REVIEW_H

#include "core/engine/evaluate.h"
#include "core/match/game.h"

/* A position, with the engine's move in it and a player's. */
typedef struct {
    Position position;
    Line best, played;
} Moment;

/* What the played move gives away, as a share of the point. */
double moment_loss(const Moment *moment);

/* Whether it gives away enough for a review to mention it. */
bool moment_is_mistake(const Moment *moment);

/* That side's share of the point to expect, with best play. */
double moment_chance(const Moment *moment, Side side);

/* Reviews */

typedef struct {
    /* One for each position of the game's line. In the last, `played` is the best move. */
    Moment moments[MAX_PLIES + 1];
    unsigned plies;
    unsigned turning_point; /* the index of the worst mistake by a side that did not win */
    bool has_turning_point;
} Review;

/* Goes over the game again and again, ever more deeply, up to `nodes` for each position. However
 * soon the engine is interrupted, the review is whole. */
void review_run(Review *review, Engine *engine, const Game *game, int64_t nodes);

/* A puzzle is a moment in which the user is to find the best move. */

/* Nothing is played in it yet. The game must not be over. */
Moment puzzle_make(Engine *engine, const Position *position);

/* Plays games until it meets a short, proven win that few moves keep. It is false where the engine
 * was interrupted first. */
bool puzzle_find(Moment *puzzle, Engine *engine, uint64_t *seed);

/* Sets `played` to the line of a legal move. If that proves better than `best`, it replaces it. */
void puzzle_try(Moment *puzzle, Engine *engine, Move move);

/* Whether the played move gives away too little for the engine to be sure of. */
bool puzzle_is_solved(const Moment *puzzle);

#endif

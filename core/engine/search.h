/* Finds good moves: alpha-beta, ever deeper, which looks less far down moves that the network
 * thinks unlikely. Scores are for the side to move. */
#ifndef CORE_ENGINE_SEARCH_H
#define CORE_ENGINE_SEARCH_H

#include "core/engine/engine.h"

enum {
    MAX_DEPTH = 60,

    /* A proven win scores WON less its plies, or PROVEN where they are not known. No move is passed
     * over on the way to a proof. */
    WON = 30000,
    PROVEN = WON - 2 * MAX_PLIES,
};

typedef struct {
    Move move;
    int score;
    bool is_draw; /* the solver has proven a draw; only evaluate.h sets it */
} Choice;

static inline bool choice_is_proven(Choice choice) {
    return choice.is_draw || abs(choice.score) >= PROVEN;
}

/* The caller sets the first two members, and leaves the rest zero. */
typedef struct {
    int wanted;    /* how many of the best moves need a score of their own */
    int max_depth; /* or 0 for no limit */

    /* All legal moves. The first `wanted` are the best, in order; the rest are in no useful order.
     */
    Choice choices[MAX_MOVES];
    int count;
    int depth; /* the last that was finished */
} Search;

/* Searches a position in which the game is not over, for up to `nodes`. It is false where a limit
 * has cut it short, but even then there is a choice. Run again, it goes on from the depth that it
 * has reached. */
bool search_run(Search *search, Engine *engine, const Position *position, int64_t nodes);

/* The share of the point to expect, from 0 to 1; a draw is a half. */
double score_chance(int score);

/* The same on the scale that the network learns. */
double score_chance_in_training(int score);

#endif

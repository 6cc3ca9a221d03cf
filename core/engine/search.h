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
    bool is_draw; /* by proof, which only evaluate.h gives */
} Choice;

static inline bool choice_is_proven(Choice choice) {
    return choice.is_draw || choice.score >= PROVEN || choice.score <= -PROVEN;
}

/* Set the first two. */
typedef struct {
    int wanted;    /* how many of the best moves need a score of their own */
    int max_depth; /* or 0 */

    Choice
        choices[MAX_MOVES]; /* all legal moves, best first; past `wanted`, in no reliable order */
    int count;
    int depth; /* the last that was finished */
} Search;

/* The game is not over. However soon it is stopped, there is a choice. Run again, it goes on
 * from the depth that it has reached. */
bool search_run(Search *search, Engine *engine, const Position *position, Error *error);

/* The share of the point to expect, from 0 to 1; a draw is a half. */
double score_chance(int score);

/* The same on the scale that the network learns. */
double score_chance_in_training(int score);

#endif

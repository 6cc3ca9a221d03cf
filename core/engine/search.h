/* Finds good moves: alpha-beta, ever deeper, which looks less far down moves that the network
 * thinks unlikely. Scores are for the side to move. */
#ifndef CORE_ENGINE_SEARCH_H
#define CORE_ENGINE_SEARCH_H

#include "core/engine/engine.h"

enum {
    MAX_DEPTH = 60,
    MAX_LINE = 10,

    /* A proven win scores WON less its plies. No move is passed over on the way to a proof. */
    WON = 30000,
    PROVEN = WON - 2 * MAX_PLIES,
};

typedef struct {
    Move move;
    int score;
} Choice;

/* Set the first two. */
typedef struct {
    int wanted;    /* how many of the best moves need a score of their own */
    int max_depth; /* or 0 */

    Choice
        choices[MAX_MOVES]; /* all legal moves, best first; past `wanted`, in no reliable order */
    int count;
    int depth; /* the last that was finished */
} Search;

/* The game is not over. However soon it is stopped, there is a choice. */
bool search_run(Search *search, Engine *engine, const Position *position, Error *error);

/* The play that the last search expects, beginning with `move`. Returns its length. */
int search_line(const Engine *engine, const Position *position, Move move,
                Move line[static MAX_LINE]);

/* The share of the point to expect, from 0 to 1; a draw is a half. */
double score_chance(int score);

#endif

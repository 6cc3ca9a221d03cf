#ifndef CORE_ENGINE_EVALUATE_H
#define CORE_ENGINE_EVALUATE_H

#include "core/engine/search.h"

/* A move, what it is worth, and the play that the engine expects of it. */

enum { MAX_LINE = 10 };

typedef struct {
    Choice choice;
    Move moves[MAX_LINE]; /* beginning with the choice's */
    int length;
} Line;

/* From what the engine has kept of its last jobs. */
Line line_expect(const Engine *engine, const Position *position, Choice choice);

/* `move`, and then `rest`, which is the opponent's and may be empty. */
Line line_before(Move move, const Line *rest);

/* Where its first `plies` moves lead. */
Position line_position(const Line *line, const Position *position, int plies);

/* How likely the game is then to be drawn, from 0 to 1. */
double line_draw_chance(const Line *line, const Network *network, const Position *position);

/* The search and the solver by turns: an estimate at once, and a proof where one is within reach.
 */

/* As search_run for one wanted move, and within the same limits. It ends early with a proof, and
 * without one only at a limit or at the depth that was asked for. */
bool evaluate_search(Search *search, Engine *engine, const Position *position, Error *error);

/* The best line in a position, by evaluate_search. It is empty where the game is over. */
bool evaluate_position(Line *line, Engine *engine, const Position *position, Error *error);

/* Gives the solver up to `nodes` to replace the estimate of one move with a proof. */
bool evaluate_prove(Choice *choice, Engine *engine, const Position *position, uint64_t nodes,
                    Error *error);

/* The computer as an opponent, from level 1 to MAX_LEVEL. */

enum { USUAL_LEVEL = 3, TOP_LEVEL_MS = 2000 };

/* The top level thinks until the engine is stopped, which is the caller's to arrange. The others
 * set their own limits, and vary with the seed. The game is not over. */
bool level_choose(Choice *choice, Engine *engine, int level, const Position *position,
                  uint64_t seed, Error *error);

#endif

/* What the engine answers about one position: the best move with the play that it expects, and the
 * computer's move at each level. The search and the solver work by turns, so there is an estimate
 * at once, and a proof where one is within reach. */
#ifndef CORE_ENGINE_EVALUATE_H
#define CORE_ENGINE_EVALUATE_H

#include "core/engine/search.h"

enum { MAX_LINE = 10, USUAL_LEVEL = 3, TOP_LEVEL_MS = 2000 };

/* A move, what it is worth, and the play that the engine expects of it. */
typedef struct {
    Choice choice;
    Move moves[MAX_LINE]; /* beginning with the choice's; those past `length` are passes */
    int length;
} Line;

/* The line that begins with `choice`, as far as the engine's tables still hold it. */
Line line_expect(const Engine *engine, const Position *position, Choice choice);

/* `move`, and then `rest`, which is the opponent's and may be empty. */
Line line_before(Move move, const Line *rest);

/* Where the line's first `plies` moves lead; or all of them, if it has fewer. */
Position line_position(const Line *line, const Position *position, int plies);

/* How likely the game is to be drawn after the line, from 0 to 1. */
double line_draw_chance(const Line *line, const Network *network, const Position *position);

/* As search_run for one wanted move. It ends early with a proof, and without one only at a limit or
 * at the depth that was asked for. */
void evaluate_search(Search *search, Engine *engine, const Position *position, int64_t nodes);

/* The best line in a position, by evaluate_search. It is empty where the game is over. */
Line evaluate_position(Engine *engine, const Position *position, int64_t nodes);

/* Gives the solver up to `nodes` to replace the estimate of one move with a proof. */
Choice evaluate_prove(Engine *engine, const Position *position, Choice choice, int64_t nodes);

/* The computer's move at a level from 1 to MAX_LEVEL, in a game that is not over. The top level
 * thinks until the engine is interrupted, which is the caller's to arrange. The others set their
 * own limits, and vary with the seed. */
Choice level_choose(Engine *engine, int level, const Position *position, uint64_t seed);

#endif

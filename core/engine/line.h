/* A move, what it is worth, and the play that the engine expects of it. */
#ifndef CORE_ENGINE_LINE_H
#define CORE_ENGINE_LINE_H

#include "core/engine/search.h"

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

#endif

/* What is certain about a position without a search. All of it is proof, never estimate. */
#ifndef CORE_ENGINE_TACTICS_H
#define CORE_ENGINE_TACTICS_H

#include "core/rules/rules.h"

/* For the side to move. */
typedef enum { LOSS = -1, DRAW = 0, WIN = 1 } Value;

typedef struct {
    Value least, most;
    int plies; /* within which the game is won, where both are WIN or both are LOSS */
} Bounds;

/* The worst and the best that the position can come to with best play. */
Bounds tactics_bounds(const Position *position);

/* The fewest moves in which the side could win, even on an empty road. */
int tactics_moves_needed(const Position *position, Side side);

/* As position_moves, without those that let the opponent win at once, unless all do. */
int tactics_moves(const Position *position, Move moves[static MAX_MOVES]);

#endif

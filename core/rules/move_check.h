/* Says why a move is illegal, and what can be played instead. */
#ifndef CORE_RULES_MOVE_CHECK_H
#define CORE_RULES_MOVE_CHECK_H

#include "core/base/error.h"
#include "core/rules/rules.h"

/* True for exactly the moves that position_moves lists. `move` is any that can be parsed. */
bool move_check(const Position *position, Move move, Error *error);

#endif

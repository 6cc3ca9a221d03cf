/* Says why a move is illegal, and what can be played instead. */
#ifndef CORE_REFEREE_H
#define CORE_REFEREE_H

#include "core/error.h"
#include "core/rules.h"

/* True for exactly the moves that position_moves lists. `move` is any that the notation can read.
 */
bool referee_allows(const Position *position, Move move, Error *error);

#endif

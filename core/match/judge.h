/* Says whether an entry is legal, and if not why. move_check does the same for the move in it. */
#ifndef CORE_MATCH_JUDGE_H
#define CORE_MATCH_JUDGE_H

#include "core/match/game.h"

/* For an author who had seen exactly this game. */
bool entry_check(const Game *game, const Entry *entry, Error *error);

/* Fills in the value of an entry that follows from the game: the offer that it answers, the ply
 * that it would go back to, or for a pause without an end, all the leave that is left. */
void entry_complete(const Game *game, Entry *entry);

#endif

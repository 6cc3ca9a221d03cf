/* The computer as an opponent, from level 1 to MAX_LEVEL. */
#ifndef CORE_ENGINE_LEVEL_H
#define CORE_ENGINE_LEVEL_H

#include "core/engine/search.h"

enum { USUAL_LEVEL = 3, TOP_LEVEL_MS = 2000 };

/* The top level thinks until the engine is stopped, which is the caller's to arrange. The others
 * set their own limits, and vary with the seed. The game is not over. */
bool level_choose(Choice *choice, Engine *engine, int level, const Position *position,
                  uint64_t seed, Error *error);

#endif

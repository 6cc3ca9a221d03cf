/* Finds the candidate nearest to a mistyped word. */
#ifndef CORE_TEXT_SUGGESTION_H
#define CORE_TEXT_SUGGESTION_H

#include <stddef.h>

#include "core/base/sizes.h"

/* Start with only `typed` set. */
typedef struct {
    const char *typed;
    char best[PLAYER_SIZE]; /* empty while no candidate is near enough */
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);

#endif

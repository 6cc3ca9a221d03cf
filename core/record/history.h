/* Reading the dated history that `log` prints. */
#ifndef CORE_RECORD_HISTORY_H
#define CORE_RECORD_HISTORY_H

#include "core/base/buffer.h"
#include "core/record/movelist.h"

/* Opens the sentence that gives an unusual start. */
#define HISTORY_START "It starts from "

/* As a record's tags have them. Start from {0}. */
typedef struct {
    const char *players[2], *date;
    const char *position, *result, *reason; /* or NULL */
} History;

bool looks_like_history(const char *text);

/* Adds the moves that stand to `list`. `text` is cut up, and their remarks point into it. */
bool history_read(History *history, MoveList *list, char *text, Error *error);

#endif

/* The lines of an index, which are sorted: NAME ID STAMP,STAMP,STAMP FROM UNTIL NOTE */
#ifndef STORE_MATCH_INDEX_LINE_H
#define STORE_MATCH_INDEX_LINE_H

#include "core/base/timestamp.h"
#include "core/protocol/crypto.h"

typedef struct {
    Id id;
    char stamps[192];
    Time from, until;
    const char *note; /* borrowed; it ends with its line */
} IndexLine;

/* Moves `*next` past the names that come before. False where this one has no sound line. */
bool index_line_find(const char **next, const char *name, IndexLine *line);

void index_line_add(Buffer *out, const char *name, const IndexLine *line);

#endif

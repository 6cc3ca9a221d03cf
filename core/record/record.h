/* A game as a short text in the manner of PGN, and as any list of moves that people write.
 * grasshopper(5) describes both. */
#ifndef CORE_RECORD_RECORD_H
#define CORE_RECORD_RECORD_H

#include "store/match/stored_match.h"

enum { MAX_RECORD_BYTES = MEGABYTE };

void record_write(Buffer *out, const StoredMatch *file);

/* Starts `file` as a local match, from `header` as the record's tags amend it, and plays the record
 * through. `text` has been through text_decode, and is cut up. Errors name the line. */
bool record_read(StoredMatch *file, Header header, char *text, Error *error);

#endif

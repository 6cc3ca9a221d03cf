/* A game as a short text in the manner of PGN, and as any list of moves that people write.
 * grasshopper(5) describes both. */
#ifndef CORE_RECORD_RECORD_H
#define CORE_RECORD_RECORD_H

#include "core/match/match.h"

enum { MAX_RECORD_BYTES = MEGABYTE };

/* In the history that `log` prints, this opens the sentence that gives an unusual start. */
#define HISTORY_START "It starts from "

/* Adds the record of the match as it stands in `game`. */
void record_write(Buffer *out, const Match *match, const Game *game);

/* "1-0", "0-1", "1/2-1/2" or "*". */
extern const char *const record_scores[SCORE_COUNT];

/* Reads a record, a list of moves, or the history that `log` prints.
 * `match` is a local one without entries. The record's tags amend its header, and the moves become
 * its entries. `text` has been through text_decode, and is cut up. Errors name the line.
 * No entry can hold a result that an organiser has decided, so that goes to `ruling`. */
bool record_read(Match *match, char *text, Score *ruling, Error *error);

/* Whether the match looks as `import` makes one: open to the engine, and with all its moves dated
 * at its start. */
bool record_is_imported(const Match *match);

#endif

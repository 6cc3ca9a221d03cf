/* A rematch: the match that follows another, on its terms and by its routes. */
#ifndef CMD_CLI_NEXT_MATCH_H
#define CMD_CLI_NEXT_MATCH_H

#include "cmd/cli/app.h"
#include "store/match/txn.h"

/* Saves `next`, which starts as {0}, and leaves saving `earlier` to the caller. Colours are
 * swapped, unless it is `continuing` from where that was cut short. */
bool next_match_create(App *app, Txn *txn, StoredMatch *earlier, bool continuing,
                       StoredMatch *next);

/* Where a live match other than `except` follows the one with that id, a person is asked whether
 * they want another, and a script is warned. */
bool next_match_check_only(App *app, const char *id, const char *except);

#endif

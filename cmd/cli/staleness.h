/* Only `sync`, `play` and `claim` fetch. What other commands show is as old as the last of those.
 */
#ifndef CMD_CLI_STALENESS_H
#define CMD_CLI_STALENESS_H

#include "cmd/cli/app.h"
#include "store/match/stored_match.h"

/* Whether a fetch could bring news of the match. It may load the settings. */
bool staleness_concerns(App *app, const StoredMatch *match);

/* Adds a line that says when the store last fetched; not in `play`, which has just done so. */
void staleness_tell(App *app);

#endif

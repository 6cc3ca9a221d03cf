/* What `sync` does for a match beside fetching and delivering: it plays plans, claims a win on time
 * if told to, reminds, feeds a relay again, and puts a settled match away. */
#ifndef CMD_POST_CHORES_H
#define CMD_POST_CHORES_H

#include "cmd/cli/app.h"

/* For `app->file`, loaded without the lock. `fetched` says that no turn can be waiting unread.
 * Sets `*changed` if it has added an entry. */
bool chores_do(App *app, bool fetched, bool *changed);

#endif

/* Showing the user how events stand. */
#ifndef CMD_CLI_EVENT_SHOW_H
#define CMD_CLI_EVENT_SHOW_H

#include "cmd/cli/app.h"
#include "store/event/games.h"

/* Reads its games, and changes none. */
bool event_survey(App *app, const StoredEvent *stored, Progress *progress);

/* As text and as the reply. */
bool event_show(App *app, StoredEvent *stored);

/* For a list of matches: adds a line for each event that waits for the user's answer or is going
 * on, and returns how many. One that cannot be read is left to `sync` and `verify`. */
unsigned event_list_add(App *app);

/* Of that, only what waits for the user's decision as an organiser. */
void event_list_add_holdups(App *app);

#endif

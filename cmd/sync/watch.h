/* `sync --watch`: one sync after another, in which each kind of source is read as often as suits
 * it.
 */
#ifndef CMD_SYNC_WATCH_H
#define CMD_SYNC_WATCH_H

#include "cmd/cli/app.h"

/* `interval` is the user's choice of seconds between two readings, or 0. A signal ends it. */
_Noreturn void watch_run(App *app, Time interval);

#endif

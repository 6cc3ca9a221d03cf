/* A store whose key another device may have must know what that one has signed before it signs
 * anything itself. Call these after the command's fetch (fetch.h). Where that has left a doubt,
 * they ask on a terminal, and elsewhere warn. */
#ifndef CMD_CLI_OTHER_DEVICE_H
#define CMD_CLI_OTHER_DEVICE_H

#include "cmd/cli/app.h"
#include "store/match/stored_match.h"

bool other_device_may_exist(App *app);

/* With `accepting`, the fetch was from the routes that the invitation is to get. */
bool other_device_check(App *app, const StoredMatch *match, bool accepting);

/* For a command that acts in all matches, however they stand. */
bool other_device_check_all(App *app);

#endif

/* Loading the network's libraries takes several times as long as a whole move. So the program is
 * linked twice from the same code: `grasshopper` without them, and `grasshopper-post` with them.
 * The first hands over to the second for the commands that the table marks as HEAVY; users see one
 * command. */
#ifndef CMD_CLI_HELPER_H
#define CMD_CLI_HELPER_H

#include "cmd/cli/app.h"

/* Runs this whole command line in the helper instead. Returns only on failure. */
bool helper_take_over(App *app);

/* Runs another command in a process of its own, and waits for it. That process hands over to the
 * helper if need be, and reports its own failures. `option` and `word` may be NULL. */
void helper_run(App *app, const char *command, const char *option, const char *word);

#endif

/* A sitting at one match: a prompt whose lines are run as the commands that they stand for. */
#ifndef CMD_SITTING_H
#define CMD_SITTING_H

#include "cmd/cli/app.h"
#include "core/base/sizes.h"

typedef struct {
    char text[2 * MAX_REMARK_BYTES];
} Line;

/* False at Ctrl-C or the end of the input. */
bool sitting_read(App *app, const char *prompt, Line *line);

/* Runs a command line that ends with NULL, as from the shell, and returns whether it was done. */
bool sitting_run(App *app, const char *const *words);

typedef enum { SIT_ON, SIT_NEXT, SIT_QUIT } SitEnd;

/* With `in_passing`, an empty line leaves a match that no longer waits for the player. */
bool sitting_hold(App *app, const char *name, bool in_passing, SitEnd *end);

#endif

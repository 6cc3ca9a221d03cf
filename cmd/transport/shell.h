/* Running one of the user's own commands, from the settings. */
#ifndef CMD_TRANSPORT_SHELL_H
#define CMD_TRANSPORT_SHELL_H

#include "core/base/buffer.h"

/* Set the members before the gap, and release `output` afterwards. */
typedef struct {
    const char *command;  /* for sh */
    const char *argument; /* given to it as one word, which the shell does not read; or NULL */
    const Buffer *input;  /* or NULL */
    bool wants_errors;    /* collect standard error, not standard output; the other is dropped */
    int seconds;          /* after which it is killed */

    Buffer output; /* the first few kilobytes */
    int status;
} ShellJob;

/* False where it could not be run to its end. A status other than 0 is the caller's to judge. */
bool shell_run(ShellJob *job, Error *error);

#endif

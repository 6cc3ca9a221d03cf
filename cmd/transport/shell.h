/* Running a shell command: one of the user's own, from the settings, or git. */
#ifndef CMD_TRANSPORT_SHELL_H
#define CMD_TRANSPORT_SHELL_H

#include "core/base/buffer.h"

enum { SHELL_NOT_FOUND = 127 }; /* the status for a program that is not there */

/* Set the members before the gap, and release `output` afterwards. */
typedef struct {
    const char *command;      /* for sh */
    const char *arguments[2]; /* each is given to it as one word, which the shell does not read */
    const Buffer *input;      /* or NULL */
    bool wants_errors;  /* collect standard error, not standard output; the other is dropped */
    int seconds;        /* after which it is killed */
    bool is_unattended; /* it has no input and no terminal to ask at, and all that it starts ends
                           with us */

    Buffer output; /* the first few kilobytes */
    int status;
} ShellJob;

/* False where it could not be run to its end. A status other than 0 is the caller's to judge. */
bool shell_run(ShellJob *job, Error *error);

#endif

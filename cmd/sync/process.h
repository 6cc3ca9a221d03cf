/* A copy of this process that reports to it through a pipe. */
#ifndef CMD_SYNC_PROCESS_H
#define CMD_SYNC_PROCESS_H

#include <sys/types.h>

/* As fork. The child gets the pipe's end for writing in `*fd`, and the parent the other. */
pid_t process_fork_with_pipe(int *fd);

/* Closes the pipe and waits for the child. Returns its exit status, or -1 where it has none. */
int process_finish(pid_t child, int fd);

#endif

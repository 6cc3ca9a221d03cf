#include "cmd/sync/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t process_fork_with_pipe(int *fd) {
    int ends[2];
    *fd = -1;
    if (pipe(ends) != 0)
        return -1;
    bool private =
        fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
    pid_t child = private ? fork() : -1;
    close(ends[child == 0 ? 0 : 1]);
    if (child < 0)
        close(ends[0]);
    else
        *fd = ends[child == 0 ? 1 : 0];
    return child;
}

int process_finish(pid_t child, int fd) {
    int result = 0;
    close(fd);
    while (waitpid(child, &result, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(result) ? WEXITSTATUS(result) : -1;
}

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "cmd/cli/app.h"

/* With a standard stream closed, a match file could be opened in its place and be printed into. */
static bool hold_standard_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != fd)
            return false;
    return true;
}

int main(int argc, char **argv) {
    if (argc < 1 || !hold_standard_streams())
        return STATUS_STORE;
    /* A failed write must come back as an error, not end us between saving and delivering. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    return (int)app_run(argv, false);
}

#include "cmd/transport/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>

#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "store/file.h"

enum { MAX_OUTPUT = 16384, TICK_MS = 20, READ_END = 0, WRITE_END = 1 };

/* To the command's input, and from its output. An end that is closed is -1. */
typedef struct {
    int in[2], out[2];
} Pipes;

static void hang_up(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void close_pipes(Pipes *pipes) {
    for (int end = READ_END; end <= WRITE_END; end++) {
        hang_up(&pipes->in[end]);
        hang_up(&pipes->out[end]);
    }
}
#define RELEASE_Pipes close_pipes

/* The end that we keep never blocks. */
static bool open_pipe(int ends[2], int ours) {
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[ours], F_SETFL, O_NONBLOCK) == 0;
}

/* In a session of its own, the command does not get our Ctrl-C. So a second shell waits on the pipe
 * of its input, which closes however we end, and then stops them all. */
#define UNATTENDED                                                                                 \
    "exec 3<&0 </dev/null; (read -r line <&3; kill 0) >&- 2>&- & guard=$!\n"                       \
    "job() {\n%s\n}; (job \"$@\") 3<&-; status=$?; kill $guard; exit $status"

static pid_t start(const ShellJob *job, const Pipes *pipes) {
    char *script = job->is_unattended
                       ? formatted(UNATTENDED, job->command)
                       : formatted("%s%s", job->command, job->arguments[0] ? " \"$@\"" : "");
    int kept = job->wants_errors ? STDERR_FILENO : STDOUT_FILENO;
    int dropped = job->wants_errors ? STDOUT_FILENO : STDERR_FILENO;
    pid_t child = fork();
    if (child != 0)
        return child;

    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (dup2(pipes->in[READ_END], STDIN_FILENO) >= 0 && dup2(pipes->out[WRITE_END], kept) >= 0 &&
        dup2(nowhere, dropped) >= 0 && (!job->is_unattended || setsid() >= 0))
        execl("/bin/sh", "sh", "-c", script, "sh", job->arguments[0], job->arguments[1],
              (char *)NULL);
    _exit(SHELL_NOT_FOUND);
}

/* Writes what the pipe takes of the input after `*fed`, and closes it at the end. */
static void feed(const Buffer *input, int *fd, size_t *fed) {
    size_t left = input ? input->length - *fed : 0;
    ssize_t written = left && *fd >= 0 ? write(*fd, input->data + *fed, left) : 0;
    if (written > 0)
        *fed += (size_t)written;
    else if (written == 0 || (errno != EAGAIN && errno != EINTR))
        hang_up(fd);
}

static void collect(Buffer *output, int *fd) {
    char chunk[MAX_OUTPUT];
    ssize_t length = *fd >= 0 ? read(*fd, chunk, sizeof chunk) : 0;
    if (length == 0)
        hang_up(fd);
    if (length > 0 && output->length < MAX_OUTPUT)
        buffer_add_bytes(output, chunk, (size_t)length);
}

bool shell_run(ShellJob *job, Error *error) {
    AUTO(Pipes) pipes = {{-1, -1}, {-1, -1}};

    if (!open_pipe(pipes.in, WRITE_END) || !open_pipe(pipes.out, READ_END))
        return FAIL_ERRNO(error, "make a pipe to", "/bin/sh");
    pid_t child = start(job, &pipes);
    if (child < 0)
        return FAIL_ERRNO(error, "run", "/bin/sh");
    hang_up(&pipes.in[READ_END]);
    hang_up(&pipes.out[WRITE_END]);

    /* We wait for the command itself and not for the end of its output, because an agent that it
     * has started may keep that open. */
    int *in = &pipes.in[WRITE_END], *out = &pipes.out[READ_END], result = 0;
    time_t deadline = time(NULL) + job->seconds;
    size_t fed = 0;
    while (waitpid(child, &result, WNOHANG) == 0) {
        if (time(NULL) > deadline) {
            kill(child, SIGKILL);
            waitpid(child, NULL, 0);
            return FAIL(error, ERR_IO, "it timed out after %d s", job->seconds);
        }
        struct pollfd ends[] = {{job->is_unattended ? -1 : *in, POLLOUT}, {*out, POLLIN}};
        (void)poll(ends, COUNT_OF(ends), *out < 0 ? 1 : TICK_MS); /* only a way to wait */
        if (!job->is_unattended)
            feed(job->input, in, &fed);
        collect(&job->output, out);
    }
    collect(&job->output, out);
    job->status = WEXITSTATUS(result);
    return WIFEXITED(result) || FAIL(error, ERR_IO, "it was killed");
}

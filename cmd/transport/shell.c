#include "cmd/transport/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "store/file.h"

extern char **environ;

enum { MAX_OUTPUT = 16384, TICK_MS = 20, THEIRS = 0, OURS = 1 };

static bool redirect(posix_spawn_file_actions_t *actions, const ShellJob *job, int in, int out) {
    int kept = job->wants_errors ? STDERR_FILENO : STDOUT_FILENO;
    int dropped = job->wants_errors ? STDOUT_FILENO : STDERR_FILENO;
    return posix_spawn_file_actions_adddup2(actions, in, STDIN_FILENO) == 0 &&
           posix_spawn_file_actions_adddup2(actions, out, kept) == 0 &&
           posix_spawn_file_actions_addopen(actions, dropped, "/dev/null", O_WRONLY, 0) == 0;
}

static bool start(const ShellJob *job, int in, int out, pid_t *child, Error *error) {
    posix_spawn_file_actions_t actions;
    char *script = formatted("%s%s", job->command, job->argument ? " \"$@\"" : "");
    char *argv[] = {(char *)"sh", (char *)"-c", script, (char *)"sh", (char *)job->argument, NULL};
    if (posix_spawn_file_actions_init(&actions) != 0 || !redirect(&actions, job, in, out))
        out_of_memory();
    int cause = posix_spawn(child, "/bin/sh", &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = cause;
    return cause == 0 || FAIL_ERRNO(error, "run", "/bin/sh");
}

static void hang_up(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void feed(const ShellJob *job, int *fd, size_t *fed) {
    size_t left = job->input ? job->input->length - *fed : 0;
    ssize_t written = left && *fd >= 0 ? write(*fd, job->input->data + *fed, left) : 0;
    if (written > 0)
        *fed += (size_t)written;
    else if (written == 0 || (errno != EAGAIN && errno != EINTR))
        hang_up(fd);
}

static void collect(ShellJob *job, int *fd) {
    char chunk[MAX_OUTPUT];
    ssize_t length = *fd >= 0 ? read(*fd, chunk, sizeof chunk) : 0;
    if (length == 0)
        hang_up(fd);
    if (length > 0 && job->output.length < MAX_OUTPUT)
        buffer_add_bytes(&job->output, chunk, (size_t)length);
}

/* Waits for the command, not for the end of its output: an agent that it starts may keep that
 * open.*/
static bool attend(ShellJob *job, pid_t child, int *in, int *out, Error *error) {
    time_t deadline = time(NULL) + job->seconds;
    size_t fed = 0;
    int result = 0;
    while (waitpid(child, &result, WNOHANG) == 0) {
        struct pollfd ends[] = {{*in, POLLOUT, 0}, {*out, POLLIN, 0}};
        if (time(NULL) > deadline) {
            kill(child, SIGKILL);
            waitpid(child, NULL, 0);
            return FAIL(error, ERR_IO, "it timed out after %d s", job->seconds);
        }
        (void)poll(ends, COUNT_OF(ends), *out < 0 ? 1 : TICK_MS); /* only a way to wait */
        feed(job, in, &fed);
        collect(job, out);
    }
    collect(job, out);
    job->status = WEXITSTATUS(result);
    return (WIFEXITED(result) || FAIL(error, ERR_IO, "it was killed"));
}

/* `ends[THEIRS]` is the end that the command reads, or else writes. */
static bool make_pipe(int ends[2], bool they_read) {
    int fds[2];
    if (pipe(fds) != 0)
        return false;
    ends[THEIRS] = fds[!they_read];
    ends[OURS] = fds[they_read];
    return fcntl(fds[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(fds[1], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[OURS], F_SETFL, O_NONBLOCK) == 0;
}

bool shell_run(ShellJob *job, Error *error) {
    int in[2] = {-1, -1}, out[2] = {-1, -1};
    pid_t child;
    bool piped = make_pipe(in, true) && make_pipe(out, false);
    bool ok = piped ? start(job, in[THEIRS], out[THEIRS], &child, error)
                    : FAIL_ERRNO(error, "make a pipe to", "/bin/sh");
    hang_up(&in[THEIRS]);
    hang_up(&out[THEIRS]);
    ok = ok && attend(job, child, &in[OURS], &out[OURS], error);
    hang_up(&in[OURS]);
    hang_up(&out[OURS]);
    return ok;
}

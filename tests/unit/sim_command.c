#include "tests/unit/sim_command.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "core/base/random.h"
#include "core/text/decode.h"

/* The product trusts a message that it has posted moments ago to be there still, so two commands
 * must not share a moment. */
#define COMMAND_TAKES ((Time)10)

enum { MOST_WORDS = 16, TRACE_COLUMNS = 200, OPEN_FOLDERS = 16 };

static Time clock_time;
static uint64_t *entropy; /* shared, or a forked worker would draw what its parent draws next */
static const char *output_path;
static int trace_fd = -1;

/* The product's edges */

Time simulated_time(void) REPLACES(time_now);
Time simulated_time(void) {
    return clock_time;
}

void seeded_bytes(unsigned char *bytes, size_t size) REPLACES(randombytes_buf);
void seeded_bytes(unsigned char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)random_next(entropy);
}

/* No power is cut here, and a disk would take most of the time. */
int skipped_fsync(int fd) REPLACES(fsync);
int skipped_fsync(int fd) {
    return 0;
}

Time sim_now(void) {
    return clock_time;
}

void sim_set_time(Time now) {
    clock_time = now;
}

/* Commands */

void commands_start(const char *output, bool traces) {
    int in = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int out = open(output, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, PRIVATE_FILE);
    output_path = output;
    entropy = shared_memory(sizeof *entropy);
    trace_fd = traces ? dup(STDOUT_FILENO) : -1;
    require(dup2(in, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 &&
                dup2(out, STDERR_FILENO) >= 0,
            "redirect the standard streams");
    close(in);
    close(out);
    signal(SIGPIPE, SIG_IGN); /* as the product's main does */
    setenv("TZ", "UTC0", true);
    setenv("GIT_CONFIG_GLOBAL", "/dev/null", true);
    setenv("GIT_CONFIG_NOSYSTEM", "1", true);
}

void commands_reset(Time now, uint64_t seed) {
    clock_time = now;
    *entropy = seed;
}

const char *command_output(void) {
    AUTO(Buffer) text = {0};
    require(file_read(output_path, MEGABYTE, &text, IGNORED), "read a command's output");
    return formatted("%s", buffer_text(&text));
}

static void trace_output(Status status) {
    char *rest = formatted("%s", command_output());
    for (const char *line; (line = text_next_line(&rest));)
        if (line[0])
            dprintf(trace_fd, "        | %.*s\n", TRACE_COLUMNS, line);
    if (status != STATUS_DONE)
        dprintf(trace_fd, "        exit status %d\n", status);
}

/* Git is a program of its own, and reads the real clock unless it is told the date. */
static void set_git_date(void) {
    static char dates[2][64];
    snprintf(dates[0], sizeof dates[0], "GIT_AUTHOR_DATE=%lld +0000", (long long)clock_time);
    snprintf(dates[1], sizeof dates[1], "GIT_COMMITTER_DATE=%lld +0000", (long long)clock_time);
    putenv(dates[0]); /* setenv would keep every value that it was ever given */
    putenv(dates[1]);
}

Status command_run(const char *home, const char *const *words) {
    STRING_SCOPE;
    char *argv[MOST_WORDS] = {formatted("grasshopper")};
    const char *line = "";
    for (size_t i = 0; words[i]; i++) {
        argv[i + 1] = formatted("%s", words[i]);
        line = formatted("%s %s", line, words[i]);
    }
    trace("%s$%s", strrchr(home, '/') + 1, line);
    setenv("GRASSHOPPER_HOME", home, true);
    set_git_date();
    require(ftruncate(STDOUT_FILENO, 0) == 0, "empty the output");
    Status status = command_line_run(argv, FROM_SHELL);
    if (trace_fd >= 0)
        trace_output(status);
    clock_time += COMMAND_TAKES;
    return status;
}

/* Small things that all parts need */

void trace(const char *format, ...) {
    STRING_SCOPE;
    va_list args;
    if (trace_fd < 0)
        return;
    va_start(args, format);
    dprintf(trace_fd, "%s %s\n", timestamp_text(clock_time).text, formatted_from(format, args));
    va_end(args);
}

void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "The simulation cannot %s.\n", what);
    _exit(EXIT_FAILURE);
}

void *shared_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "map memory");
    return memory;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

void remove_tree(const char *path) {
    require(file_is_absent(path) || nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0,
            "remove a folder");
}

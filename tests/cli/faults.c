/* Preloaded into the real program, this makes one step fail.
 *
 *   FAULT          ENOSPC, EIO or KILL: a step is a write to a file, an fsync or a rename
 *   FAULT_STEP     which step fails, from 1
 *   FAULT_COUNTER  a file of 8 bytes, in which all the command's processes count their steps */
#define _GNU_SOURCE /* NOLINT: for RTLD_NEXT */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static _Atomic long *counter;
static const char *fault;
static long fatal_step;

__attribute__((constructor)) static void start(void) {
    const char *path = getenv("FAULT_COUNTER"), *step = getenv("FAULT_STEP");
    fault = getenv("FAULT");
    if (!path || !step || !fault)
        abort();
    fatal_step = strtol(step, NULL, 10);
    int fd = open(path, O_RDWR);
    void *memory = mmap(NULL, sizeof *counter, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        abort();
    close(fd);
    counter = memory;
}

static bool step_is_fatal(void) {
    return counter && ++*counter == fatal_step;
}

static int strike(void) {
    if (strcmp(fault, "KILL") == 0)
        raise(SIGKILL);
    errno = strcmp(fault, "ENOSPC") == 0 ? ENOSPC : EIO;
    return -1;
}

ssize_t write(int fd, const void *bytes, size_t length) {
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || !step_is_fatal())
        return REAL(write)(fd, bytes, length);
    REAL(write)(fd, bytes, length / 2);
    return strike();
}

int fsync(int fd) {
    return step_is_fatal() ? strike() : REAL(fsync)(fd);
}

int rename(const char *from, const char *to) {
    return step_is_fatal() ? strike() : REAL(rename)(from, to);
}

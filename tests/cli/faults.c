/* Preloaded into the real program, this makes one step fail.
 *
 *   FAULT          ENOSPC, EIO or KILL: a step is a write to a file, an fsync, a rename, or
 *                  making a folder or deleting a file;
 *                  or ENOMEM: a step is an allocation by our own code, cJSON or utf8proc
 *   FAULT_STEP     which step fails, from 1
 *   FAULT_COUNTER  a file of 8 bytes, in which all the command's processes count their steps */
#define _GNU_SOURCE /* NOLINT: for RTLD_NEXT */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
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
static bool starves;

/* Where the code lies whose allocations fail. GLib would abort, which KILL covers. */
static struct { uintptr_t start, end; } callers[16];
static size_t caller_count;

static int note_caller(struct dl_phdr_info *object, size_t size, void *context) {
    const char *name = object->dlpi_name;
    bool ours = !name[0] || strstr(name, "libcjson") || strstr(name, "libutf8proc");
    for (int i = 0; ours && i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_LOAD && (object->dlpi_phdr[i].p_flags & PF_X)) {
            uintptr_t start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
            callers[caller_count].start = start;
            callers[caller_count++].end = start + object->dlpi_phdr[i].p_memsz;
        }
    return 0;
}

__attribute__((constructor)) static void start(void) {
    const char *path = getenv("FAULT_COUNTER"), *step = getenv("FAULT_STEP");
    fault = getenv("FAULT");
    if (!path || !step || !fault || !strstr("ENOSPC EIO KILL ENOMEM", fault))
        abort();
    fatal_step = strtol(step, NULL, 10);
    int fd = open(path, O_RDWR);
    void *memory = mmap(NULL, sizeof *counter, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        abort();
    close(fd);
    counter = memory;
    starves = strcmp(fault, "ENOMEM") == 0;
    dl_iterate_phdr(note_caller, NULL);
}

static bool step_is_fatal(void) {
    return counter && !starves && ++*counter == fatal_step;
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

int mkdir(const char *path, mode_t mode) {
    return step_is_fatal() ? strike() : REAL(mkdir)(path, mode);
}

int unlink(const char *path) {
    return access(path, F_OK) == 0 && step_is_fatal() ? strike() : REAL(unlink)(path);
}

static bool is_starved(const void *caller) {
    for (size_t i = 0; starves && i < caller_count; i++)
        if ((uintptr_t)caller >= callers[i].start && (uintptr_t)caller < callers[i].end &&
            ++*counter == fatal_step) {
            errno = ENOMEM;
            return true;
        }
    return false;
}

#define ALLOCATE(function, ...)                                                                    \
    static __typeof__(&(function)) real;                                                           \
    real = real ? real : REAL(function);                                                           \
    return is_starved(__builtin_return_address(0)) ? NULL : real(__VA_ARGS__)

void *malloc(size_t size) {
    ALLOCATE(malloc, size);
}

void *calloc(size_t count, size_t size) {
    ALLOCATE(calloc, count, size);
}

void *realloc(void *memory, size_t size) {
    ALLOCATE(realloc, memory, size);
}

char *strdup(const char *text) {
    ALLOCATE(strdup, text);
}

char *strndup(const char *text, size_t length) {
    ALLOCATE(strndup, text, length);
}

#include "store/file.h"

#include "core/base/scan.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_parent(const char *path) {
    int length = (int)(base_name(path) - path);
    return length == 0 ? "." : formatted("%.*s", length > 1 ? length - 1 : 1, path);
}

void error_from_errno(Error *error, const char *verb, const char *path) {
    int cause = errno;
    if (cause == ENOMEM)
        out_of_memory();
    error_set(error, ERR_IO, "cannot %s '%.700s': %s", verb, path, strerror(cause));
    if (cause == ENOSPC || cause == EDQUOT)
        error_hint(error, "free some space, then run the command again");
    else if (cause == EACCES || cause == EROFS)
        error_hint(error, "check who owns it and who may write there");
}

bool file_is_absent(const char *path) {
    struct stat status;
    return lstat(path, &status) != 0 && errno == ENOENT;
}

FileStamp file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? (FileStamp){"-", 0} : (FileStamp){"?", INT64_MAX};
    uint64_t changed =
        (uint64_t)status.st_ctim.tv_sec * 1000000000 + (uint64_t)status.st_ctim.tv_nsec;
    FileStamp stamp = {.changed = (int64_t)(changed & INT64_MAX)};
    snprintf(stamp.text, sizeof stamp.text, "%llx.%llx.%llx", (unsigned long long)status.st_ino,
             (unsigned long long)status.st_size, (unsigned long long)changed);
    return stamp;
}

bool stream_read(int fd, const char *name, size_t limit, Buffer *out, Error *error) {
    char chunk[16384];
    struct stat status;
    bool is_too_large =
        fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && (uint64_t)status.st_size > limit;
    for (size_t total = 0; !is_too_large && total <= limit;) {
        ssize_t length = read(fd, chunk, sizeof chunk);
        if (length < 0 && errno == EINTR)
            continue;
        if (length < 0)
            return FAIL_ERRNO(error, "read", name);
        buffer_add_bytes(out, chunk, (size_t)length);
        if (length == 0)
            return true;
        total += (size_t)length;
    }
    return FAIL(error, ERR_LIMIT, "'%.700s' is larger than the limit of %zu MB", name,
                limit / MEGABYTE);
}

bool file_read(const char *path, size_t limit, Buffer *out, Error *error) {
    struct stat status;
    bool ok = false;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || fstat(fd, &status) != 0)
        error_from_errno(error, "read", path);
    else if (!S_ISREG(status.st_mode))
        error_set(error, ERR_IO, "'%.700s' is not a file", path);
    else
        ok = stream_read(fd, path, limit, out, error);
    if (fd >= 0)
        close(fd);
    return ok;
}

bool stream_write(int fd, const void *bytes, size_t length) {
    for (const char *next = bytes; length > 0;) {
        ssize_t written = write(fd, next, length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return false;
        next += written;
        length -= (size_t)written;
    }
    return true;
}

/* On macOS, fsync leaves the data in the drive's cache. Not every file system there can do more. */
static bool sync_to_disk(int fd) {
#ifdef F_FULLFSYNC
    if (fcntl(fd, F_FULLFSYNC) == 0)
        return true;
    if (errno == EIO || errno == ENOSPC) /* a failure, which a second try might hide */
        return false;
#endif
    return fsync(fd) == 0;
}

/* Makes the entry for `path` in its folder survive a power cut. */
static bool sync_parent(const char *path, Error *error) {
    const char *parent = path_parent(path);
    int fd = open(parent, O_RDONLY | O_CLOEXEC | O_DIRECTORY);
    /* Some network file systems cannot sync a folder, and say so with EINVAL. */
    bool ok = fd >= 0 && (sync_to_disk(fd) || errno == EINVAL);
    if (!ok)
        error_from_errno(error, "sync", parent);
    if (fd >= 0)
        close(fd);
    return ok || FAIL_HINT(error, "the change was made, but may not survive a power cut");
}

/* Lets those who may write to the folder read the file. Failures are ignored, since some file
 * systems have no owners or modes, and need none to share a file. */
static void let_writers_read(int fd, const struct stat *folder) {
    struct stat file;
    mode_t readers = folder->st_mode & S_IWOTH ? S_IRGRP | S_IROTH : 0;
    if ((folder->st_mode & S_IWGRP) && fchown(fd, (uid_t)-1, folder->st_gid) == 0)
        readers |= S_IRGRP;
    if (readers && fstat(fd, &file) == 0)
        (void)fchmod(fd, (file.st_mode & SHARED_FILE) | readers);
}

/* `shared_in` is the folder of a file that is to be shared, or NULL. */
static bool write_new(const char *path, const Buffer *contents, mode_t mode,
                      const struct stat *shared_in) {
    if (unlink(path) != 0 && errno != ENOENT)
        return false;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0)
        return false;
    if (shared_in)
        let_writers_read(fd, shared_in);
    if (stream_write(fd, contents->data, contents->length) && sync_to_disk(fd))
        return close(fd) == 0;
    int cause = errno;
    close(fd);
    errno = cause;
    return false;
}

static bool replace(const char *path, const Buffer *contents, mode_t mode,
                    const struct stat *shared_in, Error *error) {
    const char *temporary = formatted("%s/.%s.tmp", path_parent(path), base_name(path));
    if (write_new(temporary, contents, mode, shared_in) && rename(temporary, path) == 0)
        return sync_parent(path, error);
    error_from_errno(error, "write", path);
    unlink(temporary);
    return false;
}

bool file_share(const char *path, const Buffer *contents, Error *error) {
    struct stat folder;
    if (stat(path_parent(path), &folder) != 0)
        return FAIL_ERRNO(error, "write", path);
    return replace(path, contents, SHARED_FILE, &folder, error);
}

bool file_save(const char *path, const Buffer *contents, Error *error) {
    struct stat status;
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    AUTO_FREE char *target = is_link ? realpath(path, NULL) : xstrdup(path);
    if (!target)
        return FAIL_ERRNO(error, "follow the link", path);
    return folder_make(path_parent(target), error) &&
           replace(target, contents, PRIVATE_FILE, NULL, error);
}

bool file_move(const char *from, const char *to, Error *error) {
    if (!folder_make(path_parent(to), error))
        return false;
    if (rename(from, to) != 0)
        return FAIL_ERRNO(error, "move", from);
    return sync_parent(to, error) && sync_parent(from, error);
}

bool folder_make(const char *path, Error *error) {
    if (!file_is_absent(path))
        return true;
    const char *parent = path_parent(path);
    if (!same_text(parent, path) && !folder_make(parent, error))
        return false;
    if (mkdir(path, 0700) != 0 && errno != EEXIST)
        return FAIL_ERRNO(error, "make the folder", path);
    return sync_parent(path, error);
}

bool folder_list(const char *path, const char *suffix, Names *names, Error *error) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT || FAIL_ERRNO(error, "list", path);
    errno = 0; /* only this tells a failure of readdir from the end */
    for (const struct dirent *item; (item = readdir(folder)); errno = 0) {
        STRING_SCOPE;
        int stem = (int)strlen(item->d_name) - (int)strlen(suffix);
        if (item->d_name[0] != '.' && stem > 0 && same_text(item->d_name + stem, suffix))
            names_add(names, formatted("%.*s", stem, item->d_name));
    }
    bool ok = errno == 0 || FAIL_ERRNO(error, "list", path);
    closedir(folder);
    names_sort(names);
    return ok;
}

/* Files that a user has named */

bool input_read(const char *path, size_t limit, Buffer *out, Error *error) {
    bool standard = same_text(path, "-");
    int fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (fd >= 0 || FAIL_ERRNO(error, "read", path)) &&
              stream_read(fd, standard ? "standard input" : path, limit, out, error);
    if (!standard && fd >= 0)
        close(fd);
    if (!ok && error->code == ERR_IO)
        error->code = ERR_BAD_INPUT;
    return ok;
}

bool input_line(char *line, size_t size) {
    size_t length = 0;
    ssize_t got;
    for (char letter; (got = read(STDIN_FILENO, &letter, 1)) == 1 && letter != '\n';)
        if (length + 1 < size && (length > 0 || letter != ' '))
            line[length++] = letter;
    while (length > 0 && strchr(" \t\r", line[length - 1]))
        length--;
    line[length] = '\0';
    return got == 1 || (got == 0 && length > 0);
}

static bool write_in_place(const char *path, const Buffer *contents, mode_t mode, Error *error) {
    struct stat status;
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    if (fd < 0)
        return FAIL_ERRNO(error, "write", path);
    bool is_too_open = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
                       (status.st_mode & SHARED_FILE & ~mode);
    if ((is_too_open && fchmod(fd, mode) != 0) ||
        !stream_write(fd, contents->data, contents->length)) {
        error_from_errno(error, "write", path);
        close(fd);
        return false;
    }
    return close(fd) == 0 || FAIL_ERRNO(error, "write", path);
}

/* A name like /dev/stdout may lead to a regular file that the shell has open. */
static bool names_descriptor(const char *path) {
    static const char *const starts[] = {"/dev/std", "/dev/fd/", "/proc/"};
    return starts_with_any(path, starts, COUNT_OF(starts));
}

bool output_write(const char *path, const Buffer *contents, mode_t mode, Error *error) {
    struct stat status;
    if (file_is_absent(path))
        return replace(path, contents, mode, NULL, error);
    AUTO_FREE char *real = names_descriptor(path) ? NULL : realpath(path, NULL);
    if (real && stat(real, &status) == 0 && S_ISREG(status.st_mode) && access(real, W_OK) == 0 &&
        access(path_parent(real), W_OK) == 0)
        return replace(real, contents, status.st_mode & mode, NULL, error);
    return write_in_place(path, contents, mode, error);
}

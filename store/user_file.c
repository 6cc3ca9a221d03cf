#include "store/user_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool input_read(const char *path, size_t limit, Buffer *out, Error *error) {
    bool standard = strcmp(path, "-") == 0;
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
    bool ok = ((!is_too_open || fchmod(fd, mode) == 0) &&
               stream_write(fd, contents->data, contents->length)) ||
              FAIL_ERRNO(error, "write", path);
    return close(fd) == 0 ? ok : FAIL_ERRNO(error, "write", path);
}

bool output_write(const char *path, const Buffer *contents, mode_t mode, Error *error) {
    struct stat status;
    if (file_is_absent(path))
        return file_replace(path, contents, mode, error);
    AUTO_FREE char *real =
        strncmp(path, "/dev/", strlen("/dev/")) == 0 ? NULL : realpath(path, NULL);
    bool may_replace = real && stat(real, &status) == 0 && S_ISREG(status.st_mode) &&
                       access(real, W_OK) == 0 && access(path_parent(real), W_OK) == 0;
    return may_replace ? file_replace(real, contents, status.st_mode & mode, error)
                       : write_in_place(path, contents, mode, error);
}

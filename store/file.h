/* Reading and writing whole files and folders. A change is made so that a crash leaves either the
 * old state or the new one. */
#ifndef STORE_FILE_H
#define STORE_FILE_H

#include <sys/types.h>

#include "core/base/names.h"

#ifdef __APPLE__ /* which keeps its names from before POSIX chose others */
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { PRIVATE_FILE = 0600, SHARED_FILE = 0666 };

/* The folder that the path lies in. */
const char *path_parent(const char *path);

/* Fails with "cannot VERB 'PATH': " and the reason in errno. */
void error_from_errno(Error *error, const char *verb, const char *path);
#define FAIL_ERRNO(...) (error_from_errno(__VA_ARGS__), false)

/* True only where the path surely names nothing; one that cannot be examined may exist. */
bool file_is_absent(const char *path);

/* A summary of a file's inode, which changes whenever the file does. */
typedef struct {
    char text[64];   /* one word */
    int64_t changed; /* in nanoseconds; 0 for a file that is absent, and INT64_MAX where unknown */
} FileStamp;

FileStamp file_stamp(const char *path);

/* These add to `out`, and fail past `limit` bytes. file_read takes only a regular file, and so
 * never waits. */
bool file_read(const char *path, size_t limit, Buffer *out, Error *error);
bool stream_read(int fd, const char *name, size_t limit, Buffer *out, Error *error);

/* Writes all of it, or returns false with errno set. */
bool stream_write(int fd, const void *bytes, size_t length);

/* These two durably replace or create a file. The caller keeps other writers of the same path away,
 * since the temporary file has a fixed name.
 *
 * file_save is for the store's own files, which are private, and makes the folder if need be. A
 * symbolic link stays and its target is replaced, since people keep settings in repositories.
 *
 * file_share is for a folder that players share. Whoever may write there can read the file,
 * whatever the umask and the user's own group. */
bool file_save(const char *path, const Buffer *contents, Error *error);
bool file_share(const char *path, const Buffer *contents, Error *error);

/* Durably renames, making the new folder if need be. The caller knows that `to` is free. */
bool file_move(const char *from, const char *to, Error *error);

/* Makes a private folder, and those above it. */
bool folder_make(const char *path, Error *error);

/* Adds the names that end in `suffix`, without it, and sorts. Hidden files are left out, and a
 * missing folder is empty. */
bool folder_list(const char *path, const char *suffix, Names *names, Error *error);

/* Files that a user has named, which may be pipes or devices */

/* "-" is standard input. Since the store is not at fault, a failure is ERR_BAD_INPUT. */
bool input_read(const char *path, size_t limit, Buffer *out, Error *error);

/* Reads a line from standard input, and no further, without the blanks around it. What does not fit
 * is dropped. False at the end of the input, or where a signal has broken off the wait. */
bool input_line(char *line, size_t size);

/* Writes where a user said. A failure leaves what was there, unless that is a pipe, a device or in
 * a folder that takes no new file. `mode` is for a new file, and is the most that an old one keeps.
 */
bool output_write(const char *path, const Buffer *contents, mode_t mode, Error *error);

#endif

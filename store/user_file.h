/* Reading and writing what a user has named, which may be a pipe or a device. */
#ifndef STORE_USER_FILE_H
#define STORE_USER_FILE_H

#include "store/file.h"

/* Reads what a user named, which may be a pipe, or "-" for standard input. Since the store is not
 * at fault, a failure is ERR_BAD_INPUT. */
bool input_read(const char *path, size_t limit, Buffer *out, Error *error);

/* Reads a line from standard input, and no further, without the blanks around it. What does not fit
 * is dropped. False at the end of the input, or where a signal has broken off the wait. */
bool input_line(char *line, size_t size);

/* Writes where a user said. A failure leaves what was there, unless that is a pipe, a device or in
 * a folder that takes no new file. `mode` is for a new file, and is the most that an old one keeps.
 */
bool output_write(const char *path, const Buffer *contents, mode_t mode, Error *error);

#endif

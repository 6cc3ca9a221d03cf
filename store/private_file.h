/* The store's small private files, in JSON. Their formats are in core/base/version.h. */
#ifndef STORE_PRIVATE_FILE_H
#define STORE_PRIVATE_FILE_H

#include "core/base/version.h"
#include "core/text/json.h"

enum { MAX_PRIVATE_BYTES = 16 * MEGABYTE };

/* A file that is absent loads as an empty object. Errors name the path. */
cJSON *private_file_load(const char *path, int newest, Error *error);

/* Replaces the file, and deletes `root`. Load the file first, which refuses a newer format. */
bool private_file_save(const char *path, int format, cJSON *root, Error *error);

#endif

/* The store's small private files, in JSON. */
#ifndef STORE_PRIVATE_FILE_H
#define STORE_PRIVATE_FILE_H

#include "core/text/json.h"

/* A file that is absent loads as an empty object. Errors name the
 * path. private_file_save adds the format version and deletes `root`. */
cJSON *private_file_load(const char *path, Error *error);
bool private_file_save(const char *path, cJSON *root, Error *error);

#endif

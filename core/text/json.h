/* Reading and building JSON. All use of cJSON goes through here, because cJSON is too lenient.
 *
 * Reading refuses what cJSON lets through: text after the value, bytes that are not UTF-8, raw
 * control characters, \u0000 and broken escapes, duplicate keys, deep nesting, and numbers that
 * are not whole or not in range. Keys are matched in their exact case.
 */
#ifndef CORE_TEXT_JSON_H
#define CORE_TEXT_JSON_H

#include <cJSON.h>

#include "core/base/buffer.h"

/* Makes running out of memory as fatal in cJSON as anywhere else, so building needs no checks. */
void json_start(void);

/* A local `AUTO_JSON cJSON *value` is deleted at the end of its block. */
#define AUTO_JSON __attribute__((cleanup(json_delete_local)))

static inline void json_delete_local(cJSON **value) {
    cJSON_Delete(*value);
}

/* The caller deletes the result. NULL on failure. */
cJSON *json_parse(const char *text, Error *error);

/* NULL where the key is missing or, for json_string, holds something else. */
const cJSON *json_get(const cJSON *object, const char *key);
const char *json_string(const cJSON *object, const char *key);

/* A whole number from 0 to `max`. */
bool json_number(const cJSON *object, const char *key, int64_t max, int64_t *number, Error *error);

/* Refuses a "format" that is missing or past `newest`, naming the version that wrote it. */
bool json_check_format(const cJSON *root, int newest, Error *error);

/* These take over `value`. A container that is NULL drops it. */
void json_set(cJSON *object, const char *key, cJSON *value);
void json_append(cJSON *array, cJSON *value);

/* A NULL text is JSON's null. Numbers are exact below 10^15; json_set_count has no such limit. */
cJSON *json_text(const char *text);
void json_set_text(cJSON *object, const char *key, const char *text);
void json_set_buffer(cJSON *object, const char *key, const Buffer *text);
void json_set_number(cJSON *object, const char *key, int64_t number);
void json_set_count(cJSON *object, const char *key, uint64_t count);
void json_set_bool(cJSON *object, const char *key, bool value);

/* These add `value`, on one line or on many, and delete it. */
void json_print(Buffer *out, cJSON *value);
void json_print_indented(Buffer *out, cJSON *value);

#endif

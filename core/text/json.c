#include "core/text/json.h"

#include <inttypes.h>
#include <limits.h>

#include "core/base/names.h"
#include "core/text/text.h"

#define CUT_SHORT "ends before the JSON does"

/* cJSON spends 64 bytes on a value that takes two in the text, so their number needs a limit. */
enum { MAX_VALUES = 1000000, MAX_DEPTH = 32 };

void json_start(void) {
    cJSON_InitHooks(&(cJSON_Hooks){xmalloc, free});
}

static void *fail_at(Error *error, const char *text, const char *at, const char *problem) {
    unsigned line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    error_set(error, ERR_DAMAGED, "line %u %s", line, problem);
    return NULL;
}

/* Returns the first fault that cJSON would overlook, with `*cursor` on it; or NULL. */
static const char *find_fault(const char **cursor) {
    bool quoted = false, escaped = false;
    int depth = 0, values = 0;
    for (const char *next = *cursor; *next; *cursor = next) {
        int32_t c = (unsigned char)*next < 0x80 ? *next++ : text_next(&next);
        if (c < 0)
            return "is not UTF-8";
        if (c < ' ' && (quoted || !strchr("\t\n\r", c)))
            return "holds a control character or an unclosed string";
        if (escaped && c == 'u' &&
            (strspn(next, HEX_DIGITS "ABCDEF") < 4 || strncmp(next, "0000", 4) == 0))
            return "holds a bad \\u escape";
        if (!quoted) {
            depth += (c == '[' || c == '{') - (c == ']' || c == '}');
            values += c == ',' || c == '[' || c == '{';
        }
        if (depth > MAX_DEPTH)
            return "is nested deeper than the limit of 32 levels";
        if (values > MAX_VALUES)
            return "passes the limit of a million values";
        if (c == '"' && !escaped)
            quoted = !quoted;
        escaped = quoted && c == '\\' && !escaped;
    }
    return depth > 0 ? CUT_SHORT : NULL;
}

/* Returns a key that some object in `value` has twice, or NULL. */
static const char *find_repeated_key(const cJSON *value) {
    Names keys = {0}; /* it only borrows them, which keeps the loading of matches fast */
    const char *repeated = NULL;
    for (const cJSON *item = value->child; item && item->string; item = item->next)
        ARRAY_APPEND(&keys, item->string);
    names_sort(&keys);
    for (size_t i = 1; !repeated && i < keys.count; i++)
        if (same_text(keys.items[i - 1], keys.items[i]))
            repeated = keys.items[i];
    free(keys.items);
    for (const cJSON *item = value->child; !repeated && item; item = item->next)
        repeated = find_repeated_key(item);
    return repeated;
}

cJSON *json_parse(const char *text, Error *error) {
    const char *at = text, *fault = find_fault(&at);
    if (fault)
        return fail_at(error, text, at, fault);
    cJSON *root = cJSON_ParseWithOpts(text, &at, true);
    if (!root)
        return fail_at(error, text, at,
                       at[strspn(at, " \t\r\n")] ? "is not valid JSON" : CUT_SHORT);
    const char *repeated = find_repeated_key(root);
    if (!repeated)
        return root;
    error_set(error, ERR_DAMAGED, "the key '%.40s' appears twice", repeated);
    cJSON_Delete(root);
    return NULL;
}

const cJSON *json_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_string(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_get(object, key));
}

bool json_number(const cJSON *object, const char *key, int64_t max, int64_t *number, Error *error) {
    const cJSON *item = json_get(object, key);
    double value = item && cJSON_IsNumber(item) ? item->valuedouble : -1;
    if (!(value >= 0 && value <= (double)max) || value > (double)(int64_t)value)
        return FAIL(error, ERR_DAMAGED, "'%s' must be a whole number from 0 to %" PRId64, key, max);
    *number = (int64_t)value;
    return true;
}

bool json_check_format(const cJSON *root, int newest, Error *error) {
    int64_t format;
    const char *writer = json_string(root, "written_by");
    if (!json_number(root, "format", INT_MAX, &format, error) || format == 0)
        return FAIL(error, ERR_DAMAGED, "it has no format version, so it is not one of our files");
    if (format <= newest)
        return true;
    error_set(error, ERR_NEWER_FORMAT,
              "it has the newer format %" PRId64 " (written by version %.20s), and grasshopper "
              "%s reads format %d",
              format, writer ? writer : "unknown", VERSION, newest);
    return FAIL_HINT(error, "upgrade grasshopper; the file is untouched");
}

/* Building */

void json_set(cJSON *object, const char *key, cJSON *value) {
    if (!cJSON_AddItemToObject(object, key, value))
        cJSON_Delete(value);
}

void json_append(cJSON *array, cJSON *value) {
    if (!cJSON_AddItemToArray(array, value))
        cJSON_Delete(value);
}

cJSON *json_text(const char *text) {
    return text ? cJSON_CreateString(text) : cJSON_CreateNull();
}

void json_set_text(cJSON *object, const char *key, const char *text) {
    json_set(object, key, json_text(text));
}

void json_set_buffer(cJSON *object, const char *key, const Buffer *text) {
    json_set_text(object, key, buffer_text(text));
}

void json_set_number(cJSON *object, const char *key, int64_t number) {
    json_set(object, key, cJSON_CreateNumber((double)number));
}

void json_set_count(cJSON *object, const char *key, uint64_t count) {
    STRING_SCOPE;
    json_set(object, key, cJSON_CreateRaw(formatted("%" PRIu64, count)));
}

void json_set_bool(cJSON *object, const char *key, bool value) {
    json_set(object, key, cJSON_CreateBool(value));
}

static void print(Buffer *out, cJSON *value, char *(*printer)(const cJSON *)) {
    AUTO_FREE char *text = memory_check(printer(value));
    buffer_add(out, text);
    cJSON_Delete(value);
}

void json_print(Buffer *out, cJSON *value) {
    print(out, value, cJSON_PrintUnformatted);
}

void json_print_indented(Buffer *out, cJSON *value) {
    print(out, value, cJSON_Print);
}

#include "core/text/json.h"

#include <inttypes.h>
#include <limits.h>

#include "core/base/names.h"
#include "core/base/version.h"
#include "core/text/text.h"

#define CUT_SHORT "ends before the JSON does"

enum { MAX_VALUES = 1000000 }; /* cJSON spends 64 bytes on a value that the text spends two on */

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

static bool is_bad_escape(const char *after_u) {
    for (int i = 0; i < 4; i++)
        if (!after_u[i] || !strchr("0123456789abcdefABCDEF", after_u[i]))
            return true;
    return strncmp(after_u, "0000", 4) == 0;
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
        if (escaped && c == 'u' && is_bad_escape(next))
            return "holds a bad \\u escape";
        if (!quoted) {
            depth += (c == '[' || c == '{') - (c == ']' || c == '}');
            values += c == ',' || c == '[' || c == '{';
        }
        if (depth > MAX_JSON_DEPTH)
            return "is nested deeper than the limit of 32 levels";
        if (values > MAX_VALUES)
            return "passes the limit of a million values";
        quoted ^= c == '"' && !escaped;
        escaped = quoted && c == '\\' && !escaped;
    }
    return depth > 0 ? CUT_SHORT : NULL;
}

static bool check_own_keys(const cJSON *object, Error *error) {
    size_t count = 0;
    char **keys = xmalloc(((size_t)cJSON_GetArraySize(object) + 1) * sizeof *keys);

    for (const cJSON *item = object->child; item; item = item->next)
        keys[count++] = item->string;
    names_sort(&(Names){keys, count});
    bool ok = true;
    for (size_t i = 1; ok && i < count; i++)
        if (strcmp(keys[i - 1], keys[i]) == 0)
            ok = FAIL(error, ERR_DAMAGED, "the key '%.40s' appears twice", keys[i]);
    free(keys);
    return ok;
}

static bool check_unique_keys(const cJSON *value, Error *error) {
    if (cJSON_IsObject(value) && !check_own_keys(value, error))
        return false;
    for (const cJSON *item = value->child; item; item = item->next)
        if (!check_unique_keys(item, error))
            return false;
    return true;
}

cJSON *json_parse(const char *text, Error *error) {
    const char *at = text, *fault = find_fault(&at);
    if (fault)
        return fail_at(error, text, at, fault);

    cJSON *root = cJSON_ParseWithOpts(text, &at, true);

    if (!root)
        return fail_at(error, text, at,
                       at[strspn(at, " \t\r\n")] ? "is not valid JSON" : CUT_SHORT);
    if (check_unique_keys(root, error))
        return root;
    cJSON_Delete(root);
    return NULL;
}

const cJSON *json_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_string(const cJSON *object, const char *key) {
    const cJSON *value = json_get(object, key);
    return value && cJSON_IsString(value) ? value->valuestring : NULL;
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

bool json_check_keys(const cJSON *object, const char *const *known, Error *error) {
    if (!object || !cJSON_IsObject(object))
        return FAIL(error, ERR_DAMAGED, "an object with the key '%s' is missing", known[0]);
    for (const cJSON *item = object->child; item; item = item->next) {
        const char *const *key = known;
        while (*key && strcmp(*key, item->string) != 0)
            key++;
        if (!*key)
            return FAIL(error, ERR_DAMAGED, "the key '%.40s' is unknown", item->string);
    }
    return true;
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
    json_set(object, key, json_text(buffer_text(text)));
}

void json_set_number(cJSON *object, const char *key, int64_t number) {
    json_set(object, key, cJSON_CreateNumber((double)number));
}

void json_set_count(cJSON *object, const char *key, uint64_t count) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, count);
    json_set(object, key, cJSON_CreateRaw(digits));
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

#include "core/text/json_fields.h"

#include <limits.h>

#include "core/base/scan.h"
#include "core/base/timestamp.h"
#include "core/text/json.h"
#include "core/text/text.h"

static bool read_field(const cJSON *object, const JsonField *field, void *member, Error *error) {
    const cJSON *value = json_get(object, field->key);
    const char *text = json_string(object, field->key);
    int64_t number;
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)member = cJSON_IsTrue(value);
        return cJSON_IsBool(value);
    case FIELD_UNSIGNED:
        if (!json_number(object, field->key, UINT_MAX, &number, error))
            return false;
        *(unsigned *)member = (unsigned)number;
        return true;
    case FIELD_TIME:
        return text && timestamp_parse(text, member);
    case FIELD_TEXT:
        return text && text_is_clean(text) && copy_text(member, field->size, text);
    }
    return false;
}

bool json_read_fields(const cJSON *object, const JsonField *fields, void *record, Error *error) {
    if (!cJSON_IsObject(object))
        return FAIL(error, ERR_DAMAGED, "an object is missing");
    for (const JsonField *field = fields; field->key; field++)
        if (json_get(object, field->key) &&
            !read_field(object, field, (char *)record + field->offset, error))
            return FAIL(error, ERR_DAMAGED, "'%s' has a value that it cannot have", field->key);
    return true;
}

static void set_field(cJSON *object, const JsonField *field, const void *member) {
    if (field->type == FIELD_BOOL && *(const bool *)member)
        json_set_bool(object, field->key, true);
    else if (field->type == FIELD_UNSIGNED && *(const unsigned *)member)
        json_set_number(object, field->key, *(const unsigned *)member);
    else if (field->type == FIELD_TIME && *(const Time *)member)
        json_set_text(object, field->key, timestamp_text(*(const Time *)member).text);
    else if (field->type == FIELD_TEXT && *(const char *)member)
        json_set_text(object, field->key, member);
}

cJSON *json_set_fields(cJSON *object, const JsonField *fields, const void *record) {
    for (const JsonField *field = fields; field->key; field++)
        set_field(object, field, (const char *)record + field->offset);
    return object;
}

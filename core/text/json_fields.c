#include "core/text/json_fields.h"

#include <limits.h>

#include "core/text/text.h"

static bool read_list(const cJSON *items, const JsonField *field, char *record, Error *error) {
    size_t *count = (void *)(record + field->count_offset);
    const cJSON *item;
    cJSON_ArrayForEach (item, items) {
        size_t used = *count * field->item_size;
        if (used == field->size)
            return FAIL(error, ERR_LIMIT, "%s", field->too_long);
        if (!json_read_fields(item, field->fields, record + field->offset + used, error))
            return false;
        ++*count;
    }
    return true;
}

static bool read_value(const cJSON *object, const JsonField *field, void *member) {
    const cJSON *value = json_get(object, field->key);
    const char *text = cJSON_GetStringValue(value);
    int64_t number;
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)member = cJSON_IsTrue(value);
        return cJSON_IsBool(value);
    case FIELD_UNSIGNED:
        if (!json_number(object, field->key, UINT_MAX, &number, IGNORED))
            return false;
        *(unsigned *)member = (unsigned)number;
        return true;
    case FIELD_TIME:
        return text && timestamp_parse(text, member);
    default:
        return text && text_is_clean(text) && copy_text(member, field->size, text);
    }
}

static bool read_field(const cJSON *object, const JsonField *field, char *record, Error *error) {
    void *member = record + field->offset;
    if (field->type == FIELD_CUSTOM)
        return field->read(object, record, error);
    if (field->type == FIELD_INLINE)
        return json_read_fields(object, field->fields, member, error);
    if (!cJSON_IsObject(object))
        return FAIL(error, ERR_DAMAGED, "an object is missing");
    const cJSON *value = json_get(object, field->key);
    if (!value)
        return true;
    if (field->type == FIELD_OBJECT)
        return json_read_fields(value, field->fields, member, error);
    if (field->type == FIELD_LIST)
        return read_list(value, field, record, error);
    return read_value(object, field, member) ||
           FAIL(error, ERR_DAMAGED, "'%s' has a value that it cannot have", field->key);
}

bool json_read_fields(const cJSON *object, const JsonField *fields, void *record, Error *error) {
    for (const JsonField *field = fields; field->type != FIELD_END; field++)
        if (!read_field(object, field, record, error))
            return false;
    return true;
}

static void set_field(cJSON *object, const JsonField *field, const char *record) {
    const void *member = record + field->offset;
    if (field->type == FIELD_BOOL && *(const bool *)member) {
        json_set_bool(object, field->key, true);
    } else if (field->type == FIELD_UNSIGNED && *(const unsigned *)member) {
        json_set_number(object, field->key, *(const unsigned *)member);
    } else if (field->type == FIELD_TIME && *(const Time *)member) {
        json_set_text(object, field->key, timestamp_text(*(const Time *)member).text);
    } else if (field->type == FIELD_TEXT && *(const char *)member) {
        json_set_text(object, field->key, member);
    } else if (field->type == FIELD_OBJECT) {
        cJSON *nested = json_set_fields(cJSON_CreateObject(), field->fields, member);
        if (json_get(nested, field->needs))
            json_set(object, field->key, nested);
        else
            cJSON_Delete(nested);
    } else if (field->type == FIELD_LIST) {
        cJSON *items = cJSON_AddArrayToObject(object, field->key);
        const size_t *count = (const void *)(record + field->count_offset);
        for (size_t i = 0; i < *count; i++)
            json_append(items, json_set_fields(cJSON_CreateObject(), field->fields,
                                               record + field->offset + i * field->item_size));
    } else if (field->type == FIELD_INLINE) {
        json_set_fields(object, field->fields, member);
    } else if (field->write) {
        field->write(object, record);
    }
}

cJSON *json_set_fields(cJSON *object, const JsonField *fields, const void *record) {
    for (const JsonField *field = fields; field->type != FIELD_END; field++)
        set_field(object, field, record);
    return object;
}

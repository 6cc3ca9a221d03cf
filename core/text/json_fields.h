/* Keeping a struct in a JSON object, by a table of its members. */
#ifndef CORE_TEXT_JSON_FIELDS_H
#define CORE_TEXT_JSON_FIELDS_H

#include "core/text/json.h"

/* A table that maps a struct's members to keys, both ways. Zero and empty values get no key. */
typedef struct {
    const char *key; /* NULL ends the table */
    enum { FIELD_BOOL, FIELD_UNSIGNED, FIELD_TIME, FIELD_TEXT } type;
    size_t offset, size;
} JsonField;

#define JSON_FIELD(Struct, key, type, member)                                                      \
    { key, type, offsetof(Struct, member), sizeof(((Struct *)0)->member) }

bool json_read_fields(const cJSON *object, const JsonField *fields, void *record, Error *error);
cJSON *json_set_fields(cJSON *object, const JsonField *fields, const void *record);

#endif

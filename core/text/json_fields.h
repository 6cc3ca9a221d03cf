/* Keeping a struct in a JSON object, by a list of its fields. The one list serves for reading and
 * for writing. It is made of the rows below, and ends with {0}.
 *
 * A value that is zero or empty gets no key, and a missing key leaves its member alone. So a new
 * field needs no new format. Reading ignores keys that are not in the list. */
#ifndef CORE_TEXT_JSON_FIELDS_H
#define CORE_TEXT_JSON_FIELDS_H

#include "core/base/timestamp.h"
#include "core/text/json.h"

typedef struct JsonField {
    enum {
        FIELD_END,
        FIELD_BOOL,
        FIELD_UNSIGNED,
        FIELD_TIME,
        FIELD_TEXT,
        FIELD_OBJECT,
        FIELD_LIST,
        FIELD_INLINE,
        FIELD_CUSTOM,
    } type;
    const char *key;
    size_t offset, size;            /* of the member */
    const struct JsonField *fields; /* of a nested struct, or of each item of a list */
    const char *needs;
    size_t item_size, count_offset;
    const char *too_long;
    bool (*read)(const cJSON *object, void *record, Error *error);
    void (*write)(cJSON *object, const void *record);
} JsonField;

#define MEMBER_OF(Struct, member) ((Struct *)0)->member

/* A bool, an unsigned, a Time, or an array of char that holds clean text. The member's own type
 * decides which, and any other type fails to compile. */
#define JSON_VALUE(Struct, key, member)                                                              \
    {                                                                                                \
        _Generic(MEMBER_OF(Struct, member), bool: FIELD_BOOL, unsigned: FIELD_UNSIGNED,            \
                 Time: FIELD_TIME, char *: FIELD_TEXT),                                            \
            key, offsetof(Struct, member), sizeof MEMBER_OF(Struct, member) \
    }

/* A struct as a nested object. It is written only while its key `needed_key` has a value. */
#define JSON_OBJECT(Struct, key, member, its_fields, needed_key)                                   \
    { FIELD_OBJECT, key, offsetof(Struct, member), .fields = (its_fields), .needs = (needed_key) }

/* A struct whose keys go straight into the object around it. */
#define JSON_INLINE(Struct, member, its_fields)                                                    \
    { FIELD_INLINE, .offset = offsetof(Struct, member), .fields = (its_fields) }

/* A fixed array of structs, and the size_t that counts them. `refusal` is the message for a list
 * that has too many. */
#define JSON_LIST(Struct, key, array, count, item_fields, refusal)                                 \
    {                                                                                              \
        FIELD_LIST, key, offsetof(Struct, array),                                                  \
            .size = sizeof MEMBER_OF(Struct, array), .fields = (item_fields),                      \
            .item_size = sizeof *MEMBER_OF(Struct, array),                                         \
            .count_offset = offsetof(Struct, count), .too_long = (refusal)                         \
    }

/* Keys that have a form of their own, such as a route. Both functions get the whole object and the
 * whole struct. With no writer, this is a check of what the rows above it have read. */
#define JSON_CUSTOM(reader, writer)                                                                \
    { FIELD_CUSTOM, .read = (reader), .write = (writer) }

/* Reads into `record`, which starts as zeros. After a failure, part of it may be filled. */
bool json_read_fields(const cJSON *object, const JsonField *fields, void *record, Error *error);

/* Adds the keys to `object`, and returns it. */
cJSON *json_set_fields(cJSON *object, const JsonField *fields, const void *record);

#endif

/* A match file's JSON. */
#include "core/protocol/signed_match.h"

#include "core/base/version.h"
#include "core/rules/notation.h"
#include "core/text/json.h"
#include "core/text/json_fields.h"
#include "core/text/text.h"

/* Reading */

static bool read_header(SignedMatch *copy, const cJSON *root, Error *error) {
    Header header = header_blank();
    const cJSON *field, *fields = json_get(root, "header");
    const char *id = json_string(root, "id");
    if (!cJSON_IsObject(fields) || !id)
        return FAIL(error, ERR_DAMAGED, "it has no header and id, so it is not a match");
    cJSON_ArrayForEach (field, fields) {
        if (!cJSON_IsString(field))
            return FAIL(error, ERR_DAMAGED, "the header's '%.40s' is not text", field->string);
        if (!header_set(&header, field->string, field->valuestring, error))
            return false;
    }
    if (!signed_start(copy, (Match){header}, error))
        return false;
    return strcmp(id, copy->id.text) == 0 ||
           FAIL(error, ERR_DAMAGED, "the header has been changed: it no longer fits the id");
}

static const char *text_or_empty(const cJSON *object, const char *key) {
    const char *text = json_string(object, key);
    return text ? text : "";
}

static bool read_argument(const cJSON *item, Entry *entry, Error *error) {
    const char *value_name = entry_value_name(entry->kind), *move = text_or_empty(item, "move");
    const char *argument = entry->kind == ENTRY_MOVE ? "move" : value_name;
    const char *const keys[] = {"seat", "n", "seen", "time", "kind", "text", argument, NULL};
    if (entry->kind == ENTRY_MOVE && !move_parse_exact(move, &entry->move))
        return FAIL(error, ERR_DAMAGED, "'%.20s' is not a move", move);
    if (json_get(item, "text")) {
        entry->text = text_or_empty(item, "text");
        if (!remark_check(entry->text, error))
            return false;
    }
    return json_check_keys(item, keys, error) &&
           (!value_name || json_number(item, value_name, TIME_MAX, &entry->value, error));
}

static bool read_entry(const cJSON *item, Entry *entry, Error *error) {
    int64_t number, seen;
    if (!side_parse_exact(text_or_empty(item, "seat"), &entry->seat))
        return FAIL(error, ERR_DAMAGED, "'seat' must be white or black");
    if (!entry_kind_parse(text_or_empty(item, "kind"), &entry->kind))
        return FAIL(error, ERR_DAMAGED, "the kind '%.20s' is unknown", text_or_empty(item, "kind"));
    if (!timestamp_parse(text_or_empty(item, "time"), &entry->time))
        return FAIL(error, ERR_DAMAGED, "'time' must look like 2026-03-01T09:30:00Z");
    if (!json_number(item, "n", MAX_ENTRIES, &number, error) ||
        !json_number(item, "seen", MAX_ENTRIES, &seen, error))
        return false;
    entry->number = (unsigned)number;
    entry->seen = (unsigned)seen;
    return read_argument(item, entry, error);
}

static bool read_entries(SignedMatch *copy, const cJSON *entries, Error *error) {
    const cJSON *item;
    unsigned place = 0;
    if (!cJSON_IsArray(entries))
        return FAIL(error, ERR_DAMAGED, "the list of entries is missing");
    cJSON_ArrayForEach (item, entries) {
        Entry entry = {0};
        place++;
        if (!read_entry(item, &entry, error) || !match_append(&copy->log, &entry, error))
            return FAIL_WRAP(error, ERR_DAMAGED, "item %u of the entries", place);
    }
    return true;
}

static const JsonField signature_fields[] = {
    JSON_FIELD(ChainSignature, "key", FIELD_TEXT, key.text),
    JSON_FIELD(ChainSignature, "signature", FIELD_TEXT, signature.text),
    {0},
};

static bool read_signatures(SignedMatch *copy, const cJSON *signatures, Error *error) {
    if (!signed_is_remote(copy))
        return true;
    FOR_EACH_SIDE (seat)
        if (!json_read_fields(json_get(signatures, side_name(seat)), signature_fields,
                              &copy->signatures[seat], error))
            return FAIL_WRAP(error, ERR_DAMAGED, "%s's signature", side_title(seat));
    return chain_verify(&copy->log, copy->signatures, NOBODY, match_counts(&copy->log), error);
}

static bool read_match(SignedMatch *copy, const cJSON *root, Error *error) {
    static const char *const keys[] = {"format",  "written_by", "id", "header",
                                       "entries", "seals",      NULL};
    if (!json_check_format(root, MATCH_FORMAT, error) || !json_check_keys(root, keys, error))
        return false;
    if (!read_header(copy, root, error) || !read_entries(copy, json_get(root, "entries"), error))
        return false;
    return read_signatures(copy, json_get(root, "seals"), error);
}

bool match_json_parse(SignedMatch *copy, const char *text, Error *error) {
    AUTO_JSON cJSON *root = json_parse(text, error);
    bool read = root && read_match(copy, root, error);
    return read && match_check(&copy->log, &copy->game, error);
}

/* Writing. cJSON prints the values; the layout is ours, so that an entry is one line. */

static void format_header(const Header *header, Buffer *out) {
    HeaderField field;
    buffer_add(out, "  \"header\": {");
    for (unsigned i = 0; header_field(header, i, &field); i++) {
        if (!field.value[0])
            continue;
        buffer_printf(out, "%s\n    \"%s\": ", i ? "," : "", field.name);
        json_print(out, json_text(field.value));
    }
    buffer_add(out, "\n  },\n");
}

static cJSON *entry_json(const Entry *entry) {
    cJSON *item = cJSON_CreateObject();
    json_set_text(item, "seat", side_name(entry->seat));
    json_set_count(item, "n", entry->number);
    json_set_count(item, "seen", entry->seen);
    json_set_text(item, "time", timestamp_text(entry->time).text);
    json_set_text(item, "kind", entry_kind_name(entry->kind));
    if (entry->kind == ENTRY_MOVE)
        json_set_text(item, "move", move_text(entry->move).text);
    if (entry_value_name(entry->kind))
        json_set_number(item, entry_value_name(entry->kind), entry->value);
    if (entry->text)
        json_set_text(item, "text", entry->text);
    return item;
}

static cJSON *signature_json(const ChainSignature *chain) {
    return json_set_fields(cJSON_CreateObject(), signature_fields, chain);
}

static void format_entries(const Match *match, Buffer *out) {
    EntryCounts done = {{0}};
    const char *joint = "\n    ";
    buffer_add(out, "  \"entries\": [");
    for (const Entry *entry; (entry = match_next(match, done, match_counts(match)));) {
        buffer_add(out, joint);
        json_print(out, entry_json(entry));
        done.of[entry->seat]++;
        joint = ",\n    ";
    }
    buffer_add(out, "\n  ]");
}

void match_json_format(const SignedMatch *copy, Buffer *out) {
    buffer_printf(out, "{\n  \"format\": %d,\n  \"written_by\": \"%s\",\n  \"id\": \"%s\",\n",
                  MATCH_FORMAT, VERSION, copy->id.text);
    format_header(&copy->log.header, out);
    format_entries(&copy->log, out);
    if (signed_is_remote(copy)) {
        buffer_add(out, ",\n  \"seals\": {\n    \"white\": ");
        json_print(out, signature_json(&copy->signatures[WHITE]));
        buffer_add(out, ",\n    \"black\": ");
        json_print(out, signature_json(&copy->signatures[BLACK]));
        buffer_add(out, "\n  }");
    }
    buffer_add(out, "\n}\n");
}

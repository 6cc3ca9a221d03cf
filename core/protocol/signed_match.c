#include "core/protocol/signed_match.h"

#include "core/base/scan.h"
#include "core/base/version.h"
#include "core/rules/notation.h"
#include "core/text/json.h"
#include "core/text/json_fields.h"
#include "core/text/text.h"

#define CONTEXT "grasshopper chain\n"

/* What is signed. The context keeps it apart from a turn code, which the same key signs. */
typedef struct {
    char context[sizeof CONTEXT - 1];
    Hash hash;
} Statement;

static Hash hash_and_clear(Buffer *text) {
    Hash hash = hash_of(buffer_text(text), text->length);
    buffer_truncate(text, 0);
    return hash;
}

/* Fills hashes[seat][0 .. counts], and returns whether every entry could be reached. */
static bool hash_chains(const Match *match, const ChainSignature signatures[2], EntryCounts counts,
                        Hash *hashes[2], Buffer *text) {
    FOR_EACH_SIDE (seat) {
        header_add_text(&match->header, "", text);
        buffer_printf(text, "seat %s %s\n", side_name(seat), signatures[seat].key.text);
        hashes[seat][0] = hash_and_clear(text);
    }
    EntryCounts done = {{0}};
    for (const Entry *entry; (entry = match_next(match, done, counts)); done.of[entry->seat]++) {
        buffer_add_bytes(text, &hashes[entry->seat][entry->number - 1], sizeof(Hash));
        if (entry->seen > 0)
            buffer_add_bytes(text, &hashes[opponent(entry->seat)][entry->seen], sizeof(Hash));
        entry_format(entry, text);
        hashes[entry->seat][entry->number] = hash_and_clear(text);
    }
    return counts_equal(done, counts);
}

static bool make_statements(const Match *match, const ChainSignature signatures[2],
                            EntryCounts counts, Statement statements[2], Error *error) {
    AUTO_FREE Hash *all = xcalloc(counts.of[WHITE] + counts.of[BLACK] + 2, sizeof *all);
    Hash *hashes[2] = {all, all + counts.of[WHITE] + 1};
    AUTO(Buffer) text = {0};
    bool ok = (hash_chains(match, signatures, counts, hashes, &text) ||
               FAIL(error, ERR_FORGED, "an entry follows another that is missing"));
    FOR_EACH_SIDE (seat) {
        memcpy(statements[seat].context, CONTEXT, sizeof statements[seat].context);
        statements[seat].hash = hashes[seat][counts.of[seat]];
    }
    return ok;
}

bool chain_sign(const Match *match, const ChainSignature signatures[2], Side seat,
                EntryCounts counts, const Key *key, Signature *signature, Error *error) {
    Statement statements[2];
    if (!make_statements(match, signatures, counts, statements, error))
        return false;
    *signature = key_sign(key, &statements[seat], sizeof(Statement));
    return true;
}

static bool check_seat(const Header *header, const ChainSignature *chain, Side seat,
                       unsigned length, const Statement *statement, Error *error) {
    const char *named = seat == header->host ? header->host_key : header->invited_key;
    bool key_fits = named[0] ? strcmp(chain->key.text, named) == 0
                             : (chain->key.text[0] != '\0') == (length > 0);
    if (key_fits && (length == 0 ? !chain->signature.text[0]
                                 : key_verify(chain->key.text, chain->signature.text, statement,
                                              sizeof *statement)))
        return true;
    return FAIL(error, ERR_FORGED, "%s's entries do not fit their signature: forged or altered",
                side_title(seat));
}

bool chain_verify(const Match *match, const ChainSignature signatures[2], Side only,
                  EntryCounts counts, Error *error) {
    Statement statements[2];
    if (!make_statements(match, signatures, counts, statements, error))
        return false;
    FOR_EACH_SIDE (seat)
        if ((only == NOBODY || seat == only) &&
            !check_seat(&match->header, &signatures[seat], seat, counts.of[seat], &statements[seat],
                        error))
            return false;
    return true;
}

Fingerprint fingerprint_of(const ChainSignature signatures[2]) {
    Fingerprint print;
    Id id = id_of(formatted("%s %s", signatures[WHITE].key.text, signatures[BLACK].key.text));
    snprintf(print.text, sizeof print.text, "%.4s %.4s %.4s %.4s %.4s", id.text, id.text + 4,
             id.text + 8, id.text + 12, id.text + 16);
    return print;
}

void signed_id_of(const Header *header, Id *id) {
    AUTO(Buffer) text = {0};
    header_add_text(header, "", &text);
    *id = id_of(buffer_text(&text));
}

bool signed_start(SignedMatch *copy, Match log, Error *error) {
    const Header *header = &copy->log.header;
    copy->log = log;
    if (!header_check(header, error) || !player_check(header->players[WHITE], error) ||
        !player_check(header->players[BLACK], error))
        return false;
    if (header->event[0] && !player_check(header->event_name, error))
        return false;
    signed_id_of(header, &copy->id);
    for (Side seat = WHITE; signed_is_remote(copy) && seat <= BLACK; seat++)
        copy_text(copy->signatures[seat].key.text, KEY_TEXT_SIZE,
                  seat == header->host ? header->host_key : header->invited_key);
    match_replay(&copy->log, match_counts(&copy->log), &copy->game);
    return true;
}

void signed_release(SignedMatch *copy) {
    match_release(&copy->log);
    *copy = (SignedMatch){0};
}

bool signed_is_remote(const SignedMatch *copy) {
    return copy->log.header.kind == MATCH_REMOTE;
}

Role signed_role(const SignedMatch *copy, const KeyText *ours) {
    const Header *header = &copy->log.header;
    Side host = header->host, invited = opponent(host);
    if (header->kind == MATCH_LOCAL)
        return (header_level(header, WHITE) ? 0 : ROLE_WHITE) |
               (header_level(header, BLACK) ? 0 : ROLE_BLACK);
    if (strcmp(ours->text, header->host_key) == 0 && strcmp(ours->text, header->invited_key) == 0 &&
        header->event[0])
        return ROLE_BOTH;
    if (header->kind == MATCH_GUEST || strcmp(ours->text, header->host_key) == 0)
        return 1 << host;
    const char *bound = copy->signatures[invited].key.text;
    return !bound[0] || strcmp(ours->text, bound) == 0 ? 1 << invited : ROLE_OBSERVER;
}

Header signed_next_game(const SignedMatch *copy) {
    Header next = copy->log.header;
    Side invited = opponent(next.host);
    Series series = game_series(&copy->game);
    header_swap_colours(&next);
    next.series.won[WHITE] = series.won[BLACK];
    next.series.won[BLACK] = series.won[WHITE];
    next.series.won[NOBODY] = series.won[NOBODY];
    memcpy(next.follows, copy->id.text, ID_SIZE);
    if (signed_is_remote(copy)) /* whose date stays, since no clock runs before the first entry */
        memcpy(next.invited_key, copy->signatures[invited].key.text, KEY_TEXT_SIZE);
    else
        next.created = copy->game.ended;
    return next;
}

bool signed_add(SignedMatch *copy, Entry entry, Error *error) {
    if (entry.time < copy->log.header.created - DAY) {
        error_set(error, ERR_WRONG_TIME, "this machine's clock says %s, before the match began",
                  timestamp_text(entry.time).text);
        return FAIL_HINT(error, "set the clock, or check with whoever started it at %s",
                         timestamp_text(copy->log.header.created).text);
    }
    if (entry.text && !remark_check(entry.text, error))
        return false;
    return match_act(&copy->log, &copy->game, entry, error);
}

bool signed_add_crossing(SignedMatch *copy, Entry entry, unsigned seen, Error *error) {
    EntryCounts counts = match_counts(&copy->log);
    counts.of[opponent(entry.seat)] = seen;
    match_replay(&copy->log, counts, &copy->game);
    bool added = signed_add(copy, entry, error);
    match_replay(&copy->log, match_counts(&copy->log), &copy->game);
    return added;
}

bool signed_sign(SignedMatch *copy, Side seat, const Key *key, Error *error) {
    copy->signatures[seat].key = key->public;
    return chain_sign(&copy->log, copy->signatures, seat, match_counts(&copy->log), key,
                      &copy->signatures[seat].signature, error);
}

/* A match file's JSON. */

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

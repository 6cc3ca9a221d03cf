#include "core/protocol/signed_match.h"

#include <inttypes.h>

#include "core/rules/notation.h"
#include "core/text/decode.h"
#include "core/text/json_fields.h"
#include "core/text/text.h"

Id header_id(const Header *header) {
    AUTO(Buffer) text = {0};
    header_add_text(header, "", &text);
    return id_of(text.data);
}

/* The key that the header names for the seat; empty for an open invitation. */
static const char *named_key(const Header *header, Side seat) {
    return seat == header->host ? header->host_key : header->invited_key;
}

bool signed_start(SignedMatch *copy, Match log, Error *error) {
    const Header *header = &log.header;
    copy->log = log;
    if (!header_check(header, error) || !player_check(header->players[WHITE], error) ||
        !player_check(header->players[BLACK], error) ||
        (header->event[0] && !player_check(header->event_name, error)))
        return false;
    copy->id = header_id(header);
    FOR_EACH_SIDE (seat)
        copy_text(copy->signatures[seat].key.text, KEY_TEXT_SIZE, named_key(header, seat));
    match_replay(&log, match_counts(&log), &copy->game);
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
    Side invited = opponent(header->host);
    if (header->kind == MATCH_LOCAL)
        return (header_level(header, WHITE) ? 0 : ROLE_WHITE) |
               (header_level(header, BLACK) ? 0 : ROLE_BLACK);
    bool is_host = same_text(ours->text, header->host_key);
    if (is_host && header->event[0] && same_text(ours->text, header->invited_key))
        return ROLE_BOTH;
    if (is_host || header->kind == MATCH_GUEST)
        return 1 << header->host;
    const char *bound = copy->signatures[invited].key.text;
    return !bound[0] || same_text(ours->text, bound) ? 1 << invited : ROLE_OBSERVER;
}

bool signed_has_joined(const SignedMatch *copy, Side seat) {
    return seat == copy->log.header.host || copy->game.is_agreed ||
           copy->log.chains[seat].length > 0;
}

Header signed_next_game(const SignedMatch *copy) {
    Header next = copy->log.header;
    Side invited = opponent(next.host);
    Series series = game_series(&copy->game);
    header_swap_colours(&next);
    next.needs_answer = false;
    next.series.won[WHITE] = series.won[BLACK];
    next.series.won[BLACK] = series.won[WHITE];
    next.series.won[NOBODY] = series.won[NOBODY];
    memcpy(next.follows, copy->id.text, ID_SIZE);
    /* A remote game keeps the series' date, since no clock runs before its first entry. */
    if (signed_is_remote(copy))
        memcpy(next.invited_key, copy->signatures[invited].key.text, KEY_TEXT_SIZE);
    else
        next.created = copy->game.ended;
    return next;
}

bool signed_add(SignedMatch *copy, Entry entry, Error *error) {
    Time created = copy->log.header.created;
    if (entry.time < created - DAY) {
        error_set(error, ERR_WRONG_TIME, "this machine's clock says %s, before the match began",
                  timestamp_text(entry.time).text);
        return FAIL_HINT(error, "set the clock, or check with whoever started it at %s",
                         timestamp_text(created).text);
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

/* Signatures */

#define CONTEXT "grasshopper chain\n"

/* What is signed. The context keeps it apart from a turn code, which the same key signs. */
typedef struct {
    char context[sizeof CONTEXT - 1];
    Hash hash;
} Statement;

static Hash hash_and_clear(Buffer *text) {
    Hash hash = hash_of(text->data, text->length);
    buffer_truncate(text, 0);
    return hash;
}

/* Makes each seat's statement at `counts`. Returns false if an entry has seen one that is missing.
 */
static bool make_statements(const SignedMatch *copy, EntryCounts counts, Statement statements[2]) {
    /* hashes[number][seat], where number 0 is the start of the chain */
    AUTO_FREE Hash(*hashes)[2] = xcalloc(counts.of[WHITE] + counts.of[BLACK] + 1, sizeof *hashes);
    AUTO(Buffer) text = {0};
    FOR_EACH_SIDE (seat) {
        header_add_text(&copy->log.header, "", &text);
        buffer_printf(&text, "seat %s %s\n", side_name(seat), copy->signatures[seat].key.text);
        hashes[0][seat] = hash_and_clear(&text);
    }
    EntryCounts done = {0};
    for (const Entry *entry; (entry = match_next(&copy->log, done, counts));) {
        Side seat = entry->seat;
        buffer_add_bytes(&text, &hashes[done.of[seat]][seat], sizeof(Hash));
        if (entry->seen > 0)
            buffer_add_bytes(&text, &hashes[entry->seen][opponent(seat)], sizeof(Hash));
        entry_format(entry, &text);
        done.of[seat]++;
        hashes[done.of[seat]][seat] = hash_and_clear(&text);
    }
    FOR_EACH_SIDE (seat) {
        memcpy(statements[seat].context, CONTEXT, sizeof statements->context);
        statements[seat].hash = hashes[counts.of[seat]][seat];
    }
    return counts_equal(done, counts);
}

Signature chain_sign(const SignedMatch *copy, Side seat, EntryCounts counts, const Key *key) {
    Statement statements[2];
    make_statements(copy, counts,
                    statements); /* our own copy has been checked, and lacks nothing */
    return key_sign(key, &statements[seat], sizeof(Statement));
}

void signed_sign_chain(SignedMatch *copy, Side seat, const Key *key) {
    copy->signatures[seat].key = key->public;
    copy->signatures[seat].signature = chain_sign(copy, seat, match_counts(&copy->log), key);
}

bool chain_verify(const SignedMatch *copy, Side only, EntryCounts counts, Error *error) {
    Statement statements[2];
    if (!make_statements(copy, counts, statements))
        return FAIL(error, ERR_FORGED, "an entry follows another that is missing");
    FOR_EACH_SIDE (seat) {
        if (only != NOBODY && seat != only)
            continue;
        const char *key = copy->signatures[seat].key.text,
                   *signature = copy->signatures[seat].signature.text,
                   *named = named_key(&copy->log.header, seat);
        bool is_empty = counts.of[seat] == 0;
        /* The seat of an open invitation gets its key with its first entry. */
        bool key_fits = named[0] ? same_text(key, named) : is_empty == !key[0];
        bool signature_fits =
            is_empty ? !signature[0]
                     : key_verify(key, signature, &statements[seat], sizeof(Statement));
        if (!key_fits || !signature_fits)
            return FAIL(error, ERR_FORGED,
                        "%s's entries do not fit their signature: forged or altered",
                        side_title(seat));
    }
    return true;
}

Fingerprint fingerprint_of(const ChainSignature signatures[2]) {
    Fingerprint print;
    Id id = id_of(formatted("%s %s", signatures[WHITE].key.text, signatures[BLACK].key.text));
    snprintf(print.text, sizeof print.text, "%.4s %.4s %.4s %.4s %.4s", id.text, id.text + 4,
             id.text + 8, id.text + 12, id.text + 16);
    return print;
}

/* Reading a match file */

/* Refuses an unknown key, which would be lost when the match is next saved. */
static bool check_keys(const cJSON *object, const char *const *known, size_t count, Error *error) {
    const cJSON *item;
    cJSON_ArrayForEach (item, object)
        if (find_word(item->string, known, count) < 0)
            return FAIL(error, ERR_DAMAGED, "the key '%.40s' is unknown", item->string);
    return true;
}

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
    return same_text(id, copy->id.text) ||
           FAIL(error, ERR_DAMAGED, "the header has been changed: it no longer fits the id");
}

static const char *text_or_empty(const cJSON *object, const char *key) {
    const char *text = json_string(object, key);
    return text ? text : "";
}

static bool read_entry(const cJSON *item, Match *log, Error *error) {
    Entry entry = {0};
    int64_t number, seen;
    const char *kind = text_or_empty(item, "kind"), *move = text_or_empty(item, "move");
    if (!side_parse_exact(text_or_empty(item, "seat"), &entry.seat))
        return FAIL(error, ERR_DAMAGED, "'seat' must be white or black");
    if (!entry_kind_parse(kind, &entry.kind))
        return FAIL(error, ERR_DAMAGED, "the kind '%.20s' is unknown", kind);
    if (!timestamp_parse(text_or_empty(item, "time"), &entry.time))
        return FAIL(error, ERR_DAMAGED, "'time' must look like 2026-03-01T09:30:00Z");
    if (!json_number(item, "n", MAX_ENTRIES, &number, error) ||
        !json_number(item, "seen", MAX_ENTRIES, &seen, error))
        return false;
    entry.number = (unsigned)number;
    entry.seen = (unsigned)seen;
    if (entry.kind == ENTRY_MOVE && !move_parse_exact(move, &entry.move))
        return FAIL(error, ERR_DAMAGED, "'%.20s' is not a move", move);
    if (json_get(item, "text")) {
        entry.text = text_or_empty(item, "text");
        if (!remark_check(entry.text, error))
            return false;
    }
    if (json_get(item, "cipher")) {
        entry.cipher = text_or_empty(item, "cipher");
        if (!is_cipher(entry.cipher) || log->header.kind != MATCH_REMOTE)
            return FAIL(error, ERR_DAMAGED, "'cipher' is no encrypted remark");
    }
    const char *value_name = entry_value_name(entry.kind);
    const char *argument = entry.kind == ENTRY_MOVE ? "move" : value_name;
    const char *keys[] = {"seat", "n", "seen", "time", "kind", "text", "cipher", argument};
    if (!check_keys(item, keys, COUNT_OF(keys) - (argument ? 0 : 1), error) ||
        (value_name && !json_number(item, value_name, TIME_MAX, &entry.value, error)))
        return false;
    return match_append(log, &entry, error);
}

static const JsonField signature_fields[] = {
    JSON_VALUE(ChainSignature, "key", key.text),
    JSON_VALUE(ChainSignature, "signature", signature.text),
    {0},
};

bool match_json_parse(SignedMatch *copy, const char *text, Error *error) {
    static const char *const keys[] = {"format", "written_by", "id", "header", "entries", "seals"};
    AUTO_JSON cJSON *root = json_parse(text, error);
    if (!root || !json_check_format(root, MATCH_FORMAT, error) ||
        !check_keys(root, keys, COUNT_OF(keys), error) || !read_header(copy, root, error))
        return false;

    const cJSON *item, *entries = json_get(root, "entries");
    unsigned place = 0;
    if (!cJSON_IsArray(entries))
        return FAIL(error, ERR_DAMAGED, "the list of entries is missing");
    cJSON_ArrayForEach (item, entries) {
        place++;
        if (!read_entry(item, &copy->log, error))
            return FAIL_WRAP(error, ERR_DAMAGED, "item %u of the entries", place);
    }

    if (signed_is_remote(copy)) {
        FOR_EACH_SIDE (seat)
            if (!json_read_fields(json_get(json_get(root, "seals"), side_name(seat)),
                                  signature_fields, &copy->signatures[seat], error))
                return FAIL_WRAP(error, ERR_DAMAGED, "%s's signature", side_title(seat));
        if (!chain_verify(copy, NOBODY, match_counts(&copy->log), error))
            return false;
    }
    return match_check(&copy->log, &copy->game, error);
}

/* Writing a match file. The layout is ours, so that each entry is one line. cJSON escapes the texts
 * that come from players. */

static void format_header(const Header *header, Buffer *out) {
    AUTO(Buffer) fields = {0};
    header_add_text(header, "", &fields);
    char *rest = fields.data, name[24];
    for (const char *line, *joint = ""; (line = text_next_line(&rest)); joint = ",") {
        scan_spaced_word(&line, name, sizeof name);
        buffer_printf(out, "%s\n    \"%s\": ", joint, name);
        json_print(out, json_text(line));
    }
}

static void format_entry(const Entry *entry, Buffer *out) {
    const char *value_name = entry_value_name(entry->kind);
    buffer_printf(out, "{\"seat\":\"%s\",\"n\":%u,\"seen\":%u,\"time\":\"%s\",\"kind\":\"%s\"",
                  side_name(entry->seat), entry->number, entry->seen,
                  timestamp_text(entry->time).text, entry_kind_name(entry->kind));
    if (entry->kind == ENTRY_MOVE)
        buffer_printf(out, ",\"move\":\"%s\"", move_text(entry->move).text);
    if (value_name)
        buffer_printf(out, ",\"%s\":%" PRId64, value_name, entry->value);
    if (entry->text) {
        buffer_add(out, ",\"text\":");
        json_print(out, json_text(entry->text));
    }
    if (entry->cipher)
        buffer_printf(out, ",\"cipher\":\"%s\"", entry->cipher);
    buffer_add(out, "}");
}

void match_json_format(const SignedMatch *copy, Buffer *out) {
    const Match *log = &copy->log;
    buffer_printf(
        out, "{\n  \"format\": %d,\n  \"written_by\": \"%s\",\n  \"id\": \"%s\",\n  \"header\": {",
        MATCH_FORMAT, VERSION, copy->id.text);
    format_header(&log->header, out);
    buffer_add(out, "\n  },\n  \"entries\": [");
    EntryCounts done = {0};
    const char *joint = "";
    for (const Entry *entry; (entry = match_next(log, done, match_counts(log))); joint = ",") {
        buffer_printf(out, "%s\n    ", joint);
        format_entry(entry, out);
        done.of[entry->seat]++;
    }
    buffer_add(out, "\n  ]");
    if (signed_is_remote(copy)) {
        FOR_EACH_SIDE (seat) {
            buffer_add(out,
                       seat == WHITE ? ",\n  \"seals\": {\n    \"white\": " : ",\n    \"black\": ");
            json_print(out, json_set_fields(cJSON_CreateObject(), signature_fields,
                                            &copy->signatures[seat]));
        }
        buffer_add(out, "\n  }");
    }
    buffer_add(out, "\n}\n");
}

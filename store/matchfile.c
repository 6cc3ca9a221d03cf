#include "store/matchfile.h"

#include <string.h>

#include "core/notation.h"
#include "core/scan.h"
#include "core/version.h"

void matchfile_release(MatchFile *file) {
    match_release(&file->match);
    *file = (MatchFile){0};
}

bool matchfile_is_remote(const MatchFile *file) {
    return file->match.header.kind == MATCH_REMOTE;
}

bool matchfile_is_live(const MatchFile *file) {
    return !game_is_over(&file->game) && !file->ledger.superseded;
}

bool matchfile_is_in_play(const MatchFile *file) {
    return file->game.phase == PHASE_PLAYING && !file->ledger.superseded;
}

bool matchfile_start(MatchFile *file, const Header *header, Error *error) {
    if (!header_check(header, error) || !player_check(header->players[WHITE], error) ||
        !player_check(header->players[BLACK], error))
        return false;
    Buffer text = {0};
    header_format(header, &text);
    bool ok = buffer_check(&text, error);
    file->id = id_of(buffer_text(&text));
    buffer_release(&text);
    file->match.header = *header;
    if (matchfile_is_remote(file))
        copy_text(file->seals[header->host].key.text, KEY_TEXT_SIZE, header->host_key);
    game_start(&file->game, header);
    return ok;
}

bool matchfile_find_seats(MatchFile *file, Store *store, Error *error) {
    Side host = file->match.header.host;
    if (!matchfile_is_remote(file)) {
        file->mine[WHITE] = host != BLACK && !header_level(&file->match.header, WHITE);
        file->mine[BLACK] = host != WHITE && !header_level(&file->match.header, BLACK);
        return true;
    }
    if (!store_load_key(store, error))
        return false;
    const char *ours = store->has_key ? store->key.public.text : "none";
    const char *invited = file->seals[opponent(host)].key.text;
    file->mine[host] = strcmp(ours, file->seals[host].key.text) == 0;
    file->mine[opponent(host)] = !file->mine[host] && (!invited[0] || strcmp(ours, invited) == 0);
    return true;
}

Side matchfile_seat(const MatchFile *file) {
    if (file->mine[WHITE] == file->mine[BLACK])
        return NOBODY;
    return file->mine[WHITE] ? WHITE : BLACK;
}

bool matchfile_awaits_us(const MatchFile *file) {
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (file->mine[seat] && matchfile_is_live(file) && game_awaits(&file->game, seat))
            return true;
    return false;
}

bool matchfile_awaits_move(const MatchFile *file) {
    Side turn = game_position(&file->game)->turn;
    return file->mine[turn] && game_may_move(&file->game, turn);
}

Time matchfile_last_change(const MatchFile *file) {
    Time last = file->match.header.created;
    for (Side seat = WHITE; seat <= BLACK; seat++) {
        unsigned length = file->match.chains[seat].length;
        if (length > 0 && match_entry(&file->match, seat, length)->time > last)
            last = match_entry(&file->match, seat, length)->time;
    }
    return last;
}

bool matchfile_may_claim(const MatchFile *file, Time now) {
    Time deadline = game_deadline(&file->game);
    return deadline && now >= deadline + CLAIM_GRACE && !file->ledger.superseded &&
           file->mine[opponent(game_turn(&file->game))];
}

bool matchfile_act(MatchFile *file, Store *store, Entry entry, Error *error) {
    if (file->ledger.superseded && entry.kind == ENTRY_MOVE)
        return FAIL(error, ERR_MATCH_OVER, "%s goes on in a rematch", file->name);
    if (entry.time < file->match.header.created - DAY) {
        error_set(error, ERR_WRONG_TIME, "this machine's clock says %s, before the match began",
                  timestamp_text(entry.time).text);
        return FAIL_HINT(error, "set the clock, or check with whoever started it at %s",
                         timestamp_text(file->match.header.created).text);
    }
    if ((entry.text && !remark_check(entry.text, error)) ||
        !match_act(&file->match, &file->game, entry, error))
        return false;
    if (!matchfile_is_remote(file))
        return true;
    if (!store_need_key(store, error))
        return false;
    Seal *seal = &file->seals[entry.seat];
    seal->key = store->key.public;
    return seal_sign(&file->match, file->seals, entry.seat, match_extent(&file->match), &store->key,
                     &seal->signature, error);
}

/* Reading */

static bool read_header(MatchFile *file, const cJSON *root, Error *error) {
    Header header = header_blank();
    const cJSON *field, *fields = json_get(root, "header");
    const char *id = json_string(root, "id");
    if (!cJSON_IsObject(fields) || !id)
        return FAIL(error, ERR_DAMAGED, "it has no header and id, so it is not a match");
    cJSON_ArrayForEach(field, fields) {
        if (!cJSON_IsString(field))
            return FAIL(error, ERR_DAMAGED, "the header's '%.40s' is not text", field->string);
        if (!header_set(&header, field->string, field->valuestring, error))
            return false;
    }
    return matchfile_start(file, &header, error) &&
           (strcmp(id, file->id.text) == 0 ||
            FAIL(error, ERR_DAMAGED, "the header has been changed: it no longer fits the id"));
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
    if (!side_parse(text_or_empty(item, "seat"), &entry->seat))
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

static bool read_entries(MatchFile *file, const cJSON *entries, Error *error) {
    const cJSON *item;
    unsigned place = 0;
    if (!cJSON_IsArray(entries))
        return FAIL(error, ERR_DAMAGED, "the list of entries is missing");
    cJSON_ArrayForEach(item, entries) {
        Entry entry = {0};
        place++;
        if (!read_entry(item, &entry, error) || !match_append(&file->match, &entry, error))
            return FAIL_WRAP(error, ERR_DAMAGED, "item %u of the entries", place);
    }
    return true;
}

static const JsonField seal_fields[] = {
    JSON_FIELD(Seal, "key", FIELD_TEXT, key.text),
    JSON_FIELD(Seal, "signature", FIELD_TEXT, signature.text),
    {0},
};

static bool read_seals(MatchFile *file, const cJSON *seals, Error *error) {
    if (!matchfile_is_remote(file))
        return true;
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (!json_read_fields(json_get(seals, side_name(seat)), seal_fields, &file->seals[seat],
                              error))
            return FAIL_WRAP(error, ERR_DAMAGED, "%s's seal", side_title(seat));
    return seal_verify(&file->match, file->seals, match_extent(&file->match), error);
}

bool matchfile_parse(MatchFile *file, const char *text, Error *error) {
    static const char *const keys[] = {"format",  "written_by", "id", "header",
                                       "entries", "seals",      NULL};
    cJSON *root = json_parse(text, error);
    bool ok = root && json_check_format(root, error) && json_check_keys(root, keys, error) &&
              read_header(file, root, error) &&
              read_entries(file, json_get(root, "entries"), error) &&
              read_seals(file, json_get(root, "seals"), error) &&
              match_check(&file->match, &file->game, error);
    cJSON_Delete(root);
    return ok;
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
    json_set_number(item, "n", entry->number);
    json_set_number(item, "seen", entry->seen);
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

static void format_entries(const Match *match, Buffer *out) {
    Extent done = {{0}};
    const char *joint = "\n    ";
    buffer_add(out, "  \"entries\": [");
    for (const Entry *entry; (entry = match_next(match, done, match_extent(match)));) {
        buffer_add(out, joint);
        json_print(out, entry_json(entry));
        done.of[entry->seat]++;
        joint = ",\n    ";
    }
    buffer_add(out, "\n  ]");
}

void matchfile_format(const MatchFile *file, Buffer *out) {
    buffer_printf(out, "{\n  \"format\": %d,\n  \"written_by\": \"%s\",\n  \"id\": \"%s\",\n",
                  FORMAT_VERSION, VERSION, file->id.text);
    format_header(&file->match.header, out);
    format_entries(&file->match, out);
    if (matchfile_is_remote(file)) {
        buffer_add(out, ",\n  \"seals\": {\n    \"white\": ");
        json_print(out, json_of_fields(seal_fields, &file->seals[WHITE]));
        buffer_add(out, ",\n    \"black\": ");
        json_print(out, json_of_fields(seal_fields, &file->seals[BLACK]));
        buffer_add(out, "\n  }");
    }
    buffer_add(out, "\n}\n");
}

#include "store/match/clock_notes_file.h"

#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "core/text/json_fields.h"
#include "store/people/kind.h"
#include "store/private_file.h"

static const JsonField note_fields[] = {
    JSON_FIELD(Note, "since", FIELD_TIME, since),
    JSON_FIELD(Note, "until", FIELD_TIME, until),
    JSON_FIELD(Note, "earlier", FIELD_TIME, earlier),
    JSON_FIELD(Note, "arrived", FIELD_TIME, arrived),
    {0},
};

static const JsonField witness_fields[] = {
    JSON_FIELD(Witness, "looked", FIELD_TIME, looked),
    JSON_FIELD(Witness, "confirmed", FIELD_UNSIGNED, confirmed),
    JSON_FIELD(Witness, "known_white", FIELD_UNSIGNED, known.of[WHITE]),
    JSON_FIELD(Witness, "known_black", FIELD_UNSIGNED, known.of[BLACK]),
    JSON_FIELD(Witness, "early_claim", FIELD_UNSIGNED, early_claim),
    {0},
};

const char *witness_path(const Store *store, const Id *id) {
    return formatted("%s/private/%s.witness", store->data, id->text);
}

static bool read_notes(const cJSON *root, Side seat, Witness *witness, Error *error) {
    const cJSON *item, *notes = json_get(root, side_name(seat));
    cJSON_ArrayForEach(item, notes) {
        int64_t number;
        Note note = {0};
        if (!json_number(item, "entry", MAX_ENTRIES, &number, error) ||
            !json_read_fields(item, note_fields, &note, error))
            return false;
        if (number == 0)
            return FAIL(error, ERR_DAMAGED, "there is no entry 0");
        witness_set(witness, seat, (unsigned)number, note);
    }
    return true;
}

bool witness_from_json(Witness *witness, const cJSON *root, Error *error) {
    bool ok = json_read_fields(root, witness_fields, witness, error) &&
              read_notes(root, WHITE, witness, error) && read_notes(root, BLACK, witness, error);
    witness->changed = false;
    return ok;
}

bool witness_load(const Store *store, const Id *id, Witness *witness, Error *error) {
    const char *path = witness_path(store, id);
    witness_release(witness);
    AUTO_JSON cJSON *root = private_file_load(path, WITNESS_FORMAT, error);
    bool ok = root && witness_from_json(witness, root, error);
    if (root && !ok)
        error_wrap(error, ERR_DAMAGED, "cannot use '%s'", path);
    if (!ok && error->code == ERR_DAMAGED)
        error_hint(error, "restore that file; or delete it, and the dates in entries will count");
    return ok;
}

static cJSON *notes_json(const Notes *notes) {
    cJSON *items = cJSON_CreateArray();
    for (unsigned i = 0; i < notes->count; i++) {
        if (!notes->items[i].since && !notes->items[i].arrived)
            continue;
        cJSON *item = cJSON_CreateObject();
        json_set_number(item, "entry", i + 1);
        json_append(items, json_set_fields(item, note_fields, &notes->items[i]));
    }
    return items;
}

bool witness_save(const Store *store, const Id *id, Witness *witness, Error *error) {

    if (!witness->changed)
        return true;
    cJSON *root = json_set_fields(cJSON_CreateObject(), witness_fields, witness);
    for (Side seat = WHITE; seat <= BLACK; seat++)
        json_set(root, side_name(seat), notes_json(&witness->notes[seat]));
    witness->changed = !private_file_save(witness_path(store, id), WITNESS_FORMAT, root, error);
    return !witness->changed;
}

static const char *look_path(const Store *store) {
    return formatted("%s/private/looked", store->data);
}

/* The file has a line for each. */
typedef struct {
    Time last, watched_since;
} Looks;

/* A file that is absent or makes no sense tells of no look. */
static bool load_looks(const Store *store, Looks *looks, Error *error) {
    const char *path = look_path(store);
    AUTO(Buffer) text = {0};
    bool ok =
        file_is_absent(path) || file_read(path, MEGABYTE, &text, error) || error->code == ERR_LIMIT;
    const char *at = buffer_text(&text);
    if (!ok || !scan_field(&at, TIME_MAX, "\n", &looks->last))
        *looks = (Looks){0};
    else if (!scan_number(&at, TIME_MAX, &looks->watched_since))
        looks->watched_since = looks->last;
    return ok;
}

bool witness_load_look(const Store *store, Time *time, Error *error) {
    Looks looks;
    bool ok = load_looks(store, &looks, error);
    *time = looks.last;
    return ok;
}

Time witness_watched_since(const Store *store, Time now) {
    Looks looks;
    Time remembered = time_max(now - RELAY_MEMORY, 0);
    bool is_unbroken =
        load_looks(store, &looks, IGNORED) && looks.last >= remembered && looks.last <= now;
    return is_unbroken ? time_min(looks.watched_since, remembered) : remembered;
}

bool witness_save_look(const Store *store, Time time, Error *error) {
    AUTO(Buffer) text = {0};
    buffer_printf(&text, "%lld\n%lld\n", (long long)time,
                  (long long)witness_watched_since(store, time));
    return file_save(look_path(store), &text, error);
}

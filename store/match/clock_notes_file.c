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

static const JsonField clock_notes_fields[] = {
    JSON_FIELD(ClockNotes, "looked", FIELD_TIME, last_fetch),
    JSON_FIELD(ClockNotes, "confirmed", FIELD_UNSIGNED, confirmed),
    JSON_FIELD(ClockNotes, "known_white", FIELD_UNSIGNED, known.of[WHITE]),
    JSON_FIELD(ClockNotes, "known_black", FIELD_UNSIGNED, known.of[BLACK]),
    JSON_FIELD(ClockNotes, "early_claim", FIELD_UNSIGNED, early_claim),
    {0},
};

const char *clock_notes_path(const Store *store, const Id *id) {
    return formatted("%s/private/%s.witness", store->data, id->text);
}

static bool read_notes(const cJSON *root, Side seat, ClockNotes *clock_notes, Error *error) {
    const cJSON *item, *notes = json_get(root, side_name(seat));
    cJSON_ArrayForEach (item, notes) {
        int64_t number;
        Note note = {0};
        if (!json_number(item, "entry", MAX_ENTRIES, &number, error) ||
            !json_read_fields(item, note_fields, &note, error))
            return false;
        if (number == 0)
            return FAIL(error, ERR_DAMAGED, "there is no entry 0");
        clock_notes_set(clock_notes, seat, (unsigned)number, note);
    }
    return true;
}

bool clock_notes_from_json(ClockNotes *clock_notes, const cJSON *root, Error *error) {
    bool ok = json_read_fields(root, clock_notes_fields, clock_notes, error) &&
              read_notes(root, WHITE, clock_notes, error) &&
              read_notes(root, BLACK, clock_notes, error);
    clock_notes->changed = false;
    return ok;
}

bool clock_notes_load(const Store *store, const Id *id, ClockNotes *clock_notes, Error *error) {
    const char *path = clock_notes_path(store, id);
    clock_notes_release(clock_notes);
    AUTO_JSON cJSON *root = private_file_load(path, CLOCK_NOTES_FORMAT, error);
    bool ok = root && clock_notes_from_json(clock_notes, root, error);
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

bool clock_notes_save(const Store *store, const Id *id, ClockNotes *clock_notes, Error *error) {

    if (!clock_notes->changed)
        return true;
    cJSON *root = json_set_fields(cJSON_CreateObject(), clock_notes_fields, clock_notes);
    FOR_EACH_SIDE (seat)
        json_set(root, side_name(seat), notes_json(&clock_notes->notes[seat]));
    clock_notes->changed =
        !private_file_save(clock_notes_path(store, id), CLOCK_NOTES_FORMAT, root, error);
    return !clock_notes->changed;
}

static const char *last_fetch_path(const Store *store) {
    return formatted("%s/private/looked", store->data);
}

/* The file has a line for each. */
typedef struct {
    Time last, watched_since;
} Fetches;

/* A file that is absent or makes no sense tells of no look. */
static bool load_fetches(const Store *store, Fetches *fetches, Error *error) {
    const char *path = last_fetch_path(store);
    AUTO(Buffer) text = {0};
    bool ok =
        file_is_absent(path) || file_read(path, MEGABYTE, &text, error) || error->code == ERR_LIMIT;
    const char *at = buffer_text(&text);
    if (!ok || !scan_field(&at, TIME_MAX, "\n", &fetches->last))
        *fetches = (Fetches){0};
    else if (!scan_number(&at, TIME_MAX, &fetches->watched_since))
        fetches->watched_since = fetches->last;
    return ok;
}

bool store_load_last_fetch(const Store *store, Time *time, Error *error) {
    Fetches fetches;
    bool ok = load_fetches(store, &fetches, error);
    *time = fetches.last;
    return ok;
}

Time store_fetched_without_gap_since(const Store *store, Time now) {
    Fetches fetches;
    Time remembered = time_max(now - RELAY_MEMORY, 0);
    bool is_unbroken =
        load_fetches(store, &fetches, IGNORED) && fetches.last >= remembered && fetches.last <= now;
    return is_unbroken ? time_min(fetches.watched_since, remembered) : remembered;
}

bool store_save_last_fetch(const Store *store, Time time, Error *error) {
    AUTO(Buffer) text = {0};
    buffer_printf(&text, "%lld\n%lld\n", (long long)time,
                  (long long)store_fetched_without_gap_since(store, time));
    return file_save(last_fetch_path(store), &text, error);
}

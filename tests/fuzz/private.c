/* The private files in JSON. Each input is tried as every kind. */
#include "tests/fuzz/fuzz.h"

#include "store/backup/backup.h"
#include "store/delivery/last_word.h"

static bool read_as(const RecordType *type, const cJSON *root, void *record) {
    memset(record, 0, type->size);
    return json_read_fields(root, type->fields, record, IGNORED);
}

/* As it would be saved and loaded again. */
static cJSON *saved(cJSON *value) {
    Buffer text = {0};
    json_print(&text, value);
    cJSON *again = json_parse(text.data, IGNORED);
    assert(again);
    buffer_release(&text);
    return again;
}

static void check_ledger(const cJSON *root) {
    static Ledger ledger;
    if (!read_as(&ledger_record, root, &ledger))
        return;
    cJSON *first = saved(ledger_to_json(&ledger));
    assert(read_as(&ledger_record, first, &ledger));
    cJSON *second = saved(ledger_to_json(&ledger));
    assert(cJSON_Compare(first, second, true));
    cJSON_Delete(first);
    cJSON_Delete(second);
}

/* As when a backup is loaded twice. */
static void check_clock_notes(const cJSON *root) {
    ClockNotes clock_notes = {0}, merged = {0};
    if (read_as(&clock_notes_record, root, &clock_notes)) {
        clock_notes_merge(&merged, &clock_notes);
        assert(merged.notes[WHITE].count <= MAX_ENTRIES &&
               merged.last_fetch == clock_notes.last_fetch);
        merged.changed = false;
        clock_notes_merge(&merged, &clock_notes);
        assert(!merged.changed);
    }
    clock_notes_release(&clock_notes);
    clock_notes_release(&merged);
}

static void check_contact(const cJSON *root) {
    static Contact contact;
    static Routes again;
    if (!read_as(&contact_record, root, &contact))
        return;
    cJSON *routes = saved(json_set_fields(cJSON_CreateObject(), contact_record.fields, &contact));
    assert(read_as(&default_routes_record, routes, &again) && again.count == contact.routes.count);
    assert(text_is_clean(contact.name));
    cJSON_Delete(routes);
}

static void check_link(const cJSON *root) {
    Link link;
    if (!read_as(&link_record, root, &link) || !link_has_relay(&link))
        return;
    Route requests = link_route(&link, TOPIC_REQUESTS);
    assert(topic_is_for_requests(requests.target));
    assert(link_public_relay(&link).text[0]);
}

static void check_last_word(const cJSON *root) {
    static LastWord word, again;
    if (!read_as(&last_word_record, root, &word))
        return;
    assert(!last_word_is_due(&word, word.until));
    cJSON *first = saved(json_set_fields(cJSON_CreateObject(), last_word_record.fields, &word));
    assert(read_as(&last_word_record, first, &again));
    assert(again.until == word.until && strcmp(again.state, word.state) == 0);
    cJSON_Delete(first);
}

static void check_event(const cJSON *root) {
    static StoredEvent stored;
    if (!read_as(&event_record, root, &stored))
        return;
    assert(name_is_valid(stored.name) && stored.seat <= stored.event.roster.count);
    for (const EventRoute *event_route = stored.routes;
         event_route < stored.routes + stored.route_count; event_route++)
        assert(stored_event_find_route(&stored, event_route->kind, event_route->number));
}

static void check(Buffer *text) {
    cJSON *root = json_parse(text->data, IGNORED);
    if (!root)
        return;
    check_ledger(root);
    check_clock_notes(root);
    check_contact(root);
    check_link(root);
    check_last_word(root);
    check_event(root);
    cJSON_Delete(root);
}

FUZZ_TEXT(check)

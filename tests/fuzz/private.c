/* The private files in JSON. Each input is tried as every kind. */
#include "tests/fuzz/fuzz.h"

#include "store/event/stored_event.h"
#include "store/match/clock_notes_file.h"
#include "store/people/contact.h"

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
    if (!ledger_from_json(&ledger, root, IGNORED))
        return;
    cJSON *first = saved(ledger_to_json(&ledger));
    assert(ledger_from_json(&ledger, first, IGNORED));
    cJSON *second = saved(ledger_to_json(&ledger));
    assert(cJSON_Compare(first, second, true));
    cJSON_Delete(first);
    cJSON_Delete(second);
}

/* As when a backup is loaded twice. */
static void check_clock_notes(const cJSON *root) {
    ClockNotes clock_notes = {0}, merged = {0};
    if (clock_notes_from_json(&clock_notes, root, IGNORED)) {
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
    if (!contact_from_json(&contact, root, IGNORED))
        return;
    cJSON *routes = saved(routes_to_json(&contact.routes));
    again.count = 0;
    assert(routes_from_json(&again, routes, IGNORED) && again.count == contact.routes.count);
    assert(text_is_clean(contact.name));
    cJSON_Delete(routes);
}

static void check_link(const cJSON *root) {
    Link link;
    if (!link_from_json(&link, root, IGNORED) || !link_has_relay(&link))
        return;
    Route requests = link_route(&link, TOPIC_REQUESTS);
    assert(topic_is_for_requests(requests.target));
    assert(link_public_relay(&link).text[0]);
}

static void check_event(const cJSON *root) {
    static StoredEvent stored;
    if (!stored_event_from_json(&stored, root, IGNORED))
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
    check_event(root);
    cJSON_Delete(root);
}

FUZZ_TEXT(check)

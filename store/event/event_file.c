/* The part of a stored event that is about its file. */
#include "store/event/stored_event.h"

#include "core/base/scan.h"
#include "core/base/version.h"
#include "core/text/decode.h"
#include "core/text/json_fields.h"
#include "core/text/text.h"
#include "store/private_file.h"

static const JsonField event_fields[] = {
    JSON_FIELD(StoredEvent, "name", FIELD_TEXT, name),
    JSON_FIELD(StoredEvent, "key", FIELD_TEXT, key.text),
    JSON_FIELD(StoredEvent, "seat", FIELD_UNSIGNED, seat),
    JSON_FIELD(StoredEvent, "announced", FIELD_UNSIGNED, announced),
    JSON_FIELD(StoredEvent, "ended", FIELD_TIME, ended),
    JSON_FIELD(StoredEvent, "must_reread", FIELD_BOOL, must_reread),
    JSON_FIELD(StoredEvent, "removed", FIELD_BOOL, is_removed),
    {0},
};

static const JsonField event_route_fields[] = {
    JSON_FIELD(EventRoute, "shown", FIELD_TEXT, shown.text),
    JSON_FIELD(EventRoute, "serial", FIELD_TIME, serial),
    JSON_FIELD(EventRoute, "has_had_end", FIELD_BOOL, has_had_end),
    JSON_FIELD(EventRoute, "stopped", FIELD_BOOL, stopped),
    {0},
};

static const char *const event_route_names[EVENT_ROUTE_KIND_COUNT] = {"shared", "channel", "mail",
                                                                      "link", "watch"};

static bool has_route(EventRouteKind kind) {
    return kind != EVENT_ROUTE_LINK && kind != EVENT_ROUTE_WATCH;
}

/* Reading */

/* Its key is its kind and number, as in "mail 3". */
static bool read_event_route(StoredEvent *stored, const cJSON *item, Error *error) {
    const char *key = item->string ? item->string : "";
    char name[12] = "";
    int64_t number;
    (void)scan_until(&key, " ", name, sizeof name);
    int kind = find_word(name, event_route_names, EVENT_ROUTE_KIND_COUNT);
    int64_t limit = kind == EVENT_ROUTE_CHANNEL ? MAX_ROUTES : stored->event.roster.count;
    if (kind < 0 || !scan_text(&key, " ") || !parse_number(key, limit - 1, &number) ||
        stored->route_count == COUNT_OF(stored->routes))
        return FAIL(error, ERR_DAMAGED, "an outlet cannot be read");
    EventRoute *event_route = &stored->routes[stored->route_count++];
    *event_route = (EventRoute){(EventRouteKind)kind, (unsigned)number};
    return (!has_route(event_route->kind) ||
            route_from_json(&event_route->progress.route, json_get(item, "route"), error)) &&
           json_read_fields(item, route_state_fields, &event_route->progress, error) &&
           json_read_fields(item, event_route_fields, event_route, error);
}

static bool read_event(Event *event, const cJSON *root, Error *error) {
    const cJSON *item, *lines = json_get(root, "lines");
    const char *id = json_string(root, "id");
    Buffer text = {0};
    cJSON_ArrayForEach (item, lines) {
        buffer_printf(&text, "%s\n", cJSON_IsString(item) ? item->valuestring : "");
    }
    bool ok = event_parse(event, text.data, error);
    buffer_release(&text);
    return ok &&
           ((id && strcmp(id, event->id.text) == 0) ||
            FAIL(error, ERR_DAMAGED, "the roster has been changed: it no longer fits the id"));
}

bool stored_event_from_json(StoredEvent *stored, const cJSON *root, Error *error) {
    const cJSON *item, *routes = json_get(root, "outlets"), *heard = json_get(root, "heard");
    memset(stored, 0, sizeof *stored);
    if (!read_event(&stored->event, root, error) ||
        !json_read_fields(root, event_fields, stored, error) || !name_check(stored->name, error))
        return false;
    cJSON_ArrayForEach (item, routes) {
        if (!read_event_route(stored, item, error))
            return false;
    }
    for (size_t i = 0; i < COUNT_OF(stored->heard); i++) /* losing one costs a message */
        (void)json_number(heard, formatted("%zu", i), TIME_MAX, &stored->heard[i], IGNORED);
    return stored->seat <= stored->event.roster.count ||
           FAIL(error, ERR_DAMAGED, "its seat is not in the roster");
}

static const char *folder_path(const Store *store) {
    return formatted("%s/events", store->data);
}

static const char *event_path(const Store *store, const char *id) {
    return formatted("%s/%s.event", folder_path(store), id);
}

bool stored_event_list(const Store *store, Names *ids, Error *error) {
    AUTO(Names) stems = {0};
    bool ok = folder_list(folder_path(store), ".event", &stems, error);
    for (size_t i = 0; ok && i < stems.count; i++)
        if (is_id(stems.items[i]))
            names_add(ids, formatted("%.*s", (int)ID_SIZE - 1, stems.items[i]));
    return ok;
}

bool stored_event_load(const Store *store, const char *id, StoredEvent *stored, Error *error) {
    const char *path = event_path(store, id);
    if (file_is_absent(path))
        return FAIL(error, ERR_NO_EVENT, "the code belongs to an event that is not in this store");
    AUTO_JSON cJSON *root = private_file_load(path, EVENT_FORMAT, error);
    bool ok = root && (stored_event_from_json(stored, root, error) ||
                       FAIL_WRAP(error, ERR_DAMAGED, "cannot use '%s'", path));
    if (!ok && error->code == ERR_DAMAGED)
        error_hint(error,
                   "restore that file; or delete it, receive the event's code, and join again");
    return ok;
}

/* Names */

/* An event that cannot be read might be the one, and is reported if no other is. */
bool stored_event_find(const Store *store, const char *name, StoredEvent *stored, Error *error) {
    AUTO(Names) ids = {0};
    Error damage = {0};
    bool found = false, ok = stored_event_list(store, &ids, error);
    for (size_t i = 0; ok && !found && i < ids.count; i++)
        found = stored_event_load(store, ids.items[i], stored, &damage) && !stored->is_removed &&
                text_equal_folded(stored->name, name);
    if (!ok || found)
        return found;
    if (damage.message[0]) {
        *error = damage;
        return false;
    }
    error_set(error, ERR_NO_EVENT, "there is no event '%.80s'", name);
    return FAIL_HINT(error, "'grasshopper event status' lists them, and 'receive' takes one in");
}

bool stored_event_choose_name(const Store *store, StoredEvent *stored, Error *error) {
    const char *own = stored->name[0] ? stored->name : stored->event.roster.name;
    const char *wanted = formatted("%s", name_is_valid(own) ? own : "event");
    int stem = (int)text_prefix(wanted, NAME_SIZE - sizeof "-999999");
    StoredEvent other;
    copy_text(stored->name, NAME_SIZE, wanted);
    for (unsigned number = 2; stored_event_find(store, stored->name, &other, error); number++)
        snprintf(stored->name, NAME_SIZE, "%.*s-%u", stem, wanted, number % 1000000);
    return error->code == ERR_NO_EVENT || error->code == ERR_DAMAGED;
}

/* Writing */

static cJSON *lines_json(const Event *event) {
    AUTO(Buffer) text = {0};
    event_format(event, &text);
    cJSON *lines = cJSON_CreateArray();
    char *rest = text.data;
    for (const char *line; lines && (line = text_next_line(&rest));)
        json_append(lines, json_text(line));
    return lines;
}

static cJSON *event_route_json(const EventRoute *event_route) {
    cJSON *item = json_set_fields(cJSON_CreateObject(), event_route_fields, event_route);
    if (has_route(event_route->kind))
        json_set(item, "route", route_to_json(&event_route->progress.route));
    return json_set_fields(item, route_state_fields, &event_route->progress);
}

static cJSON *stored_event_json(const StoredEvent *stored) {
    cJSON *root = json_set_fields(cJSON_CreateObject(), event_fields, stored);
    cJSON *routes = cJSON_CreateObject(), *heard = cJSON_CreateObject();
    for (const EventRoute *event_route = stored->routes;
         event_route < stored->routes + stored->route_count; event_route++)
        json_set(routes,
                 formatted("%s %u", event_route_names[event_route->kind], event_route->number),
                 event_route_json(event_route));
    for (size_t i = 0; i < COUNT_OF(stored->heard); i++)
        if (stored->heard[i])
            json_set_number(heard, formatted("%zu", i), stored->heard[i]);
    json_set_text(root, "id", stored->event.id.text);
    json_set(root, "lines", lines_json(&stored->event));
    json_set(root, "outlets", routes);
    json_set(root, "heard", heard);
    return root;
}

static bool is_saved(const Store *store, const StoredEvent *stored, const cJSON *root) {
    StoredEvent old;
    AUTO_JSON cJSON *saved = stored_event_load(store, stored->event.id.text, &old, IGNORED)
                                 ? stored_event_json(&old)
                                 : NULL;
    return cJSON_Compare(root, saved, true);
}

bool stored_event_save(const Txn *txn, const StoredEvent *stored, Error *error) {
    cJSON *root = stored_event_json(stored);
    if (!is_saved(txn->store, stored, root))
        return private_file_save(event_path(txn->store, stored->event.id.text), EVENT_FORMAT, root,
                                 error);
    cJSON_Delete(root);
    return true;
}

bool stored_event_open(Txn *txn, Store *store, StoredEvent *stored, Error *error) {
    Id id = stored->event.id;
    return txn_begin(txn, store, error) && stored_event_load(store, id.text, stored, error);
}

bool stored_event_close(Txn *txn, const StoredEvent *stored, bool ok, Error *error) {
    bool saved = ok && stored_event_save(txn, stored, error);
    txn_end(txn);
    return saved;
}

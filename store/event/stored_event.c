#include "store/event/stored_event.h"

#include "core/text/decode.h"
#include "core/text/text.h"

bool stored_event_takes_part(const StoredEvent *stored) {
    return stored->key.text[0];
}

bool stored_event_is_ours(const StoredEvent *stored) {
    return same_text(stored->key.text, stored->event.roster.key.text);
}

unsigned stored_event_own_player(const StoredEvent *stored) {
    return event_member_with(&stored->event, &stored->key);
}

const char *stored_event_asked_name(const StoredEvent *stored) {
    const char *name =
        stored->seat ? stored->event.roster.entrants[stored->seat - 1].name : stored->signs_up_as;
    return name[0] ? formatted("%s", name) : NULL;
}

bool stored_event_is_active(const StoredEvent *stored, Time now) {
    return stored_event_takes_part(stored) && !stored->is_removed &&
           (!stored->ended || now <= stored->ended + LINK_PATIENCE);
}

EventRoute *stored_event_find_route(const StoredEvent *stored, EventRouteKind kind,
                                    unsigned number) {
    for (size_t i = 0; i < stored->route_count; i++)
        if (stored->routes[i].kind == kind && stored->routes[i].number == number)
            return (EventRoute *)&stored->routes[i];
    return NULL;
}

void stored_event_set_route(StoredEvent *stored, EventRouteKind kind, unsigned number,
                            const Route *route) {
    EventRoute *slot = stored_event_find_route(stored, kind, number);
    Time serial = slot && !route ? slot->serial : 0;
    if (!slot && stored->route_count == COUNT_OF(stored->routes))
        return; /* there is room for every route that an event can have */
    if (!slot)
        slot = &stored->routes[stored->route_count++];
    *slot = (EventRoute){kind, number, .serial = serial};
    if (route)
        slot->progress.route = *route;
}

const char *stored_event_link_subject(const StoredEvent *stored, unsigned player) {
    const char *name = stored->event.roster.entrants[player].name;
    return stored->has_own_links ? link_subject_in_event(stored->event.roster.terms.nonce, name)
                                 : name;
}

const Route *stored_event_route(const StoredEvent *stored) {
    const EventRoute *shared = stored_event_find_route(stored, EVENT_ROUTE_SHARED, 0);
    return shared ? &shared->progress.route : NULL;
}

Decision stored_event_unseating(const StoredEvent *stored) {
    return stored->seat ? event_unseating(&stored->event, stored->seat - 1, &stored->key)
                        : (Decision){0};
}

void stored_event_ask_for(StoredEvent *stored, const char *name) {
    unsigned player = roster_find(&stored->event.roster, name);
    stored->seat = player == NO_ENTRANT ? 0 : player + 1;
    COPY_TEXT(stored->signs_up_as, stored->seat ? "" : name);
}

/* In a roster that has replaced ours, a guest's number may be somebody else's, who must not get
 * that guest's route. */
static void drop_routes_of_strangers(StoredEvent *stored, const Roster *before) {
    for (size_t i = stored->route_count; i-- > 0;) {
        const EventRoute *route = &stored->routes[i];
        if (event_route_is_guests(route) &&
            roster_find(&stored->event.roster, before->entrants[route->number].name) !=
                route->number)
            array_remove(stored->routes, &stored->route_count, i, sizeof *route);
    }
}

bool stored_event_merge(StoredEvent *stored, const Event *other, Error *error) {
    Event *event = &stored->event;
    unsigned rounds = event_open_rounds(event), decisions = event->decision_count;
    unsigned unseating = stored_event_unseating(stored).number;
    Roster before = event->roster;
    const char *asked = stored_event_asked_name(stored);
    if (!event_merge(event, other, error))
        return false;
    if (asked) /* the roster may have gained that name, or have it in another place */
        stored_event_ask_for(stored, asked);
    unsigned player = stored_event_own_player(stored);
    if (player == NO_ENTRANT && stored_event_unseating(stored).number != unseating) {
        /* The store is only invited again, and asks for a seat only if the user joins anew. */
        EventRoute *shared = stored_event_find_route(stored, EVENT_ROUTE_SHARED, 0);
        stored->seat = 0;
        stored->key = (KeyText){""};
        if (shared)
            shared->progress.held.state = (Id){""};
    }
    if (player != NO_ENTRANT &&
        event_open_rounds(event)) /* a change of seat may have come too late */
        stored_event_ask_for(stored, event->roster.entrants[player].name);
    drop_routes_of_strangers(stored, &before);
    if (event_open_rounds(event) > rounds)
        stored->must_reread = true;
    if (event->decision_count > decisions)
        stored->ended = 0;
    if (stored->announced > event->decision_count)
        stored->announced = event->decision_count;
    return true;
}

bool stored_event_check_key(Store *store, const StoredEvent *stored, Error *error) {
    if (!store_load_key(store, error))
        return false;
    return same_text(store->key.public.text, stored->key.text) ||
           store_fail_no_key(store, stored->name, error);
}

/* Its file */

/* The roster and the decisions are kept as the lines that were signed. */
static bool read_event(const cJSON *object, void *record, Error *error) {
    Event *event = &((StoredEvent *)record)->event;
    const cJSON *item, *lines = json_get(object, "lines");
    const char *id = json_string(object, "id");
    AUTO(Buffer) text = {0};
    cJSON_ArrayForEach (item, lines) {
        buffer_printf(&text, "%s\n", cJSON_IsString(item) ? item->valuestring : "");
    }
    if (!event_parse(event, text.data, error))
        return false;
    return (id && same_text(id, event->id.text)) ||
           FAIL(error, ERR_DAMAGED,
                "the list of players has been changed: it no longer fits the id");
}

static void write_event(cJSON *object, const void *record) {
    const StoredEvent *stored = record;
    AUTO(Buffer) text = {0};
    event_format(&stored->event, &text);
    json_set_text(object, "id", stored->event.id.text);
    cJSON *lines = cJSON_AddArrayToObject(object, "lines");
    char *rest = text.data;
    for (const char *line; (line = text_next_line(&rest));)
        json_append(lines, json_text(line));
}

/* The routes are in an object, each under its kind and number, as in "mail 3". */

static const char *const route_kind_names[EVENT_ROUTE_KIND_COUNT] = {"shared", "channel", "mail",
                                                                     "link", "watch"};

static const JsonField event_route_fields[] = {
    JSON_VALUE(EventRoute, "serial", serial),
    JSON_VALUE(EventRoute, "has_had_end", has_had_end),
    JSON_VALUE(EventRoute, "stopped", stopped),
    JSON_VALUE(EventRoute, "scores", scores),
    JSON_VALUE(EventRoute, "rounds", rounds),
    JSON_INLINE(EventRoute, progress, route_state_fields),
    {0},
};

/* A link's relay is in the link's own file. */
static bool has_target(const EventRoute *route) {
    return route->kind != EVENT_ROUTE_LINK && route->kind != EVENT_ROUTE_WATCH;
}

static bool read_routes(const cJSON *object, void *record, Error *error) {
    StoredEvent *stored = record;
    const cJSON *item, *routes = json_get(object, "outlets");
    cJSON_ArrayForEach (item, routes) {
        const char *key = item->string ? item->string : "";
        char name[12] = "";
        int64_t number;
        (void)scan_until(&key, " ", name, sizeof name);
        int kind = find_word(name, route_kind_names, EVENT_ROUTE_KIND_COUNT);
        bool is_guests = kind == EVENT_ROUTE_MAIL || kind == EVENT_ROUTE_LINK;
        int64_t limit = is_guests ? stored->event.roster.count : MAX_ROUTES;
        if (kind < 0 || limit == 0 || !scan_text(&key, " ") ||
            !parse_number(key, limit - 1, &number) ||
            stored->route_count == COUNT_OF(stored->routes))
            return FAIL(error, ERR_DAMAGED, "a route cannot be read");
        EventRoute *route = &stored->routes[stored->route_count++];
        *route = (EventRoute){(EventRouteKind)kind, (unsigned)number};
        if (has_target(route) &&
            !json_read_fields(json_get(item, "route"), route_fields, &route->progress.route, error))
            return false;
        if (!json_read_fields(item, event_route_fields, route, error))
            return false;
    }
    return true;
}

static void write_routes(cJSON *object, const void *record) {
    const StoredEvent *stored = record;
    cJSON *routes = cJSON_AddObjectToObject(object, "outlets");
    for (size_t i = 0; i < stored->route_count; i++) {
        const EventRoute *route = &stored->routes[i];
        cJSON *item = cJSON_AddObjectToObject(
            routes, formatted("%s %u", route_kind_names[route->kind], route->number));
        json_set_fields(item, event_route_fields, route);
        if (has_target(route))
            json_set_fields(cJSON_AddObjectToObject(item, "route"), route_fields,
                            &route->progress.route);
    }
}

/* A time for each player is under the player's number. One that cannot be read is no damage, since
 * their next code brings it again. */
static bool read_times(const cJSON *object, void *record, Error *error) {
    StoredEvent *stored = record;
    for (size_t i = 0; i < COUNT_OF(stored->heard); i++) {
        const char *key = formatted("%zu", i);
        (void)json_number(json_get(object, "heard"), key, TIME_MAX, &stored->heard[i], IGNORED);
        (void)json_number(json_get(object, "away"), key, TIME_MAX, &stored->away[i], IGNORED);
    }
    (void)error;
    return true;
}

static void write_times(cJSON *object, const void *record) {
    const StoredEvent *stored = record;
    cJSON *heard = cJSON_AddObjectToObject(object, "heard");
    cJSON *away = cJSON_AddObjectToObject(object, "away");
    for (size_t i = 0; i < COUNT_OF(stored->heard); i++) {
        if (stored->heard[i])
            json_set_number(heard, formatted("%zu", i), stored->heard[i]);
        if (stored->away[i])
            json_set_number(away, formatted("%zu", i), stored->away[i]);
    }
}

static bool check_name_and_seat(const cJSON *object, void *record, Error *error) {
    const StoredEvent *stored = record;
    (void)object;
    if (stored->seat > stored->event.roster.count)
        return FAIL(error, ERR_DAMAGED, "its player is not in the list of players");
    return name_check(stored->name, error);
}

static const JsonField event_fields[] = {
    JSON_CUSTOM(read_event, write_event),
    JSON_VALUE(StoredEvent, "name", name),
    JSON_VALUE(StoredEvent, "key", key.text),
    JSON_VALUE(StoredEvent, "seat", seat),
    JSON_VALUE(StoredEvent, "signs_up_as", signs_up_as),
    JSON_VALUE(StoredEvent, "announced", announced),
    JSON_VALUE(StoredEvent, "ended", ended),
    JSON_VALUE(StoredEvent, "must_reread", must_reread),
    JSON_VALUE(StoredEvent, "own_links", has_own_links),
    JSON_VALUE(StoredEvent, "removed", is_removed),
    JSON_CUSTOM(check_name_and_seat, NULL),
    JSON_CUSTOM(read_routes, write_routes),
    JSON_CUSTOM(read_times, write_times),
    {0},
};

const RecordType event_record = {FILE_EVENT, event_fields, sizeof(StoredEvent)};

bool stored_event_list(const Store *store, Names *ids, Error *error) {
    return store_list(store, FILE_EVENT, ids, error);
}

bool stored_event_load(const Store *store, const char *id, StoredEvent *stored, Error *error) {
    if (!store_has(store, FILE_EVENT, id))
        return FAIL(error, ERR_NO_EVENT, "the code belongs to an event that is not on this device");
    return record_load(store, &event_record, id, stored, error);
}

bool stored_event_save(const Txn *txn, const StoredEvent *stored, Error *error) {
    return record_save(txn->store, &event_record, stored->event.id.text, stored, error);
}

bool stored_event_open(Txn *txn, Store *store, StoredEvent *stored, Error *error) {
    Id id = stored->event.id;
    return txn_begin(txn, store, error) && stored_event_load(store, id.text, stored, error);
}

/* Names */

bool stored_event_find(const Store *store, const char *name, StoredEvent *stored, Error *error) {
    AUTO(Names) ids = {0};
    Error damage = {0};
    if (!stored_event_list(store, &ids, error))
        return false;
    FOR_EACH_NAME (id, &ids)
        if (stored_event_load(store, id, stored, &damage) && !stored->is_removed &&
            (!name || text_equal_folded(stored->name, name)))
            return true;
    if (damage.message[0]) { /* the event that cannot be read might be the one */
        *error = damage;
        return false;
    }
    error_set(error, ERR_NO_EVENT, "there is no event '%.80s'", name ? name : "");
    return FAIL_HINT(error,
                     "'grasshopper event status' lists them; 'receive' takes in an "
                     "invitation, and 'event join NAME' finds one by --git URL or --folder DIR");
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

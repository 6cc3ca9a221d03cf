#include "store/people/contact.h"

#include "core/text/text.h"

/* The file of someone who has been forgotten has no name in it. */
static bool check_name(const cJSON *object, void *record, Error *error) {
    Contact *contact = record;
    contact->is_stored = json_get(object, "player");
    return !contact->name[0] || player_check(contact->name, error);
}

static const JsonField routes_fields[] = {
    JSON_LIST(Routes, "routes", items, count, route_fields, "there is a limit of 12 routes"),
    {0},
};

static const JsonField contact_fields[] = {
    JSON_VALUE(Contact, "key", key.text),
    JSON_VALUE(Contact, "player", name),
    JSON_VALUE(Contact, "our_name", our_name),
    JSON_VALUE(Contact, "chosen", is_chosen),
    JSON_VALUE(Contact, "shared", shared.text),
    JSON_VALUE(Contact, "asked", asked.text),
    JSON_VALUE(Contact, "guest", guest.text),
    JSON_INLINE(Contact, routes, routes_fields),
    JSON_CUSTOM(check_name, NULL),
    {0},
};

const RecordType contact_record = {FILE_CONTACT, contact_fields, sizeof(Contact)};
const RecordType default_routes_record = {FILE_DEFAULT_ROUTES, routes_fields, sizeof(Routes)};

bool contact_load(const Store *store, const char *player, Contact *contact, Error *error) {
    if (!record_load(store, &contact_record, store_player_stem(player), contact, error))
        return false;
    if (!contact->name[0])
        text_copy_cut(contact->name, sizeof contact->name, player);
    return true;
}

bool contact_save(const Store *store, const Contact *contact, Error *error) {
    return record_save(store, &contact_record, store_player_stem(contact->name), contact, error);
}

bool contact_forget(const Store *store, const Contact *contact, Error *error) {
    return record_save(store, &contact_record, store_player_stem(contact->name), &(Contact){0},
                       error);
}

bool contact_list_files(const Store *store, Names *paths, Error *error) {
    AUTO(Names) stems = {0};
    if (!store_list(store, FILE_CONTACT, &stems, error))
        return false;
    FOR_EACH_NAME (stem, &stems)
        names_add(paths, store_path(store, FILE_CONTACT, stem));
    return true;
}

bool contact_load_file(const char *path, Contact *contact, Error *error) {
    return record_load_path(path, &contact_record, contact, error);
}

bool contacts_add_sources(Names *specs, const Store *store, Error *error) {
    AUTO(Names) paths = {0};
    if (!contact_list_files(store, &paths, error))
        return false;
    FOR_EACH_NAME (path, &paths) {
        STRING_SCOPE;
        Contact contact;
        if (contact_load_file(path, &contact, IGNORED))
            routes_add_sources(specs, &contact.routes);
    }
    return true;
}

void contact_drop_route(Contact *contact, const Route *route) {
    RouteText spec = route_shared_spec(route);
    if (same_text(contact->shared.text, spec.text))
        contact->shared = (RouteText){""};
    if (same_text(contact->asked.text, spec.text))
        contact->asked = (RouteText){""};
    if (route_leads_to(route, &contact->guest))
        contact->guest = (Address){""};
    routes_remove(&contact->routes, route);
}

bool default_routes_load(const Store *store, Routes *routes, Error *error) {
    return record_load(store, &default_routes_record, "", routes, error);
}

bool default_routes_save(const Store *store, const Routes *routes, Error *error) {
    return record_save(store, &default_routes_record, "", routes, error);
}

#include "store/people/contact.h"

#include "core/text/json_fields.h"
#include "core/text/text.h"
#include "store/private_file.h"

static const JsonField contact_fields[] = {
    JSON_FIELD(Contact, "key", FIELD_TEXT, key.text),
    JSON_FIELD(Contact, "player", FIELD_TEXT, name),
    JSON_FIELD(Contact, "our_name", FIELD_TEXT, our_name),
    JSON_FIELD(Contact, "chosen", FIELD_BOOL, is_chosen),
    JSON_FIELD(Contact, "shared", FIELD_TEXT, shared.text),
    JSON_FIELD(Contact, "asked", FIELD_TEXT, asked.text),
    JSON_FIELD(Contact, "guest", FIELD_TEXT, guest.text),
    {0},
};

/* Named by a hash, since the name is an opponent's text. */
static void contact_path(const Store *store, const char *player, const char **path) {
    AUTO(Buffer) folded = {0};
    text_add_folded(&folded, player);
    *path = formatted("%s/private/%s.contact", store->data, id_of(buffer_text(&folded)).text);
}

bool contact_from_json(Contact *contact, const cJSON *root, Error *error) {
    *contact = (Contact){.is_stored = json_get(root, "player")};
    return json_read_fields(root, contact_fields, contact, error) &&
           routes_from_json(&contact->routes, json_get(root, "routes"), error) &&
           (!contact->name[0] || player_check(contact->name, error));
}

bool contact_load_file(const char *path, Contact *contact, Error *error) {
    AUTO_JSON cJSON *root = private_file_load(path, CONTACT_FORMAT, error);
    return root && (contact_from_json(contact, root, error) ||
                    FAIL_WRAP(error, ERR_DAMAGED, "cannot use '%s'", path));
}

bool contact_load(const Store *store, const char *player, Contact *contact, Error *error) {
    const char *path;
    contact_path(store, player, &path);
    if (!contact_load_file(path, contact, error))
        return false;
    if (!contact->name[0])
        text_copy_cut(contact->name, sizeof contact->name, player);
    return true;
}

bool contact_save(const Store *store, const Contact *contact, Error *error) {
    const char *path;
    contact_path(store, contact->name, &path);
    cJSON *root = json_set_fields(cJSON_CreateObject(), contact_fields, contact);
    json_set(root, "routes", routes_to_json(&contact->routes));
    return private_file_save(path, CONTACT_FORMAT, root, error);
}

bool contact_forget(const Store *store, const Contact *contact, Error *error) {
    AUTO(Buffer) nobody = {0};
    const char *path;
    buffer_printf(&nobody, "{\"format\": %d}\n", CONTACT_FORMAT);
    contact_path(store, contact->name, &path);
    return file_save(path, &nobody, error);
}

bool contact_list_files(const Store *store, Names *paths, Error *error) {
    const char *folder = formatted("%s/private", store->data);
    AUTO(Names) stems = {0};
    bool ok = folder_list(folder, ".contact", &stems, error);
    for (size_t i = 0; ok && i < stems.count; i++) {
        const char *path = formatted("%s/%s.contact", folder, stems.items[i]);
        if (is_id(stems.items[i]))
            names_add(paths, path);
    }
    return ok;
}

bool contacts_add_sources(Names *specs, const Store *store, Error *error) {
    AUTO(Names) paths = {0};
    Contact contact;
    bool ok = contact_list_files(store, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++)
        if (contact_load_file(paths.items[i], &contact, IGNORED) && contact.is_chosen) {
            routes_add_sources(specs, &contact.routes);
            ok = true;
        }
    return ok;
}

void contact_drop_route(Contact *contact, const Route *route) {
    RouteText spec = route_shared_spec(route);
    if (strcmp(contact->shared.text, spec.text) == 0)
        contact->shared = (RouteText){""};
    if (strcmp(contact->asked.text, spec.text) == 0)
        contact->asked = (RouteText){""};
    if (route_leads_to(route, &contact->guest))
        contact->guest = (Address){""};
    routes_remove(&contact->routes, route);
}

static const char *default_routes_path(const Store *store) {
    return formatted("%s/default.routes", store->config);
}

bool default_routes_load(const Store *store, Routes *routes, Error *error) {
    const char *path = default_routes_path(store);
    AUTO_JSON cJSON *root = private_file_load(path, DEFAULT_ROUTES_FORMAT, error);
    routes->count = 0;
    return root && (routes_from_json(routes, json_get(root, "routes"), error) ||
                    FAIL_WRAP(error, ERR_DAMAGED, "cannot use '%s'", path));
}

bool default_routes_save(const Store *store, const Routes *routes, Error *error) {
    cJSON *root = cJSON_CreateObject();
    json_set(root, "routes", routes_to_json(routes));
    return private_file_save(default_routes_path(store), DEFAULT_ROUTES_FORMAT, root, error);
}

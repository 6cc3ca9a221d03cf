#include "store/people/contact.h"

#include <strings.h>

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

static const JsonField key_fields[] = {JSON_VALUE(KeyText, "key", text), {0}};

static const JsonField contact_fields[] = {
    JSON_VALUE(Contact, "key", key.text),
    JSON_VALUE(Contact, "player", name),
    JSON_VALUE(Contact, "blocked", is_blocked),
    JSON_LIST(Contact, "former", former.items, former.count, key_fields,
              "it has too many former keys"),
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

/* Keys */

bool contact_has_key(const Contact *contact, const char *key) {
    return key[0] && same_text(contact->key.text, key);
}

bool contact_had_key(const Contact *contact, const char *key) {
    FOR_EACH (former, &contact->former)
        if (key[0] && same_text(former->text, key))
            return true;
    return false;
}

void contact_retire_key(Contact *contact, KeyText key) {
    if (!key.text[0] || contact_had_key(contact, key.text))
        return;
    if (contact->former.count == MAX_FORMER_KEYS)
        array_remove(contact->former.items, &contact->former.count, 0, sizeof key);
    contact->former.items[contact->former.count++] = key;
}

/* All contacts */

static int by_name(const void *first, const void *second) {
    return strcasecmp(((const Contact *)first)->name, ((const Contact *)second)->name);
}

bool contacts_load(const Store *store, Contacts *contacts, Error *error) {
    AUTO(Names) stems = {0};
    bool ok = store_list(store, FILE_CONTACT, &stems, error);
    FOR_EACH_NAME (stem, &stems) {
        STRING_SCOPE;
        Contact contact;
        if (!record_load(store, &contact_record, stem, &contact, error))
            ok = false;
        else if (contact.is_stored)
            ARRAY_APPEND(contacts, contact);
    }
    if (contacts->count > 0)
        qsort(contacts->items, contacts->count, sizeof(Contact), by_name);
    return ok;
}

void contacts_release(Contacts *contacts) {
    free(contacts->items);
    *contacts = (Contacts){0};
}

const Contact *contacts_find_key(const Contacts *contacts, const char *key) {
    const Contact *former = NULL;
    FOR_EACH (contact, contacts) {
        if (contact_has_key(contact, key))
            return contact;
        if (!former && contact_had_key(contact, key))
            former = contact;
    }
    return former;
}

/* Every fetch needs this, and a Contact is large, so it holds only one at a time. */
void contacts_add_sources(Names *specs, const Store *store) {
    AUTO(Names) stems = {0};
    (void)store_list(store, FILE_CONTACT, &stems, IGNORED);
    FOR_EACH_NAME (stem, &stems) {
        STRING_SCOPE;
        Contact contact;
        if (record_load(store, &contact_record, stem, &contact, IGNORED) && !contact.is_blocked)
            routes_add_sources(specs, &contact.routes);
    }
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

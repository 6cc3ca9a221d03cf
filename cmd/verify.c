/* Loading a match checks all of it, but for whether the store has it twice, and has its key. */

#include "cmd/commands.h"
#include "store/event/stored_event.h"
#include "store/people/contact.h"

static bool check_only_copy(App *app, const StoredMatch *match) {
    const char *path = store_match_path(&app->store, match->name, match->archived);
    return store_check_only_copy(&app->store, path, match->name, &app->error) ||
           FAIL_WRAP(&app->error, ERR_DAMAGED, "%s", match->name);
}

/* A match that is over can do without its key, once the store has a new one. */
static bool check_key(App *app, const StoredMatch *match) {
    return (!stored_is_live(match) && app->store.key.public.text[0]) ||
           stored_check_key(match, &app->store, &app->error);
}

/* `ids` gets one for each match that is sound. */
static bool count_match(App *app, StoredMatch *match, void *ids) {
    if (!check_key(app, match)) {
        if (!app->store.key.public.text[0])
            return false; /* once is enough */
        app_complain(app);
    } else if (!names_contain(ids, match->copy.id.text)) {
        names_add(ids, formatted("%.*s", (int)ID_SIZE - 1, match->copy.id.text));
        return true;
    } else if (!check_only_copy(app, match)) {
        app_complain(app);
    }
    return true;
}

static bool check_contacts(App *app) {
    AUTO(Names) paths = {0};
    Contact contact;
    bool ok = contact_list_files(&app->store, &paths, &app->error);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = contact_load_file(paths.items[i], &contact, &app->error);
    return ok;
}

static bool check_links(App *app) {
    Links links = {0};
    bool ok = links_load(&app->store, &links, &app->error);
    free(links.items);
    return ok;
}

static bool check_events(App *app) {
    AUTO(Names) ids = {0};
    StoredEvent stored;
    bool ok = stored_event_list(&app->store, &ids, &app->error);
    for (size_t i = 0; ok && i < ids.count; i++)
        ok = stored_event_load(&app->store, ids.items[i], &stored, &app->error);
    return ok;
}

static bool verify_all(App *app) {
    AUTO(Names) ids = {0};
    Routes routes;
    bool ok = pick_each(app, PICK_ALL | PICK_COPIES, count_match, &ids);
    unsigned sound = (unsigned)ids.count;
    if (!ok || !app_load_settings(app) || !check_contacts(app) || !check_links(app) ||
        !check_events(app) || !default_routes_load(&app->store, &routes, &app->error))
        return false;
    buffer_printf(&app->out, "%u %s sound.\n", sound, sound == 1 ? "match is" : "matches are");
    app_reply(app, cJSON_CreateObject());
    json_set_number(app->reply, "sound", sound);
    return app->status == STATUS_DONE ||
           FAIL(&app->error, ERR_DAMAGED, "some matches cannot be used");
}

static bool verify_one(App *app, StoredMatch *match) {
    if (!check_only_copy(app, match) || !check_key(app, match))
        return false;
    buffer_printf(&app->out, "%s is sound.\n", match->name);
    app_reply(app, state_full(match));
    json_set_number(app->reply, "sound", 1);
    return true;
}

bool cmd_verify(App *app) {
    return app->args.count ? pick_and_run(app, stored_is_live, verify_one) : verify_all(app);
}

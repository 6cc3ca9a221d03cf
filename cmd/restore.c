/* rename, remove, restore and verify */
#include "cmd/cli/pick.h"
#include "cmd/commands.h"
#include "cmd/view/state.h"
#include "store/route/contact.h"

/* These commands also move damaged matches about, which have a name but no state. */
static bool reply_with(App *app, const char *name) {
    Error ignored;
    bool sound = store_load_match(&app->store, name, &app->file, &ignored);
    app_reply(app, sound ? state_full(&app->file) : cJSON_CreateObject());
    if (!sound)
        json_set_text(app->reply, "match", name);
    return sound;
}

bool cmd_rename(App *app) {
    const char *new_name = app->args.words[1];
    char name[NAME_SIZE];
    if (!store_lock(&app->store, &app->error) || !pick_name(app, app->args.words[0], name) ||
        !shelf_rename(&app->store, name, new_name, &app->error))
        return false;
    buffer_printf(&app->out, "%s is now called %s.\n", name, new_name);
    reply_with(app, new_name);
    return true;
}

bool cmd_remove(App *app) {
    char name[NAME_SIZE];
    if (!store_lock(&app->store, &app->error) || !pick_name(app, app->args.words[0], name))
        return false;
    reply_with(app, name);
    json_set_bool(app->reply, "removed", true);
    if (!shelf_remove(&app->store, name, &app->error))
        return false;
    buffer_printf(&app->out, "Removed %s. To undo: grasshopper restore %s\n", name, name);
    return true;
}

static bool list_removed(App *app) {
    Names names = {0};
    bool ok = store_list_removed(&app->store, &names, &app->error);
    app_reply(app, cJSON_CreateArray());
    for (size_t i = 0; i < names.count; i++) {
        if (!name_is_valid(names.items[i]))
            continue;
        buffer_printf(&app->out, "%s\n", names.items[i]);
        json_append(app->reply, json_text(names.items[i]));
    }
    if (ok && names.count == 0)
        buffer_add(&app->out, "No match has been removed.\n");
    names_release(&names);
    return ok;
}

bool cmd_restore(App *app) {
    const char *name = args_shift(&app->args), *new_name = args_value(&app->args, OPT_NAME);
    if (!name)
        return list_removed(app);
    new_name = new_name ? new_name : name;
    if (!store_lock(&app->store, &app->error))
        return false;
    if (!shelf_restore(&app->store, name, new_name, &app->error)) {
        if (app->error.code == ERR_NAME_TAKEN)
            error_hint(&app->error, "restore it under another name with --name");
        else if (app->error.code == ERR_NO_MATCH)
            error_hint(&app->error, "'grasshopper restore' lists the removed matches");
        return false;
    }
    buffer_printf(&app->out, "Restored %s.\n", new_name);
    return !reply_with(app, new_name) || shelf_tidy(&app->store, &app->file, app->now, &app->error);
}

/* Loading a match checks all of it, so what is left to do is to count. */
static bool count_sound(App *app, void *context) {
    (void)app;
    ++*(unsigned *)context;
    return true;
}

bool cmd_verify(App *app) {
    const char *word = args_shift(&app->args);
    unsigned sound = word ? 1 : 0;
    Routes routes;
    if (word ? !pick_match(app, word, stored_is_live)
             : !pick_each(app, ALL_MATCHES, count_sound, &sound) || !app_load_settings(app) ||
                   !default_routes_load(&app->store, &routes, &app->error))
        return false;
    if (word)
        buffer_printf(&app->out, "%s is sound.\n", app->file.name);
    else
        buffer_printf(&app->out, "%u %s sound.\n", sound, sound == 1 ? "match is" : "matches are");
    if (app->status != STATUS_DONE)
        return FAIL(&app->error, ERR_DAMAGED, "some matches cannot be used");
    app_reply(app, word ? state_full(&app->file) : cJSON_CreateObject());
    json_set_number(app->reply, "sound", sound);
    return true;
}

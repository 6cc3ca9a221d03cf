#include "cmd/commands.h"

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
    Txn txn;
    if (!name)
        return list_removed(app);
    new_name = new_name ? new_name : name;
    bool restored =
        txn_begin(&txn, &app->store, &app->error) && txn_restore(&txn, name, new_name, &app->error);
    txn_end(&txn);
    if (!restored)
        return false;
    buffer_printf(&app->out, "Restored %s.\n", new_name);
    announce_by_name(app, new_name);
    return true;
}

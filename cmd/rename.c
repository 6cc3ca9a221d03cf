#include "cmd/commands.h"

bool cmd_rename(App *app) {
    const char *new_name = app->args.words[1];
    char name[NAME_SIZE];
    Txn txn;
    if (!pick_name(app, app->args.words[0], stored_is_live, name))
        return false;
    bool renamed =
        txn_begin(&txn, &app->store, &app->error) && txn_rename(&txn, name, new_name, &app->error);
    txn_end(&txn);
    if (!renamed)
        return false;
    buffer_printf(&app->out, "%s is now called %s.\n", name, new_name);
    announce_by_name(app, new_name);
    return true;
}

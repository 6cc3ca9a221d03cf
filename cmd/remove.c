#include "cmd/commands.h"

bool cmd_remove(App *app) {
    char name[NAME_SIZE];
    Txn txn;
    if (!pick_name(app, app->args.words[0], stored_is_live, name))
        return false;
    announce_by_name(app, name);
    json_set_bool(app->reply, "removed", true);
    bool removed = txn_begin(&txn, &app->store, &app->error) && txn_remove(&txn, name, &app->error);
    txn_end(&txn);
    if (removed)
        buffer_printf(&app->out, "Removed %s. To undo: grasshopper restore %s\n", name, name);
    return removed;
}

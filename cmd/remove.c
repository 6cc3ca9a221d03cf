#include "cmd/cli/announce.h"
#include "cmd/cli/pick.h"
#include "cmd/commands.h"
#include "store/match/txn.h"

static bool put_away(App *app, Txn *txn) {
    char name[NAME_SIZE];
    if (!pick_name(app, app->args.words[0], name))
        return false;
    announce_by_name(app, name);
    json_set_bool(app->reply, "removed", true);
    if (!txn_remove(txn, name, &app->error))
        return false;
    buffer_printf(&app->out, "Removed %s. To undo: grasshopper restore %s\n", name, name);
    return true;
}

bool cmd_remove(App *app) {
    Txn txn;
    if (!txn_begin(&txn, &app->store, &app->error))
        return false;
    bool removed = put_away(app, &txn);
    txn_end(&txn);
    return removed;
}

/* remove: putting a match away, so that `restore` can bring it back. */
#include "cmd/commands.h"
#include "cmd/sync/link_sender.h"
#include "store/delivery/linked.h"

/* A link's page must be told, or it would go on asking for moves. A match that had a second file
 * is still there after one is removed. */
static bool leave_last_words(App *app, Txn *txn, const StoredMatch *match) {
    AUTO(StoredMatch) other = {0};
    Error error;
    if (!links_may_exist(&app->store) || txn_load(txn, stored_id(match), &other, &error) ||
        error.code != ERR_NO_MATCH)
        return true;
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (!last_word_of_removal(txn, match, kind, &app->settings, &app->error))
            return false;
    return true;
}

bool cmd_remove(App *app) {
    const char *name = pick_match_name(app, app->args.words[0], stored_is_live);
    AUTO(StoredMatch) match = {0};
    AUTO(Txn) txn = {0};
    if (!name)
        return false;
    announce_by_name(app, name);
    json_set_bool(app->reply, "removed", true);
    app_settings_or_defaults(app);
    if (!app_begin(app, &txn))
        return false;
    bool was_live = txn_load_named(&txn, name, &match, IGNORED) && stored_is_live(&match);
    if (!txn_remove(&txn, name, &app->error))
        return false;
    bool has_words = !was_live || leave_last_words(app, &txn, &match);
    txn_end(&txn);

    app_print(app, "Removed %s. To undo: grasshopper restore %s\n", name, name);
    AUTO(Sync) sync = {app};
    if (!has_words || !last_words_send(&sync))
        app_warn(app, "a link's page could not be told, and will show the last board: %s",
                 app->error.message);
    return true;
}

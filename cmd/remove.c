/* remove: putting a match away, so that `restore` can bring it back. */
#include "cmd/commands.h"
#include "cmd/sync/link_sender.h"
#include "store/delivery/linked.h"

/* A match that had a second file is still there after one is removed. */
static bool is_gone(App *app, const StoredMatch *match) {
    AUTO(StoredMatch) other = {0};
    Error error;
    return !store_load_by_id(&app->store, stored_id(match), &other, &error) &&
           error.code == ERR_NO_MATCH;
}

/* Tells a link's page of the removal, or it would go on asking for moves. */
static void tell_link(App *app, const StoredMatch *match, LinkKind kind) {
    AUTO(Post) post = {&app->store, &app->settings};
    Outcome outcome = {0};
    bool has_settings = app_load_settings(app);
    if (!has_settings || !link_sender_tell_removal(&post, match, kind, &outcome))
        app_warn(app, "a link's page could not be told, and will show the last board: %s",
                 has_settings ? outcome_text(&outcome) : app->error.message);
}

bool cmd_remove(App *app) {
    const char *name = pick_match_name(app, app->args.words[0], stored_is_live);
    AUTO(StoredMatch) match = {0};
    AUTO(Txn) txn = {0};
    if (!name)
        return false;
    announce_by_name(app, name);
    json_set_bool(app->reply, "removed", true);
    if (!txn_begin(&txn, &app->store, &app->error))
        return false;
    bool was_live = txn_load_named(&txn, name, &match, IGNORED) && stored_is_live(&match);
    if (!txn_remove(&txn, name, &app->error))
        return false;
    txn_end(&txn);
    app_print(app, "Removed %s. To undo: grasshopper restore %s\n", name, name);
    for (LinkKind kind = 0; was_live && kind < LINK_KIND_COUNT; kind++)
        if (linked_is_relayed(&match, kind) && is_gone(app, &match))
            tell_link(app, &match, kind);
    return true;
}

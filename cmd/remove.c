#include "cmd/commands.h"
#include "cmd/sync/link_sender.h"
#include "store/delivery/linked.h"

/* Where the match had a second file, it goes on. */
static bool is_gone(App *app, const StoredMatch *match) {
    AUTO(StoredMatch) other = {0};
    Error error;
    bool is_found = store_load_by_id(&app->store, match->copy.id.text, &other, &error);
    return !is_found && error.code == ERR_NO_MATCH;
}

/* Its page would go on asking for moves. */
static void tell_link(App *app, const StoredMatch *match, LinkKind kind) {
    AUTO(Post) post = {&app->store, &app->settings};
    Outcome outcome = {0};
    bool has_settings = app_load_settings(app);
    if (!has_settings || !link_sender_tell_removal(&post, match, kind, &outcome))
        app_warn(app, "a link's page could not be told, and will show the last board: %s",
                 has_settings ? outcome_text(&outcome) : app->error.message);
}

bool cmd_remove(App *app) {
    char name[NAME_SIZE];
    AUTO(StoredMatch) match = {0};
    Txn txn;
    if (!pick_name(app, app->args.words[0], stored_is_live, name))
        return false;
    announce_by_name(app, name);
    json_set_bool(app->reply, "removed", true);
    bool ok = txn_begin(&txn, &app->store, &app->error);
    bool was_live = ok && txn_load_named(&txn, name, &match, IGNORED) && stored_is_live(&match);
    ok = ok && txn_remove(&txn, name, &app->error);
    txn_end(&txn);
    if (ok)
        buffer_printf(&app->out, "Removed %s. To undo: grasshopper restore %s\n", name, name);
    for (LinkKind kind = 0; ok && was_live && kind < LINK_KIND_COUNT; kind++)
        if (linked_is_relayed(&match, kind) && is_gone(app, &match))
            tell_link(app, &match, kind);
    return ok;
}

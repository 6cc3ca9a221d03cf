#include "cmd/sync/link_revoking.h"

#include "cmd/sync/link_sender.h"
#include "cmd/sync/lost_taps.h"

static void say_farewell(App *app, const Link *link) {
    AUTO(Post) post = {&app->store, &app->settings};
    Outcome outcome = {0};
    if (!link_sender_say_farewell(&post, link, &outcome))
        app_warn(app, "its page could not be told, and will show the last board: %s",
                 outcome_text(&outcome));
}

static bool restart_clocks(App *app, const Link *link) {
    LostTaps lost = {link->subject, link_last_fetch(&app->store, link), TIME_MAX,
                     "their link is revoked", .is_revoked = true};
    return !link_is_for_guest(link->kind) || lost_taps_note_in_all(app, lost);
}

/* The clocks come first, since a revoking that was cut short cannot be run again. But their failure
 * must not keep the link alive. */
bool link_revoke_and_tell(App *app, LinkKind kind, const char *subject) {
    Link link;
    Txn txn;
    bool has_restarted = link_load(&app->store, kind, subject, &link, IGNORED) &&
                         link_exists(&link) && restart_clocks(app, &link) &&
                         app->status != STATUS_STORE; /* as for a match that could not be loaded */
    bool ok = txn_begin(&txn, &app->store, &app->error);
    bool is_sound = ok && link_load(&app->store, kind, subject, &link, &app->error);
    ok = ok && (is_sound || app->error.code == ERR_DAMAGED);
    if (is_sound && !link_exists(&link))
        ok = FAIL(&app->error, ERR_BAD_ROUTE, "there is no such link to revoke");
    ok = ok && link_revoke(&app->store, &link, &app->error);
    txn_end(&txn);
    if (!ok)
        return false;
    if (link_has_relay(&link))
        say_farewell(app, &link);
    buffer_printf(&app->out,
                  "That link is dead%s.\nThe same command without --revoke gives a new one.\n",
                  kind == LINK_WATCH ? "" : ", and so is any tap that has not been fetched");
    if (!has_restarted && !restart_clocks(app, &link))
        app_warn(app, "%s", app->error.message);
    json_set_text(app->reply, "url", NULL);
    json_set_bool(app->reply, "revoked", true);
    return true;
}

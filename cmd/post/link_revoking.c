#include "cmd/post/link_revoking.h"

#include "cmd/cli/lost_taps.h"
#include "cmd/post/link_sender.h"

static void say_farewell(App *app, const Link *link) {
    Post post = {&app->store, &app->settings};
    Outcome outcome = {0};
    if (!link_sender_say_farewell(&post, link, &outcome))
        app_warn(app, "its page could not be told, and will show the last board: %s",
                 outcome_text(&outcome).text);
    post_release(&post);
}

bool link_revoke_and_tell(App *app, LinkKind kind, const char *subject) {
    Link link;
    Txn txn;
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
    LostTaps lost = {subject, link_last_look(&app->store, &link), TIME_MAX,
                     "their link is revoked"};
    if (link_is_for_guest(kind) && !lost_taps_note_in_all(app, lost))
        app_warn(app, "%s", app->error.message);
    json_set_text(app->reply, "url", NULL);
    json_set_bool(app->reply, "revoked", true);
    return true;
}

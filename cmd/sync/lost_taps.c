#include "cmd/sync/lost_taps.h"

#include "cmd/sync/link_sender.h"
#include "cmd/sync/visit.h"
#include "store/delivery/linked.h"
#include "store/match/observe.h"
#include "store/match/stored_match.h"
#include "store/match/txn.h"

static bool restart_clock(App *app, StoredMatch *match, void *context) {
    const LostTaps *lost = context;
    Txn txn;
    if (seat_of_guest_named(match, lost->guest) == NOBODY)
        return true;
    bool opened = txn_open(&txn, &app->store, match, &app->error);
    bool begins_anew = opened && linked_note_lost_taps(match, lost);
    if (!txn_close(&txn, match, opened, &app->error))
        return false;
    if (begins_anew)
        app_say(app, CLOCK_STARTS_ANEW, match->name,
                lost->is_revoked ? "their link is revoked"
                                 : "the relay may have forgotten a move while nothing was fetched");
    if (!lost->is_revoked && linked_is_turn_of(match, lost) &&
        stored_last_change(match) < lost->until)
        app_say(app,
                "%s: a relay keeps a move for only a few days. If %s has moved meanwhile, their "
                "page sends it again when they open their link.",
                match->name, stored_player(match, stored_turn(match)));
    return true;
}

static bool restart_clocks(App *app, const Link *link, Time until, bool is_revoked) {
    LostTaps lost = {.guest = link->subject,
                     .from = link_last_fetch(&app->store, link),
                     .until = until,
                     .is_revoked = is_revoked};
    return !link_is_for_guest(link->kind) || lost.from >= until ||
           pick_each(app, PICK_AS_STORED | PICK_QUIETLY, restart_clock, &lost);
}

bool link_note_fetch(App *app, const Link *link, Time time) {
    Time remembered_since = time - (link->memory ? link->memory : 12 * HOUR);
    AUTO(Txn) txn = {0};
    if (!observe_is_new_fetch(link_last_fetch(&app->store, link), time))
        return true;
    return restart_clocks(app, link, remembered_since, false) &&
           txn_begin(&txn, &app->store, &app->error) &&
           link_save_last_fetch(&app->store, link, time, &app->error);
}

/* A link whose file is damaged can be revoked too. */
static bool revoke_link(App *app, LinkKind kind, const char *subject, Link *link) {
    AUTO(Txn) txn = {0};
    if (!txn_begin(&txn, &app->store, &app->error))
        return false;
    bool is_sound = link_load(&app->store, kind, subject, link, &app->error);
    if (!is_sound && app->error.code != ERR_DAMAGED)
        return false;
    if (is_sound && !link_exists(link))
        return FAIL(&app->error, ERR_BAD_ROUTE, "there is no such link to revoke");
    return link_revoke(&app->store, link, &app->error);
}

bool link_revoke_and_tell(App *app, LinkKind kind, const char *subject) {
    AUTO(Post) post = {&app->store, &app->settings};
    Outcome outcome = {0};
    Link link;
    /* The clocks come first, since a revoking that was cut short cannot be run again. But their
     * failure must not keep the link alive, so they are then tried once more at the end. */
    bool has_restarted = link_load(&app->store, kind, subject, &link, IGNORED) &&
                         link_exists(&link) && restart_clocks(app, &link, TIME_MAX, true) &&
                         app->status != STATUS_STORE;
    if (!revoke_link(app, kind, subject, &link))
        return false;
    if (link_has_relay(&link) && !link_sender_say_farewell(&post, &link, &outcome))
        app_warn(app, "its page could not be told, and will show the last board: %s",
                 outcome_text(&outcome));
    app_print(app, "That link is dead%s.\nThe same command without --revoke gives a new one.\n",
              kind == LINK_WATCH ? "" : ", and so is any tap that has not been fetched");
    if (!has_restarted && !restart_clocks(app, &link, TIME_MAX, true))
        app_warn(app, "%s", app->error.message);
    json_set_text(app->reply, "url", NULL);
    json_set_bool(app->reply, "revoked", true);
    return true;
}

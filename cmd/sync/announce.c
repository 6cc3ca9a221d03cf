#include "cmd/sync/announce.h"

#include "cmd/cli/helper.h"
#include "cmd/cli/invitation.h"
#include "cmd/sync/advance.h"
#include "cmd/sync/visit.h"
#include "cmd/view/screen.h"
#include "cmd/view/state.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"
#include "store/match/seat.h"
#include "store/match/unread.h"

void announce_state(App *app, StoredMatch *match) {
    app_clear_screen(app);
    screen_add_match(&app->out, app->style, match);
    screen_add_delivery(&app->out, app->style, match);
    if (app->json)
        app_reply(app, state_full(match));
}

static void note_seen(App *app, StoredMatch *match, bool entries, bool fingerprint) {
    EntryCounts shown = match_counts(&match->copy.log);
    entries &= unread_has_any(match) || unread_has_result(match);
    if (app->json || !(entries || fingerprint))
        return;
    app_flush(app);
    if (app->status == STATUS_STORE)
        return;
    Ledger before = match->ledger;
    Txn txn;
    bool opened = txn_open(&txn, &app->store, match, IGNORED);
    if (opened && entries)
        unread_note_shown(match, shown);
    match->ledger.keys.is_known |= fingerprint;
    if (!txn_close(&txn, match, opened, IGNORED)) /* it is then shown again */
        match->ledger = before;
}

void announce_entries_seen(App *app, StoredMatch *match) {
    note_seen(app, match, true, false);
}

void announce_screen_seen(App *app, StoredMatch *match) {
    note_seen(app, match, screen_has_room_for_unread(match), screen_has_fingerprint(match));
}

void announce_screen_printed(App *app, StoredMatch *match) {
    note_seen(app, match, app_is_watched(app) && screen_has_room_for_unread(match),
              screen_has_fingerprint(match));
}

void announce_by_name(App *app, const char *name) {
    AUTO(StoredMatch) match = {0};
    bool sound = store_load_match(&app->store, name, &match, IGNORED);
    app_reply(app, sound ? state_full(&match) : cJSON_CreateObject());
    if (!sound)
        json_set_text(app->reply, "match", name);
}

void announce_pending(App *app, const StoredMatch *match) {
    const RouteState *routes = match->ledger.routes.items;
    if (delivery_is_pending(match))
        app_raise(app, STATUS_UNDELIVERED);
    for (size_t i = 0; i < match->ledger.routes.count; i++)
        if (delivery_count_pending(match, &routes[i]) && !args_has(&app->args, OPT_QUIET))
            app_warn(app, "%s: %s", match->name, screen_route(match, &routes[i]));
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_pending(match, kind) && !args_has(&app->args, OPT_QUIET))
            app_warn(app, "%s: %s", match->name, screen_link(match, kind));
}

static bool visit_owed(App *app, StoredMatch *match, void *context) {
    (void)context;
    announce_pending(app, match);
    return true;
}

bool announce_pending_in(App *app, const Names *matches) {
    return pick_each_of(app, matches, PICK_AS_STORED, visit_owed, NULL);
}

/* The change is saved, so nothing that goes wrong here may look like a refusal. */
void announce_send(App *app, const char *name) {
    Status status; /* the ledgers tell more */
    app->sent = app->sent ? app->sent : time_now();
    if (!helper_run(app, (const char *[]){"send", "--quiet", name, NULL}, &status, &app->error))
        app_warn(app, "%s", app->error.message);
}

static void deliver(App *app, StoredMatch *match) {
    buffer_add_char(&app->out, '\n');
    announce_send(app, match->name);
    Ledger before = match->ledger;
    if (!store_reload(&app->store, match, &app->error)) {
        app_warn(app, "%s", app->error.message);
        match->ledger = before; /* an empty one would pass for "all delivered" */
    }
    screen_add_routes(&app->out, app->style, match, false);
}

static bool has_no_working_route(const StoredMatch *match) {
    for (size_t i = 0; i < match->ledger.routes.count; i++)
        if (!delivery_count_pending(match, &match->ledger.routes.items[i]) &&
            delivery_carries_turns(match, &match->ledger.routes.items[i].route) &&
            !ledger_awaits_consent(&match->ledger, &match->ledger.routes.items[i].route))
            return false;
    return true;
}

void announce_code(App *app, const StoredMatch *match) {
    if (seat_of_peer(match) == NOBODY)
        return;
    AUTO(Buffer) code = {0};
    bool inviting = match->game.phase == PHASE_INVITED && !match->game.is_agreed;
    bool by_hand = inviting ? !invitation_is_carried(app, match) : has_no_working_route(match);
    if (!stored_write_turn(match, &app->store, TURN_LATEST, &code, &app->error)) {
        app_warn(app, "saved, but there is no turn code: %s", app->error.message);
    } else if (by_hand) {
        buffer_add_char(&app->out, '\n');
        app_say(app, "Send this to %s, by any messenger:",
                match->copy.log.header.players[seat_of_peer(match)]);
        buffer_printf(&app->out, "\n%s%s", code.data, inviting ? "\n" : "");
    }
    if (inviting)
        invitation_explain(app, match, by_hand);
    if (app->json)
        json_set_buffer(app->reply, "code", &code);
}

void announce_link(App *app, const StoredMatch *match) {
    Status status; /* it has said what is wrong */
    if (!linked_goes_by_hand(match) || app->json || app->shows_link)
        return;
    buffer_add_char(&app->out, '\n');
    if (!helper_run(app, (const char *[]){"link", match->name, NULL}, &status, &app->error))
        app_warn(app, "%s", app->error.message);
}

static void tell_if_guest_is_unreached(App *app, const StoredMatch *match) {
    const Guest *guest = &match->ledger.guest;
    if (linked_is_pending(match, LINK_GUEST) && !guest->address.text[0])
        buffer_printf(&app->out, "\nTo pass this board on by hand: grasshopper link %s\n",
                      match->name);
    if (link_exists(&match->links[LINK_GUEST]))
        return;
    if (guest->stopped)
        buffer_add(&app->out, "\nYour guest has asked for no more mail, and has not been told.\n");
    else if (guest->secret.text[0] && !guest->address.text[0])
        buffer_printf(&app->out, "\nYour guest has no link. For a new one: grasshopper link %s\n",
                      match->name);
}

void announce_sent(App *app, const StoredMatch *match) {
    announce_pending(app, match);
    if (delivery_is_pending(match))
        app_warn(app, "saved all the same; 'grasshopper send %s' tries again", match->name);
    tell_if_guest_is_unreached(app, match);
    if (app->json)
        app_reply(app, state_full(match));
    announce_code(app, match);
    announce_link(app, match);
}

static bool announce_game(App *app, StoredMatch *match) {
    if (!respond_as_computer(app, match))
        return FAIL_WRAP(&app->error, app->error.code, "saved, but the computer cannot answer");
    app_clear_screen(app);
    screen_add_match(&app->out, app->style, match);
    announce_screen_printed(app, match);
    if (delivery_is_pending(match))
        deliver(app, match);
    announce_sent(app, match);
    return true;
}

/* The reply stays the first game's state, and the prompt keeps its last board. */
static bool announce_next_game(App *app, StoredMatch *next, void *context) {
    cJSON *reply = app->reply;
    (void)context;
    app->reply = NULL;
    buffer_add_char(&app->out, '\n');
    bool ok = app->at_prompt ? respond_as_computer(app, next) : announce_game(app, next);
    if (ok && app->at_prompt) {
        buffer_printf(&app->out, "The next game is %s.\n", next->name);
        if (delivery_is_pending(next))
            deliver(app, next);
        announce_sent(app, next);
    }
    app_reply(app, reply);
    return ok;
}

bool announce_change(App *app, StoredMatch *match) {
    if (!announce_game(app, match))
        return false;
    return respond_with_next_games(app, match, announce_next_game, NULL) ||
           FAIL_WRAP(&app->error, app->error.code, "saved, but the series cannot go on");
}

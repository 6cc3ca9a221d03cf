/* event join. Run again, it gives the event another route here, or until the start another seat. */
#include "cmd/event/event.h"

#include "cmd/cli/setup.h"
#include "cmd/view/event_words.h"
#include "store/event/codes.h"
#include "store/event/reconcile.h"

/* The route */

/* A path in somebody else's word is used only if their letter lies there. */
static bool take_offered_route(App *app, const StoredEvent *stored, Route *route) {
    const char *spec = stored->event.roster.route;
    bool is_known = route_from_spec(route, spec, IGNORED) && route_type(route)->two_way;
    if (!spec[0] ||
        (is_known && (route_type(route)->shareable || event_codes_are_in_folder(stored, route))))
        return true;
    error_set(&app->error, ERR_BAD_ROUTE,
              "the event is played through a shared folder, which %s has as '%.600s'",
              stored->event.roster.organiser, strchr(spec, '+') ? strchr(spec, '+') + 1 : spec);
    return FAIL_HINT(&app->error, "say where you have it: grasshopper event join %s --folder DIR",
                     stored->name);
}

/* Leaves it without a target where there is none, or the event is to keep its own. */
static bool choose_route(App *app, const StoredEvent *stored, Route *route) {
    Routes named = {.count = 0};
    Route made = {0}, offered;
    if (!setup_routes(app, &named, &made) || !event_choose_shared_route(app, &named, route))
        return false;
    if (named.count > (route->target[0] ? 1 : 0))
        return FAIL(&app->error, ERR_BAD_ROUTE,
                    "an event's members share a folder or an ntfy topic, and no other route");
    if (made.target[0] && !(route_from_spec(&offered, stored->event.roster.route, IGNORED) &&
                            route_take_topic(route, &offered)))
        return FAIL(&app->error, ERR_BAD_ROUTE, "the URL needs the event's topic at its end");
    if (route->target[0] || stored_event_route(stored))
        return true;
    bool ok = take_offered_route(app, stored, route);
    if (!stored->event.roster.route[0])
        *route = (Route){0};
    return ok;
}

static bool set_route(Txn *txn, StoredEvent *stored, const Route *route, Error *error) {
    const Route *old = stored_event_route(stored);
    if (!route->target[0])
        return true;
    if (old && !reconcile_drop_route(txn, stored, old, error))
        return false;
    stored_event_set_route(stored, EVENT_ROUTE_SHARED, 0, route);
    stored->must_reread = true;
    return true;
}

/* The seat */

static bool fail_stranger(App *app, const StoredEvent *stored, const char *name) {
    const char *absent = event_words_absent(&stored->event);
    error_set(&app->error, ERR_NOT_INVITED, "'%.130s' is not among the members of %s", name,
              stored->name);
    if (!absent[0])
        return FAIL_HINT(&app->error,
                         "no seat is free; 'event link', from a player, gives a table to watch");
    return FAIL_HINT(&app->error,
                     "if it has you under another name, add --as NAME; yet to join: %.400s",
                     absent);
}

/* Leaves NO_ENTRANT for an organiser who does not play. */
static bool choose_seat(App *app, const StoredEvent *stored, unsigned *player) {
    const Event *event = &stored->event;
    const KeyText *key = &app->store.key.public;
    const char *named = args_value(&app->args, OPT_AS), *name = named ? named : setup_own_name(app);
    bool is_organiser = strcmp(key->text, event->roster.key.text) == 0;
    *player = stored->seat ? stored->seat - 1 : event_member_with(event, key);
    if (!named && *player == NO_ENTRANT && is_organiser)
        return true;
    if (named || *player == NO_ENTRANT)
        *player = (named ? roster_find_typed : roster_find)(&event->roster, name);
    if (*player == NO_ENTRANT || event->roster.entrants[*player].kind != ENTRANT_MEMBER)
        return fail_stranger(app, stored, name);
    return event_codes_check_seat(event, *player, key, &app->error) ||
           FAIL_HINT(&app->error,
                     "if that was you, restore your key from a backup; or else ask the organiser "
                     "to 'event reopen' it, and receive their new 'event code'");
}

static bool take_seat(App *app, Txn *txn, StoredEvent *stored) {
    unsigned player;
    if (!store_load_key(&app->store, &app->error) || !choose_seat(app, stored, &player) ||
        !txn_need_key(txn, &app->error))
        return false;
    stored->key = app->store.key.public;
    stored->seat = player == NO_ENTRANT ? 0 : player + 1;
    Decision joining = {DECISION_JOIN, player, .key = stored->key, .time = txn->now};
    return !stored->seat || !stored_event_is_ours(stored) || event_key(&stored->event, player) ||
           event_decide(&stored->event, joining, &app->error);
}

bool event_join(App *app, StoredEvent *stored) {
    Route route;
    Txn txn;
    bool ok = stored_event_open(&txn, &app->store, stored, &app->error) &&
              store_load_key(&app->store, &app->error) &&
              choose_seat(app, stored, &(unsigned){0}) && choose_route(app, stored, &route) &&
              take_seat(app, &txn, stored) && set_route(&txn, stored, &route, &app->error);
    if (!stored_event_close(&txn, stored, ok, &app->error) || !event_announce(app, stored))
        return false;
    bool is_unconfirmed =
        stored_event_own_player(stored) + 1 != stored->seat && !stored_event_is_ours(stored);
    if (route_type(&route)->target == TARGET_FOLDER && !event_codes_are_in_folder(stored, &route))
        app_warn(app, "the organiser's file is not in that folder yet; if it never comes, join "
                      "again with the right one");
    if (stored_event_has_lost_seat(stored))
        return event_codes_check_seat(&stored->event, stored->seat - 1, &stored->key, &app->error);
    return event_give_code(
        app, stored,
        is_unconfirmed && !stored_event_route(stored) ? stored->event.roster.organiser : NULL);
}

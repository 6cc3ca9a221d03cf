/* event join: asking for a seat. Run again, it gives the event another route here, or until the
 * start asks for another seat. */
#include "cmd/event/event.h"

#include "store/event/seats.h"

/* A member's route */

/* Takes the route that the roster names. A folder's path is the organiser's, so it is used here
 * only if their event code lies in it. */
static bool take_offered_route(App *app, const StoredEvent *stored, Route *route) {
    const char *spec = stored->event.roster.route;
    bool is_known = route_from_spec(route, spec, IGNORED) && route_type(route)->two_way;
    if (is_known && (route_is_shareable(route) ||
                     (route->kind == ROUTE_FOLDER && event_codes_are_in_folder(stored, route))))
        return true;
    bool is_repository = route->kind == ROUTE_GIT;
    error_set(&app->error, ERR_BAD_ROUTE,
              "the event is played through a %s, which %s has as '%.600s'",
              is_repository ? "git repository" : "shared folder", stored->event.roster.organiser,
              strchr(spec, '+') ? strchr(spec, '+') + 1 : spec);
    return FAIL_HINT(&app->error, "say where you have it: grasshopper event join %s --%s",
                     stored->name, is_repository ? "git URL" : "folder DIR");
}

/* Leaves it without a target where there is none, or the event is to keep its own. */
static bool choose_route(App *app, const StoredEvent *stored, Route *route) {
    RouteWishes wishes;
    Route offered;
    if (!setup_routes(app, &wishes) || !event_find_shared_route(app, &wishes.named, route))
        return false;
    if (wishes.named.count > (route->target[0] ? 1 : 0))
        return FAIL(
            &app->error, ERR_BAD_ROUTE,
            "an event's members share a folder, a repository or an ntfy topic, and no other route");
    if (wishes.made.target[0] && !(route_from_spec(&offered, stored->event.roster.route, IGNORED) &&
                                   route_take_topic(route, &offered)))
        return FAIL(&app->error, ERR_BAD_ROUTE, "the URL needs the event's topic at its end");
    if (route->target[0] || stored_event_route(stored) || !stored->event.roster.route[0])
        return true;
    return take_offered_route(app, stored, route);
}

/* The seat */

static bool fail_stranger(App *app, const StoredEvent *stored, const char *name) {
    const Event *event = &stored->event;
    const char *absent = event_words_absent(event);
    error_set(&app->error, ERR_NOT_INVITED, "'%.130s' is not among the members of %s", name,
              stored->name);
    if (event_open_rounds(event))
        return FAIL_HINT(&app->error,
                         "it has started; 'event link', from a player, gives a table to watch");
    if (!absent[0])
        return FAIL_HINT(&app->error, "ask %s to add you, and receive the code that this prints",
                         event->roster.organiser);
    return FAIL_HINT(&app->error,
                     "if it has you under another name, add --as NAME; yet to join: %.400s",
                     absent);
}

/* Part of a name will do for --as. But where people sign up, only for a seat that is free. */
static const char *complete_name(const Event *event, const char *typed) {
    unsigned player = roster_find_typed(&event->roster, typed);
    if (player == NO_ENTRANT || (event->roster.is_open && event_key(event, player)))
        return typed;
    return event_player(event, player);
}

/* NULL for an organiser who does not play, and only changes the route. */
static const char *choose_name(App *app, const StoredEvent *stored) {
    const Event *event = &stored->event;
    const KeyText *key = &app->store.key.public;
    unsigned joined_as = event_member_with(event, key);
    if (app_has(app, OPT_AS))
        return complete_name(event, app_value(app, OPT_AS));
    if (stored_event_asked_name(stored))
        return stored_event_asked_name(stored);
    if (joined_as != NO_ENTRANT)
        return event_player(event, joined_as);
    bool wants_to_play = event_takes_sign_ups(event) && !(app->args.given & TARGET_OPTIONS);
    return same_text(key->text, event->roster.key.text) && !wants_to_play ? NULL
                                                                          : setup_own_name(app);
}

static bool check_seat(App *app, const StoredEvent *stored, const char *name) {
    const Event *event = &stored->event;
    unsigned player = roster_find(&event->roster, name);
    if (!event->roster.is_open &&
        (player == NO_ENTRANT || event->roster.entrants[player].kind != ENTRANT_MEMBER))
        return fail_stranger(app, stored, name);
    if (seats_check(event, name, &app->store.key.public, &app->error))
        return true;
    if (app->error.code == ERR_BAD_NAME)
        return FAIL_HINT(&app->error, "give your name with --as NAME");
    if (player == NO_ENTRANT)
        return false;
    return FAIL_HINT(&app->error,
                     "%sif that was you, restore your key from a backup; or else ask the organiser "
                     "to 'event reopen' it, and receive their new 'event code'",
                     event_takes_sign_ups(event) ? "take another name with --as NAME; " : "");
}

/* Notes our request, and our route if choose_route finds one. */
static bool join(App *app, StoredEvent *stored, Txn *txn, Route *route) {
    const char *name = choose_name(app, stored);
    const Route *old = stored_event_route(stored);
    if ((name && !check_seat(app, stored, name)) || !choose_route(app, stored, route) ||
        !txn_need_key(txn, &app->error))
        return false;
    stored->key = app->store.key.public;
    stored->must_reread = true;
    if (name && stored_event_is_ours(stored) &&
        !seats_give(&stored->event, name, &stored->key, txn->now, &app->error))
        return false;
    if (name)
        stored_event_ask_for(stored, name);
    if (!route->target[0])
        return true;
    if (old && !reconcile_drop_route(txn, stored, old, &app->error))
        return false;
    stored_event_set_route(stored, EVENT_ROUTE_SHARED, 0, route);
    return true;
}

bool event_join(App *app, StoredEvent *stored) {
    AUTO(Txn) txn = {0};
    Route route;
    if (!stored_event_open(&txn, &app->store, stored, &app->error) ||
        !store_load_key(&app->store, &app->error) || !join(app, stored, &txn, &route))
        return false;
    const char *asked = stored_event_asked_name(stored);
    if (!event_commit(app, stored, &txn))
        return false;

    bool is_ours = stored_event_is_ours(stored);
    bool is_unconfirmed = stored_event_own_player(stored) + 1 != stored->seat && !is_ours;
    const char *absent = event_words_absent(&stored->event);
    if (route_type(&route)->target == TARGET_FOLDER && !event_codes_are_in_folder(stored, &route))
        app_warn(app, "the organiser's file is not in that folder yet; if it never comes, join "
                      "again with the right one");
    if (!is_ours && !stored_event_takes_part(stored))
        return FAIL(&app->error, ERR_SEAT_TAKEN, "the organiser has taken your place back");
    if (seats_are_denied(stored, &app->error) ||
        (asked && !seats_check(&stored->event, asked, &stored->key, &app->error))) {
        buffer_release(&app->out); /* which would say the same */
        return false;
    }
    if (stored->signs_up_as[0] && absent[0])
        app_say(app,
                "If the organiser has listed you already, as one of %s: grasshopper event join %s "
                "--as NAME",
                absent, stored->name);
    return event_give_code(
        app, stored,
        is_unconfirmed && !stored_event_route(stored) ? stored->event.roster.organiser : "");
}

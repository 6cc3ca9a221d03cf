/* event new and event join: the two ways in which a store comes to take part in an event. */
#include "cmd/event/event.h"

/* The players of a new event */

static bool add_mail_guest(App *app, StoredEvent *stored, const char *name, const char *address) {
    Roster *roster = &stored->event.roster;
    Route route;
    if (!route_from_address(&route, address, &app->error))
        return FAIL_HINT(&app->error, "a guest is NAME=ADDRESS or NAME=link");
    for (const EventRoute *other = stored->routes; other < stored->routes + stored->route_count;
         other++)
        if (other->kind == EVENT_ROUTE_MAIL && route_equal(&other->progress.route, &route)) {
            error_set(&app->error, ERR_BAD_ROUTE, "%s and %.200s have one address",
                      roster->entrants[other->number].name, name);
            return FAIL_HINT(&app->error, "give one of them another address, or a link: NAME=link");
        }
    if (!roster_add(roster, ENTRANT_BY_MAIL, name, &app->error))
        return false;
    stored_event_set_route(stored, EVENT_ROUTE_MAIL, roster->count - 1, &route);
    return true;
}

/* A roster never changes, so what looks like a slip is not taken for a name. */
static bool check_no_slip(App *app, const char *name) {
    Address address;
    const char *colon = strrchr(name, ':'), *advice;
    if (name[0] && name[strlen(name) - 1] == ',')
        advice = "put only spaces between the players";
    else if (colon && is_digit(colon[1]) && !scan_word(&(const char *){name}, "computer:"))
        advice = "the computer plays as computer:LEVEL";
    else if (address_parse(name, &address, IGNORED))
        advice = "a guest by mail is NAME=ADDRESS";
    else
        return true;
    error_set(&app->error, ERR_BAD_NAME, "'%.130s' does not look like a player's name", name);
    return FAIL_HINT(&app->error, "%s", advice);
}

static bool add_player(App *app, StoredEvent *stored, const char *word) {
    Roster *roster = &stored->event.roster;
    const char *means = strchr(word, '=');
    const char *name = formatted("%.*s", (int)strcspn(word, "="), word);
    Header named = header_blank();
    if (!check_no_slip(app, name) || !setup_player(app, &named, WHITE, name))
        return false;
    if (!means)
        return roster_add(roster, header_level(&named, WHITE) ? ENTRANT_COMPUTER : ENTRANT_MEMBER,
                          named.players[WHITE], &app->error);
    if (!is_among(means + 1, "link"))
        return add_mail_guest(app, stored, named.players[WHITE], means + 1);
    if (!roster_add(roster, ENTRANT_BY_LINK, named.players[WHITE], &app->error))
        return false;
    stored_event_set_route(stored, EVENT_ROUTE_LINK, roster->count - 1, NULL);
    return true;
}

/* The routes of a new event */

/* Finds the one route by which turns go both ways. Without one, `shared` has no target. */
static bool find_shared_route(App *app, const Routes *routes, Route *shared) {
    *shared = (Route){0};
    FOR_EACH (route, routes) {
        if (!route_type(route)->two_way)
            continue;
        if (shared->target[0])
            return FAIL(&app->error, ERR_BAD_ROUTE,
                        "an event has one shared folder, repository or ntfy topic, not two");
        *shared = *route;
    }
    return true;
}

/* The roster names a folder by its path here, which members on the same machine can use as it is.
 */
static bool set_shared_route(App *app, StoredEvent *stored, const Route *shared) {
    Roster *roster = &stored->event.roster;
    RouteText spec = route_shared_spec(shared);
    bool can_be_told = text_is_clean(spec.text) && spec.text[strlen(spec.text) - 1] != ' ' &&
                       COPY_TEXT(roster->route, spec.text);
    stored_event_set_route(stored, EVENT_ROUTE_SHARED, 0, shared);
    return can_be_told || route_has_files(shared) ||
           FAIL(&app->error, ERR_LIMIT, "an event's topic has a limit of %d bytes",
                MAX_EVENT_ROUTE);
}

static bool set_routes(App *app, StoredEvent *stored) {
    RouteWishes wishes;
    const Routes *named = &wishes.named;
    Routes defaults;
    Route shared;
    if (!setup_routes(app, &wishes) || !find_shared_route(app, named, &shared) ||
        !default_routes_load(&app->store, &defaults, &app->error))
        return false;
    for (unsigned i = 0; i < named->count; i++)
        if (!route_type(&named->items[i])->two_way)
            stored_event_set_route(stored, EVENT_ROUTE_CHANNEL, i, &named->items[i]);
    FOR_EACH (route, &defaults)
        if (!shared.target[0] && route_has_files(route))
            shared = *route;
    return !shared.target[0] || set_shared_route(app, stored, &shared);
}

/* event new */

static bool check_name_is_free(App *app, const char *name) {
    StoredEvent other;
    if (!stored_event_find(&app->store, name, &other, &app->error))
        return app->error.code == ERR_NO_EVENT;
    error_set(&app->error, ERR_NAME_TAKEN, "there is already an event '%s'", other.name);
    return FAIL_HINT(&app->error, "choose another name, or put that away with 'event remove'");
}

static bool draw_up(App *app, StoredEvent *stored) {
    Roster *roster = &stored->event.roster;
    stored->has_own_links = true;
    roster->is_customary = true;

    roster->is_double = app_has(app, OPT_DOUBLE);
    roster->by_rounds = app_has(app, OPT_ROUNDS);
    COPY_TEXT(roster->name, stored->name);
    if (!player_check(setup_own_name(app), &app->error))
        return FAIL_HINT(&app->error, "set your own: grasshopper config set name NAME");
    COPY_TEXT(roster->organiser, setup_own_name(app));
    if (!check_name_is_free(app, stored->name) || !setup_header(app, &roster->terms))
        return false;
    while (app->args.count > 0)
        if (!add_player(app, stored, app_shift(app)))
            return false;
    return roster_check(roster, &app->error) && set_routes(app, stored);
}

/* Saves the event under our key. An organiser who is among its members joins at once. */
static bool create(App *app, StoredEvent *stored) {
    Event *event = &stored->event;
    unsigned own = roster_find(&event->roster, event->roster.organiser);
    AUTO(Txn) txn = {0};
    if (!txn_begin(&txn, &app->store, &app->error) || !check_name_is_free(app, stored->name) ||
        !txn_need_key(&txn, &app->error))
        return false;
    stored->key = event->roster.key = app->store.key.public;
    if (!event_identify(event, &app->error))
        return false;
    if (own != NO_ENTRANT && event->roster.entrants[own].kind == ENTRANT_MEMBER) {
        stored->seat = own + 1;
        stored->announced = 1;
        if (!event_decide(event,
                          (Decision){DECISION_JOIN, own, .key = stored->key, .time = txn.now},
                          &app->error))
            return false;
    }
    return stored_event_save(&txn, stored, &app->error);
}

static void warn_of_gaps(App *app, const StoredEvent *stored) {
    bool has_mail_guest = false;
    if (!stored->event.roster.terms.clock.time)
        app_say(app,
                "There is no --clock, so only you can end a game in which somebody is silent.");
    for (size_t i = 0; i < stored->route_count; i++)
        has_mail_guest |= stored->routes[i].kind == EVENT_ROUTE_MAIL;
    if (has_mail_guest && !(settings_text(&app->settings, SETTING_MAIL_FROM) &&
                            settings_name_mailbox(&app->settings)))
        app_warn(app,
                 "guests' mail needs your account before the start; see 'man grasshopper-mail'");
    if (!stored_event_route(stored) && event_words_absent(&stored->event)[0])
        app_warn(app, "without --git URL, --folder DIR or --webhook ntfy+URL, members must pass on "
                      "every code by hand");
}

bool event_new(App *app, StoredEvent *stored) {
    if (!draw_up(app, stored) || !event_check_links(app, stored) || !create(app, stored) ||
        !event_announce(app, stored))
        return false;
    const char *absent = event_words_absent(&stored->event);
    if (!stored->seat && absent[0])
        app_say(app,
                "You, %s, do not play. If you are one of these: grasshopper "
                "event join %s --as NAME",
                stored->event.roster.organiser, stored->name);
    warn_of_gaps(app, stored);
    return event_give_code(app, stored, absent[0] ? absent : NULL);
}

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
    if (!setup_routes(app, &wishes) || !find_shared_route(app, &wishes.named, route))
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

/* event join. Run again, it gives the event another route here, or until the start another seat. */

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
    const char *named = app_value(app, OPT_AS), *name = named ? named : setup_own_name(app);
    bool is_organiser = same_text(key->text, event->roster.key.text);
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

/* Saves our seat, and our route if choose_route finds one. */
static bool join(App *app, StoredEvent *stored, Route *route) {
    AUTO(Txn) txn = {0};
    unsigned player;
    if (!stored_event_open(&txn, &app->store, stored, &app->error) ||
        !store_load_key(&app->store, &app->error) || !choose_seat(app, stored, &player) ||
        !choose_route(app, stored, route) || !txn_need_key(&txn, &app->error))
        return false;
    stored->key = app->store.key.public;
    stored->seat = player == NO_ENTRANT ? 0 : player + 1;
    Decision joining = {DECISION_JOIN, player, .key = stored->key, .time = txn.now};
    bool admits_self =
        stored->seat && stored_event_is_ours(stored) && !event_key(&stored->event, player);
    if (admits_self && !event_decide(&stored->event, joining, &app->error))
        return false;
    if (route->target[0]) {
        const Route *old = stored_event_route(stored);
        if (old && !reconcile_drop_route(&txn, stored, old, &app->error))
            return false;
        stored_event_set_route(stored, EVENT_ROUTE_SHARED, 0, route);
        stored->must_reread = true;
    }
    return stored_event_save(&txn, stored, &app->error);
}

bool event_join(App *app, StoredEvent *stored) {
    Route route;
    if (!join(app, stored, &route) || !event_announce(app, stored))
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

/* event new and event add: the organiser draws up an event, its players and its channels. */
#include "cmd/event/event.h"

#include "store/event/seats.h"

/* The players */

/* An event that has its id has been announced, so its roster grows only by decisions. */
static bool enter(App *app, Event *event, EntrantKind kind, const char *name) {
    unsigned known = roster_find(&event->roster, name);
    if (!event->id.text[0])
        return roster_add(&event->roster, kind, name, &app->error);
    if (event_add_player(event, (Decision){DECISION_ADD, .time = time_now()}, kind, name,
                         &app->error))
        return true;
    if (known == NO_ENTRANT)
        return false;
    if (event->roster.entrants[known].kind != kind)
        return FAIL_HINT(&app->error,
                         "to change how somebody plays, 'event withdraw' them, and add them "
                         "under another name, such as with an initial");
    if (event_withdrawal(event, known))
        return FAIL_HINT(&app->error, "'event reopen' lets a player who was withdrawn come back");
    return app_refuse(app, ERR_BAD_NAME, formatted("%s is in the event already", name),
                      "if you mean somebody else, give them another name");
}

static bool add_mail_guest(App *app, StoredEvent *stored, const char *name, const char *address) {
    const Roster *roster = &stored->event.roster;
    Route route;
    if (!route_from_address(&route, address, &app->error))
        return FAIL_HINT(&app->error, "a guest is NAME=ADDRESS or NAME=link");
    for (const EventRoute *other = stored->routes; other < stored->routes + stored->route_count;
         other++)
        if (other->kind == EVENT_ROUTE_MAIL && route_equal(&other->progress.route, &route))
            return app_refuse(app, ERR_BAD_ROUTE,
                              formatted("%s and %.200s have one address",
                                        roster->entrants[other->number].name, name),
                              "give one of them another address, or a link: NAME=link");
    if (!enter(app, &stored->event, ENTRANT_BY_MAIL, name))
        return false;
    stored_event_set_route(stored, EVENT_ROUTE_MAIL, roster->count - 1, &route);
    return true;
}

/* A name in the roster never changes, so what looks like a slip is not taken for a name. */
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
    return app_refuse(app, ERR_BAD_NAME,
                      formatted("'%.130s' does not look like a player's name", name), advice);
}

static bool add_player(App *app, StoredEvent *stored, const char *word) {
    Roster *roster = &stored->event.roster;
    const char *means = strchr(word, '=');
    const char *name = formatted("%.*s", (int)strcspn(word, "="), word);
    Header named = header_blank();
    if (!check_no_slip(app, name) || !setup_player(app, &named, WHITE, name))
        return false;
    if (!means)
        return enter(app, &stored->event,
                     header_level(&named, WHITE) ? ENTRANT_COMPUTER : ENTRANT_MEMBER,
                     named.players[WHITE]);
    if (!is_among(means + 1, "link"))
        return add_mail_guest(app, stored, named.players[WHITE], means + 1);
    if (!enter(app, &stored->event, ENTRANT_BY_LINK, named.players[WHITE]))
        return false;
    stored_event_set_route(stored, EVENT_ROUTE_LINK, roster->count - 1, NULL);
    return true;
}

/* It leaves the words, so that they can be added again under the lock. */
static bool add_players(App *app, StoredEvent *stored) {
    for (int i = 0; i < app->args.count; i++)
        if (!add_player(app, stored, app->args.words[i]))
            return false;
    return true;
}

/* An organiser who is among the members joins at once. */
static bool seat_organiser(StoredEvent *stored, Time now, Error *error) {
    Event *event = &stored->event;
    unsigned own = roster_find(&event->roster, event->roster.organiser);
    if (stored->seat || own == NO_ENTRANT ||
        !seats_check(event, event->roster.organiser, &stored->key, IGNORED))
        return true;
    stored->seat = own + 1;
    return seats_give(event, event->roster.organiser, &stored->key, now, error);
}

/* Routes */

bool event_find_shared_route(App *app, const Routes *routes, Route *shared) {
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

/* A channel that the event has already keeps its record of what it has been told. */
static bool add_channel(App *app, StoredEvent *stored, const Route *route) {
    unsigned free_number = MAX_ROUTES;
    for (unsigned number = MAX_ROUTES; number-- > 0;) {
        const EventRoute *channel = stored_event_find_route(stored, EVENT_ROUTE_CHANNEL, number);
        if (!channel)
            free_number = number;
        else if (route_equal(&channel->progress.route, route))
            return true;
    }
    if (free_number == MAX_ROUTES)
        return FAIL(&app->error, ERR_LIMIT, "an event has a limit of %d channels", MAX_ROUTES);
    stored_event_set_route(stored, EVENT_ROUTE_CHANNEL, free_number, route);
    return true;
}

static bool set_routes(App *app, StoredEvent *stored) {
    RouteWishes wishes;
    const Routes *named = &wishes.named;
    Routes defaults;
    Route shared;
    if (!setup_routes(app, &wishes) || !event_find_shared_route(app, named, &shared) ||
        !default_routes_load(&app->store, &defaults, &app->error))
        return false;
    FOR_EACH (route, named)
        if (!route_type(route)->two_way && !add_channel(app, stored, route))
            return false;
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
    return app_refuse(app, ERR_NAME_TAKEN, formatted("there is already an event '%s'", other.name),
                      "choose another name, or put that away with 'event remove'");
}

static bool draw_up(App *app, StoredEvent *stored) {
    Roster *roster = &stored->event.roster;
    stored->has_own_links = true;
    roster->is_customary = true;
    roster->is_double = app_has(app, OPT_DOUBLE);
    roster->is_open = app_has(app, OPT_OPEN);
    roster->by_rounds = app_has(app, OPT_ROUNDS);
    COPY_TEXT(roster->name, stored->name);
    if (!player_check(setup_own_name(app), &app->error))
        return FAIL_HINT(&app->error, "set your own: grasshopper config set name NAME");
    COPY_TEXT(roster->organiser, setup_own_name(app));
    return check_name_is_free(app, stored->name) && setup_header(app, &roster->terms) &&
           add_players(app, stored) && roster_check(roster, &app->error) && set_routes(app, stored);
}

/* Saves the event under our key, and announces it. */
static bool create(App *app, StoredEvent *stored) {
    Event *event = &stored->event;
    AUTO(Txn) txn = {0};
    if (!app_begin(app, &txn) || !check_name_is_free(app, stored->name) ||
        !txn_need_key(&txn, &app->error))
        return false;
    stored->key = event->roster.key = app->store.key.public;
    if (!event_identify(event, &app->error) || !seat_organiser(stored, txn.now, &app->error))
        return false;
    stored->announced = event->decision_count;
    return event_commit(app, stored, &txn);
}

/* What ntfy.sh takes from one address. */
enum { FREE_AT_ONCE = 60, FREE_A_DAY = 250 };

/* A state costs a link one message at the start and two for each move, with a ring for every other.
 * A hosted seat's move costs a topic two. A guest's table costs two, and then one a day. */
static void warn_of_relay_limits(App *app, const StoredEvent *stored) {
    const Roster *roster = &stored->event.roster;
    const Route *shared = stored_event_route(stored);
    unsigned players = 0, links = 0, hosted = 0;
    for (unsigned player = 0; player < roster->count; player++) {
        if (!event_pairs(&stored->event, player))
            continue;
        players++;
        links += roster->entrants[player].kind == ENTRANT_BY_LINK &&
                 settings_text(&app->settings, SETTING_LINK_RELAY);
        hosted += roster->entrants[player].kind != ENTRANT_MEMBER && shared &&
                  route_type(shared)->target == TARGET_TOPIC;
    }
    if (players < MIN_ENTRANTS)
        return;
    unsigned games = roster->by_rounds ? 1 : (players - 1) * (roster->is_double ? 2 : 1);
    unsigned start = games * (links + hosted) + 2 * links;
    unsigned daily = games * (5 * links + 2 * hosted) / 2 + links;
    if (daily > FREE_A_DAY)
        app_warn(app,
                 "this will not fit a free ntfy server: at a move a day in each game it takes "
                 "about %u messages a day, and ntfy.sh allows %d. Make it anew with --rounds, or "
                 "use a server of your own",
                 daily, FREE_A_DAY);
    else if (start > FREE_AT_ONCE)
        app_warn(app,
                 "the start takes about %u messages, and a free server such as ntfy.sh takes %d at "
                 "once; the rest goes with your next syncs, some minutes apart",
                 start, FREE_AT_ONCE);
}

static void warn_of_gaps(App *app, const StoredEvent *stored) {
    bool has_mail_guest = false;
    warn_of_relay_limits(app, stored);

    for (size_t i = 0; i < stored->route_count; i++)
        has_mail_guest |= stored->routes[i].kind == EVENT_ROUTE_MAIL;
    if (has_mail_guest && !(settings_text(&app->settings, SETTING_MAIL_FROM) &&
                            settings_name_mailbox(&app->settings)))
        app_warn(app,
                 "guests' mail needs your account before the start; see 'man grasshopper-mail'");
    if (!stored_event_route(stored) &&
        (event_words_absent(&stored->event)[0] || stored->event.roster.is_open))
        app_warn(app, "without --git URL, --folder DIR or --webhook ntfy+URL, members must pass on "
                      "every code by hand");
}

bool event_new(App *app, StoredEvent *stored) {
    const Roster *roster = &stored->event.roster;
    if (!draw_up(app, stored) || !event_check_links(app, stored) || !create(app, stored))
        return false;
    const char *absent = event_words_absent(&stored->event);
    if (!stored->seat && roster->is_open)
        app_say(app, "You, %s, do not play. To do so: grasshopper event join %s", roster->organiser,
                stored->name);
    else if (!stored->seat && absent[0])
        app_say(app,
                "You, %s, do not play. If you are one of these: grasshopper "
                "event join %s --as NAME",
                roster->organiser, stored->name);
    if (absent[0])
        app_say(app, "Members need this program. List anybody else as NAME=link or NAME=ADDRESS.");
    if (!roster->terms.clock.time)
        app_say(app,
                "There is no --clock, so only you can end a game in which somebody is silent.");
    warn_of_gaps(app, stored);
    return event_give_code(app, stored, roster->is_open ? "whoever may play" : absent);
}

/* event add */

static bool add_before_start(App *app, StoredEvent *stored) {
    if (!event_open_rounds(&stored->event))
        return add_players(app, stored);
    return app_refuse(app, ERR_SEAT_TAKEN,
                      formatted("%s has started, so its players are final", stored->name),
                      "for a friendly game: grasshopper invite NAME");
}

static bool add_channels(App *app, StoredEvent *stored) {
    AUTO(Txn) txn = {0};
    RouteWishes wishes;
    if (app->args.count > 0)
        return app_misused(app, "add players or a chat, not both at once");
    if (!setup_routes(app, &wishes) || !event_prepare_decision(app, stored) ||
        !stored_event_open(&txn, &app->store, stored, &app->error))
        return false;
    FOR_EACH (route, &wishes.named) {
        if (route_type(route)->two_way)
            return app_refuse(app, ERR_BAD_ROUTE, "the members' route is set by 'event new'",
                              "give the URL of the club's chat");
        if (!add_channel(app, stored, route))
            return false;
        app_say(app, "%s gets the start, each result and each new round.", route_label(route).text);
    }
    return event_commit(app, stored, &txn);
}

/* The players are tried on a copy first, since checking links needs the network. */
bool event_add(App *app, StoredEvent *stored) {
    AUTO(Txn) txn = {0};
    if (app_has(app, OPT_WEBHOOK))
        return add_channels(app, stored);
    if (app->args.count == 0)
        return app_refuse(app, ERR_USAGE, "event add is given no player",
                          formatted("grasshopper event add %s PLAYER...", stored->name));
    if (!event_prepare_decision(app, stored) || !add_before_start(app, stored) ||
        !event_check_links(app, stored))
        return false;
    if (!stored_event_open(&txn, &app->store, stored, &app->error) ||
        !add_before_start(app, stored) || !seat_organiser(stored, txn.now, &app->error) ||
        !event_commit(app, stored, &txn))
        return false;
    warn_of_gaps(app, stored);
    return event_give_code(app, stored, event_words_absent(&stored->event));
}

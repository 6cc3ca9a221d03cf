#include "cmd/cli/setup.h"

#include <pwd.h>
#include <unistd.h>

#include "core/engine/evaluate.h"
#include "core/text/text.h"
#include "store/match/next_game.h"

/* The match */

bool setup_position(App *app, Position *position) {
    const char *text = app_value(app, OPT_POSITION);
    return !text || position_parse(text, position, &app->error);
}

static bool set_terms(App *app, Header *header) {
    const char *clock = app_value(app, OPT_CLOCK);
    const char *series = app_value(app, OPT_SERIES);
    header->auto_pass = app_has(app, OPT_AUTO_PASS);
    header->engine_allowed = app_has(app, OPT_ENGINE_ALLOWED);
    if (clock && !control_parse(clock, &header->clock))
        return FAIL(
            &app->error, ERR_USAGE,
            "--clock takes weeks, days or hours, up to a year: 3d a move, or 10d+1d; not '%.40s'",
            clock);
    if (series && !series_parse_goal(series, &header->series))
        return FAIL(&app->error, ERR_USAGE,
                    "--series takes the wins that it needs, up to %d: 3, or else 4games or 3points",
                    MAX_SERIES_GOAL);
    return args_duration(&app->args, OPT_LEAVE, IN_DAYS, 0, MAX_LEAVE_DAYS, &header->leave_days,
                         &app->error);
}

bool setup_header(App *app, Header *header) {
    int64_t checkers = MAX_CHECKERS;
    if (!args_number(&app->args, OPT_CHECKERS, MIN_CHECKERS, MAX_CHECKERS, &checkers, &app->error))
        return false;
    if (checkers % 2)
        return FAIL(&app->error, ERR_USAGE, "--checkers takes an even number from 4 to 14");
    if (app_has(app, OPT_CHECKERS) && app_has(app, OPT_POSITION))
        return FAIL(&app->error, ERR_USAGE,
                    "a position has its own number of checkers; drop --checkers");
    *header = header_blank();
    header->start = position_start((int)checkers);
    header->created = time_now();
    COPY_TEXT(header->nonce, id_random().text);
    return set_terms(app, header) && setup_position(app, &header->start);
}

/* "computer", "Computer:2", "computer2" or "computer 2": the digits of its level, which may be
 * none. NULL for a person's name. */
static const char *find_level(const char *name) {
    if (!scan_word(&name, "computer"))
        return NULL;
    const char *level = name + strspn(name, " :-_=#");
    return name[0] == ':' || !level[strspn(level, ASCII_DIGITS)] ? level : NULL;
}

bool setup_player(App *app, Header *header, Side seat, const char *name) {
    const char *typed_level = find_level(name);
    int64_t level = USUAL_LEVEL;
    if (!typed_level)
        return player_check(name, &app->error) &&
               copy_text(header->players[seat], PLAYER_SIZE, name);
    if (header->host != NOBODY)
        return app_refuse(app, ERR_BAD_NAME, "the name 'computer' is the engine's",
                          "to play it: grasshopper new YOURS computer");
    if (!is_among(name, "computer") && !(parse_number(typed_level, MAX_LEVEL, &level) && level > 0))
        return FAIL(&app->error, ERR_BAD_NAME, "the computer's levels are 1 to %d", MAX_LEVEL);
    snprintf(header->players[seat], PLAYER_SIZE, "computer:%d", (int)level);
    return true;
}

const char *setup_own_name(const App *app) {
    const char *name = settings_text(&app->settings, SETTING_NAME);
    name = name ? name : getenv("USER");
    name = name ? name : getenv("LOGNAME");
    if (name)
        return name;
    const struct passwd *account = getpwuid(getuid());
    return account ? account->pw_name : "";
}

bool setup_is_for_other_name(const App *app, const StoredMatch *match) {
    const Header *header = stored_header(match);
    const char *own = setup_own_name(app);
    return stored_is_remote(match) && !header->invited_key[0] &&
           match->game.phase == PHASE_INVITED && stored_awaits_us(match) &&
           player_check(own, IGNORED) &&
           !text_equal_folded(own, header->players[opponent(header->host)]);
}

bool setup_note_lost_key(App *app) {
    Store *store = &app->store;
    store->key_is_lost = app_has(app, OPT_NEW_KEY);
    if (!store->key_is_lost || !store_has(store, FILE_KEY, ""))
        return true;
    return app_refuse(
        app, ERR_NEW_KEY, "this device has a signing key, so --new-key has nothing to make up for",
        "leave it out; or if the key was stolen, 'grasshopper invite NAME --new-key' replaces it");
}

bool setup_save(App *app, StoredMatch *match) {
    AUTO(Txn) txn = {0};
    if (!setup_check_mentions(app, stored_header(match)) || !app_begin(app, &txn) ||
        !txn_start(&txn, match, app_value(app, OPT_NAME), &app->error))
        return false;
    if (!person_note_start(&txn, match, false, &app->error)) {
        txn_end(&txn);
        app_warn(app, "saved, but the routes are not remembered: %s", app->error.message);
    }
    return true;
}

bool setup_check_only_rematch(App *app, const char *id, const char *except) {
    char other[NAME_SIZE];
    if (!next_game_find_live(&app->store, id, except, other, &app->error))
        return false;
    if (other[0] && app_is_interactive(app))
        return app_ask(app, "There is a rematch already, %s. Start this one too?", other);
    if (other[0])
        app_warn(app, "going ahead, although that game has a rematch already: %s", other);
    return true;
}

/* Routes */

static bool parse_route(const Option *option, Route *route, bool *made_topic, Error *error) {
    if (option->id == OPT_WEBHOOK)
        return route_from_webhook(route, option->value, made_topic, error);
    if (option->id == OPT_MAIL)
        return route_from_address(route, option->value, error);
    if (option->id == OPT_GIT)
        return route_from_repository(route, option->value, error);
    return route_from_folder(route, option->value, error);
}

static bool add_mentions(App *app, Route *route) {
    Mention mention;
    FOR_EACH (option, &app->args.options)
        if (option->id == OPT_MENTION &&
            !(mention_parse(&mention, option->value, &app->error) &&
              mentions_add(&route->mentions, route_type(route), &mention, &app->error)))
            return false;
    return true;
}

bool setup_routes(App *app, RouteWishes *wishes) {
    bool has_chat = false;
    *wishes = (RouteWishes){0};
    FOR_EACH (option, &app->args.options) {
        Route route;
        bool made_topic = false;
        if (!(TARGET_OPTIONS >> option->id & 1))
            continue;
        if (!parse_route(option, &route, &made_topic, &app->error))
            return false;
        if (made_topic)
            wishes->made = route;
        if (route_type(&route)->style.id_letters) {
            has_chat = true;
            if (!add_mentions(app, &route))
                return false;
        }
        if (!routes_add(&wishes->named, &route, &app->error))
            return false;
    }
    if (has_chat || !app_has(app, OPT_MENTION))
        return true;
    error_set(
        &app->error, ERR_USAGE,
        "--mention goes with the --webhook of a chat; Gotify, ntfy and plain JSON ping nobody");
    return FAIL_HINT(
        &app->error,
        "if the URL is a chat's, put its style before it, as in rocketchat+https://...");
}

bool setup_check_mentions(App *app, const Header *header) {
    Mention mention;
    FOR_EACH (option, &app->args.options)
        if (option->id == OPT_MENTION && mention_parse(&mention, option->value, IGNORED) &&
            mention.player[0] && seat_named(header, mention.player) == NOBODY)
            return FAIL(&app->error, ERR_BAD_ROUTE,
                        "--mention names %s, but the players are %s and %s", mention.player,
                        header->players[WHITE], header->players[BLACK]);
    return true;
}

bool setup_choose_routes(App *app, const Routes *routes, const Routes *named, const char *lister,
                         Routes *chosen) {
    bool known = routes->count > 0;
    *chosen = *routes;
    if (named->count > 0 || app->args.count > 0)
        chosen->count = 0;
    for (size_t i = 0; known && i < named->count; i++) {
        size_t index = routes_index(routes, &named->items[i]);
        known = index < routes->count && routes_add(chosen, &routes->items[index], &app->error);
    }
    for (int i = 0; known && i < app->args.count; i++) {
        int64_t number;
        known = parse_number(app->args.words[i], (int64_t)routes->count, &number) && number > 0 &&
                routes_add(chosen, &routes->items[number - 1], &app->error);
    }
    if (known)
        return true;
    return app_refuse(app, ERR_BAD_ROUTE, "there is no such route",
                      formatted("'grasshopper %s' shows the routes and their numbers", lister));
}

bool setup_guest_route(App *app, Route *route) {
    const char *address = app_value(app, OPT_MAIL);
    if (!address)
        return FAIL(&app->error, ERR_USAGE, "--guest needs the guest's address: --mail ADDRESS");
    return route_from_address(route, address, &app->error);
}

bool setup_wishes(App *app, RouteWishes *wishes) {
    const char *reply = app_value(app, OPT_REPLY_TO);
    if (!setup_routes(app, wishes))
        return false;
    wishes->names_reply = reply;
    wishes->refuses_offer = app_has(app, OPT_NO_REPLY_ROUTE);
    if (!reply && !wishes->made.target[0] && app_has(app, OPT_MAIL))
        reply = settings_text(&app->settings, SETTING_MAIL_FROM);
    Option option = {reply && strstr(reply, "://") ? OPT_WEBHOOK : OPT_MAIL, reply};
    Route route = wishes->made;
    bool lacks_topic = false;
    FOR_EACH (named, &wishes->named)
        if (!route.target[0] && route_has_files(named) && route_is_shareable(named))
            route = *named;
    if (reply && !parse_route(&option, &route, &lacks_topic, &app->error))
        return false;
    if (lacks_topic)
        return FAIL(&app->error, ERR_BAD_ROUTE, "--reply-to needs the topic in an ntfy URL");
    if (route.target[0])
        wishes->reply = route_shared_spec(&route);
    return strlen(wishes->reply.text) <= MAX_REPLY_ROUTE ||
           FAIL(&app->error, ERR_LIMIT, "a reply route has a limit of %d bytes", MAX_REPLY_ROUTE);
}

void setup_tell_topic(App *app, const Route *made) {
    if (made->target[0])
        app_print(app, "\nTo have your phone ring, subscribe in the ntfy app to\n  %s\n",
                  strchr(route_shared_spec(made).text, '+') + 1);
}

/* Links */

bool link_setup_check_page(App *app) {
    if (settings_text(&app->settings, SETTING_LINK_PAGE))
        return true;
    app_print(app,
              "A link opens a page that you publish once. It holds no secret, and no match.\n"
              "From a shell:\n\n"
              "  1. grasshopper link --page > play.html\n"
              "  2. Put that file on any web space with https, and see that it opens there.\n"
              "     'man grasshopper-link' has the steps for GitHub Pages.\n"
              "  3. grasshopper config set link.page https://YOUR-HOST/play.html\n"
              "  4. grasshopper config set link.relay https://ntfy.sh\n\n"
              "With step 4 you send one link once. Without it, you send a link for each move.\n");
    return app_refuse(app, ERR_BAD_SETTING, "link.page is not set",
                      "publish what 'grasshopper link --page' prints, and set its address");
}

bool link_setup_check_one_person(App *app, const char *name, const Address *one,
                                 const Address *other) {
    if (!one->text[0] || !other->text[0] || address_equal(one->text, other->text))
        return true;
    const char *doubt = formatted("the link of %s would open the matches of both %s and %s", name,
                                  one->text, other->text);
    return app_confirm(app, formatted("Careful: %s. Is that one person?", doubt), ERR_BAD_NAME,
                       doubt, "add --yes if that is one person, or use two names");
}

/* Browsers check signatures only on a secure page, and such a page may call only secure servers. */
static bool is_secure(const char *url) {
    static const char *const starts[] = {"https://", "http://127.0.0.1:", "http://localhost:"};
    return scan_any(&url, starts, COUNT_OF(starts));
}

bool link_setup(App *app, LinkKind kind, const char *subject, Link *link) {
    const char *relay = settings_text(&app->settings, SETTING_LINK_RELAY);
    AUTO(Txn) txn = {0};
    if (!app_begin(app, &txn) || !link_load(&app->store, kind, subject, link, &app->error))
        return false;
    Link before = *link;
    if (!link_prepare(link, relay, txn.now, &app->error))
        return false;
    bool has_changed = !link_exists(&before) || !same_text(before.relay, link->relay);
    return !has_changed || link_save(&app->store, link, &app->error);
}

void link_setup_warn(App *app, const Link *link) {
    const char *relay = settings_text(&app->settings, SETTING_LINK_RELAY);
    if (relay && link_has_relay(link) && !strstr(relay, link->relay))
        app_warn(app,
                 "this link stays with %s; to move it to link.relay, sync, and then --revoke it",
                 link_public_relay(link).text);
    if (!is_secure(settings_text(&app->settings, SETTING_LINK_PAGE)))
        app_warn(app, "link.page is no https address, so a phone will not open this link");
    if (link_has_relay(link) && !is_secure(link_public_relay(link).text))
        app_warn(app, "the link's ntfy server is no https address, so browsers will refuse it");
}

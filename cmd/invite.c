/* Starting a match with someone elsewhere: invite, accept, decline; and code. */
#include <sodium.h>
#include <string.h>

#include "cmd/cli/act.h"
#include "cmd/cli/setup.h"
#include "cmd/commands.h"
#include "cmd/view/state.h"
#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "store/match/delivery.h"
#include "store/match/txn.h"
#include "store/route/contact.h"

/* The invited player opens unless told otherwise, and so can play at once. */
static bool choose_colour(App *app, Side *seat) {
    const char *colour = args_value(&app->args, OPT_AS);
    *seat = BLACK;
    if (colour && strcmp(colour, "random") == 0)
        *seat = (Side)randombytes_uniform(2);
    else if (colour && !side_parse(colour, seat))
        return FAIL(&app->error, ERR_USAGE, "--as takes white, black or random, not '%.40s'",
                    colour);
    return true;
}

/* The reply route is what --reply-to names; or else a topic that was made up for this match; or
 * else, for a match by mail, the address that the opponent will see anyway. */
static bool choose_reply_route(App *app, const Route *made, RouteText *shared) {
    const char *named = args_value(&app->args, OPT_REPLY_TO);
    const char *own = settings_text(&app->settings, SETTING_MAIL_FROM);
    Route route = *made;
    bool made_topic = false;
    if (!named && !made->target[0] && args_has(&app->args, OPT_MAIL))
        named = own;
    if (named &&
        !(strstr(named, "://") ? route_from_webhook(&route, named, &made_topic, &app->error)
                               : route_from_address(&route, named, &app->error)))
        return false;
    if (made_topic)
        return FAIL(&app->error, ERR_BAD_ROUTE, "--reply-to needs the topic in an ntfy URL");
    if (route.target[0])
        *shared = route_shared_spec(&route);
    return strlen(shared->text) <= MAX_REPLY_ROUTE ||
           FAIL(&app->error, ERR_LIMIT, "a reply route has a limit of %d bytes", MAX_REPLY_ROUTE);
}

static bool seat_players(App *app, Header *header, const char *invited) {
    const char *own = setup_own_name(app);
    if (!own[0]) {
        error_set(&app->error, ERR_BAD_NAME, "an invitation needs your name, and USER is not set");
        return FAIL_HINT(&app->error, "set it once: grasshopper config set name YOURS");
    }
    return choose_colour(app, &header->host) && setup_player(app, header, header->host, own) &&
           setup_player(app, header, opponent(header->host), invited);
}

/* Without routes of its own, an invitation goes the way that the last match with that name went. */
static bool recall(App *app, const char *invited, Routes *routes, Ledger *ledger) {
    Contact contact;
    if (app->args.given & (ROUTE_OPTIONS | OPTION(REPLY_TO)))
        return true;
    if (!contact_load(&app->store, invited, &contact, &app->error))
        return false;
    ledger->shared = contact.shared;
    if (contact.guest.text[0])
        ledger->guest = (Guest){.address = contact.guest, .secret = id_random()};
    return routes_add_all(routes, &contact.routes, &app->error);
}

bool cmd_invite(App *app) {
    const char *invited = app->args.words[0];
    Header header;
    Routes routes;
    Route made = {0};
    Ledger ledger = {0};
    if (!app_load_settings(app) || !setup_header(app, &header) ||
        !seat_players(app, &header, invited) ||
        !default_routes_load(&app->store, &routes, &app->error) ||
        !setup_routes(app, &routes, &made) || !recall(app, invited, &routes, &ledger))
        return false;
    bool known_guest = ledger.guest.address.text[0],
         guest = known_guest || args_has(&app->args, OPT_GUEST);
    if (guest ? !known_guest && !setup_guest(app, &ledger)
              : !choose_reply_route(app, &made, &ledger.shared))
        return false;
    header.kind = guest ? MATCH_GUEST : MATCH_REMOTE;
    if (!setup_open(app, &header, &routes, &ledger))
        return false;
    if (guest && !txn_remember_opponent(&(Txn){&app->store}, &app->file, &app->error))
        app_warn(app, "saved, but the address is not remembered: %s", app->error.message);
    if (!act_announce(app))
        return false;
    if (guest)
        buffer_add(&app->out,
                   "Your guest answers by mail. Take that in with 'grasshopper sync', or\n"
                   "pipe the mail to 'grasshopper receive'.\n");
    setup_tell_topic(app, &made);
    return true;
}

/* Answers */

static bool is_invitation(const StoredMatch *file) {
    return file->copy.game.phase == PHASE_INVITED;
}

static bool is_invitation_to_us(const StoredMatch *file) {
    return is_invitation(file) && stored_awaits_us(file);
}

/* A rematch keeps the routes of the match before it, if it comes from the same key. */
static bool inherit(App *app, Routes *routes) {
    const Header *header = &app->file.copy.log.header;
    StoredMatch earlier = {0};
    Error absent;
    bool ok = true;
    if (header->follows[0] && store_load_by_id(&app->store, header->follows, &earlier, &absent) &&
        role_seat(earlier.role) != NOBODY &&
        strcmp(earlier.copy.signatures[opponent(role_seat(earlier.role))].key.text,
               header->host_key) == 0) {
        ledger_routes(&earlier.ledger, routes);
        ok = !header->continues || shelf_supersede(&app->store, &earlier, app->now, &app->error);
    }
    stored_release(&earlier);
    return ok;
}

/* So does any invitation from a known key, unless the command names routes. */
static bool recall_inviter(App *app, Routes *routes) {
    const Header *header = &app->file.copy.log.header;
    Contact contact;
    return (app->args.given & (ROUTE_OPTIONS | OPTION(NO_REPLY_ROUTE))) ||
           (contact_load(&app->store, header->players[header->host], &contact, &app->error) &&
            (strcmp(contact.key.text, header->host_key) != 0 ||
             routes_add_all(routes, &contact.routes, &app->error)));
}

static bool adopt_routes(App *app, Route *made) {
    StoredMatch *file = &app->file;
    Routes routes;
    if (!default_routes_load(&app->store, &routes, &app->error) || !inherit(app, &routes) ||
        !recall_inviter(app, &routes) || !setup_routes(app, &routes, made) ||
        !choose_reply_route(app, made, &file->ledger.shared))
        return false;
    for (size_t i = 0; i < routes.count; i++)
        if (!delivery_add_route(file, &routes.items[i], &app->error))
            return false;
    if (args_has(&app->args, OPT_NO_REPLY_ROUTE))
        file->ledger.offered.text[0] = '\0';
    return delivery_adopt_offered(file, &app->error);
}

bool cmd_accept(App *app) {
    Entry entry = {.kind = ENTRY_ACCEPT};
    Route made = {0};
    if (!app_load_settings(app) || !act_begin(app, args_shift(&app->args), is_invitation_to_us) ||
        !act_seat(app, &entry.seat) || !act_add(app, entry) || !adopt_routes(app, &made) ||
        !shelf_save_ledger(&app->store, &app->file, app->now, &app->error) ||
        !txn_remember_opponent(&(Txn){&app->store}, &app->file, &app->error) || !act_finish(app))
        return false;
    setup_tell_topic(app, &made);
    return true;
}

bool cmd_decline(App *app) {
    Entry entry = {.kind = ENTRY_DECLINE};
    return act_begin(app, args_shift(&app->args), is_invitation) && act_seat(app, &entry.seat) &&
           act_add(app, entry) && act_finish(app);
}

static bool has_code(const StoredMatch *file) {
    return stored_is_remote(file) && stored_is_live(file);
}

bool cmd_code(App *app) {
    const StoredMatch *file = &app->file;
    Buffer code = {0};
    bool ok =
        pick_match(app, args_shift(&app->args), has_code) &&
        stored_write_turn(file, &app->store,
                          args_has(&app->args, OPT_ALL) ? (TurnScope){TURN_WHOLE} : TURN_LATEST,
                          &code, &app->error);
    if (ok) {
        buffer_add(&app->out, code.data);
        app_reply(app, state_full(file));
        json_set_buffer(app->reply, "code", &code);
    }
    buffer_release(&code);
    return ok;
}

/* Setting up a match from the command line: the SETUP and ROUTE options, which several commands
 * share, and making a link. */
#ifndef CMD_CLI_SETUP_H
#define CMD_CLI_SETUP_H

#include "cmd/cli/app.h"
#include "store/match/person.h"
#include "store/match/routing.h"

/* Leaves `*position` alone without --position. */
bool setup_position(App *app, Position *position);

/* A header with the set-up of the options, but no players yet. */
bool setup_header(App *app, Header *header);

/* In a local match, "computer" or "computer:LEVEL" seats the engine. */
bool setup_player(App *app, Header *header, Side seat, const char *name);

/* The setting `name`, else the login name, else empty. Settings must have been loaded. */
const char *setup_own_name(const App *app);

/* Whether it is a first invitation that waits for the user, and has another name than theirs. */
bool setup_is_for_other_name(const App *app, const StoredMatch *match);

/* Takes account of --new-key, and refuses it where the store has a key. */
bool setup_note_lost_key(App *app);

/* Sets `wishes` to the routes that the options name, making up an ntfy topic where a URL has none.
 */
bool setup_routes(App *app, RouteWishes *wishes);

/* The same with our reply route. That is what --reply-to names; or else a topic that was made up;
 * or else, for a match by mail, the address that the opponent will see anyway. */
bool setup_wishes(App *app, RouteWishes *wishes);

/* Refuses a --mention for somebody who does not play that match, and so would never be pinged. */
bool setup_check_mentions(App *app, const Header *header);

/* Of `routes`, those that the command names: by number in its words, or in `named` as they were
 * added; or with neither, all. `lister` is the command that shows the numbers. */
bool setup_choose_routes(App *app, const Routes *routes, const Routes *named, const char *lister,
                         Routes *chosen);

/* The first --mail, which --guest is about. */
bool setup_guest_route(App *app, Route *route);

/* Where a live match other than `except` follows the one with that id, a person is asked whether
 * they want another, and a script is warned. */
bool setup_check_only_rematch(App *app, const char *id, const char *except);

/* Saves a new match as txn_start does, under --name, and remembers its routes for the opponent. */
bool setup_save(App *app, StoredMatch *match);

/* A topic that we made up is shown this once, since nobody could subscribe to it otherwise. */
void setup_tell_topic(App *app, const Route *made);

/* Links. Settings must have been loaded. */

/* Fails without link.page, and says how to publish the page. */
bool link_setup_check_page(App *app);

/* A link opens all the matches under its guest's name. So if one name has two addresses, the user
 * must confirm that they are one person, on a terminal or by --yes. */
bool link_setup_check_one_person(App *app, const char *name, const Address *one,
                                 const Address *other);

/* Loads the link, or makes it, and gives it link.relay as link_prepare does. */
bool link_setup(App *app, LinkKind kind, const char *subject, Link *link);

/* Warns of whatever would keep a phone from using the link as the user expects. */
void link_setup_warn(App *app, const Link *link);

#endif

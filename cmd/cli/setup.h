/* The SETUP and ROUTE options, which several commands share. */
#ifndef CMD_CLI_SETUP_H
#define CMD_CLI_SETUP_H

#include "cmd/cli/app.h"

/* The position of --position, or else of MATCH, which is then in `app->file`. Opens the store. */
bool setup_match_or_position(App *app, const char *command, Position *position);

/* Leaves `*position` alone without --position. */
bool setup_position(App *app, Position *position);

/* A header with the set-up that the options ask for, still without players. */
bool setup_header(App *app, Header *header);

/* In a local match, "computer" or "computer:LEVEL" seats the engine. */
bool setup_player(App *app, Header *header, Side seat, const char *name);

/* The setting `name`, else the login name, else empty. Settings must have been loaded. */
const char *setup_own_name(const App *app);

/* Adds the routes that the options name. Where an ntfy topic had to be made up, that route is also
 * copied to `made`, unless `made` is NULL. */
bool setup_routes(App *app, Routes *routes, Route *made);

/* Makes the first --mail the guest. */
bool setup_guest(App *app, Ledger *ledger);

/* Takes the lock and saves `app->file` as a new match, under --name or a free name after `wanted`.
 * Its routes will be told of the start. */
bool setup_create(App *app, const char *wanted, const Routes *routes);

/* Starts `app->file` from a header that lacks only the host's key, and goes on as setup_create. */
bool setup_open(App *app, Header *header, const Routes *routes, const Ledger *ledger);

/* A topic that we made up is shown this once, since nobody could subscribe to it otherwise. */
void setup_tell_topic(App *app, const Route *made);

#endif

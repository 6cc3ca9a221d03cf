/* What goes with answering another store's invitation. */
#ifndef CMD_CLI_ACCEPTANCE_H
#define CMD_CLI_ACCEPTANCE_H

#include "cmd/cli/app.h"
#include "store/match/txn.h"

/* Gives the match its routes, and remembers them for the person. `made` is as in setup_routes. */
bool acceptance_set_up(App *app, Txn *txn, StoredMatch *match, Route *made);

/* Gives a match that is turned down the routes that its inviter has already, and no new one. */
bool acceptance_route_refusal(App *app, StoredMatch *match);

/* Adds the sources that accepting would bring: the route that is offered, and the sender's. */
bool acceptance_add_sources(App *app, const StoredMatch *match, Names *specs);

#endif

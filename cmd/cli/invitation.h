/* Telling an inviter how the invitation gets to the other player, and their answer back. */
#ifndef CMD_CLI_INVITATION_H
#define CMD_CLI_INVITATION_H

#include "cmd/cli/app.h"
#include "store/match/stored_match.h"

/* Whether a route has taken it to where they will find it. */
bool invitation_is_carried(App *app, const StoredMatch *match);

void invitation_explain(App *app, const StoredMatch *match, bool by_hand);

#endif

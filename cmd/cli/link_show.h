/* Handing the user a link. Both of these add it to the reply, and need the heavy libraries. */
#ifndef CMD_CLI_LINK_SHOW_H
#define CMD_CLI_LINK_SHOW_H

#include "cmd/cli/app.h"
#include "store/match/stored_match.h"

/* Prints it with what its holder needs to know. `match` is as in link_add_url. */
typedef bool LinkShower(App *app, const Link *link, const StoredMatch *match);
LinkShower link_show;

/* Only the address, and with --qr its code. */
bool link_print_url(App *app, const Buffer *url);

#endif

/* What `link` and `invite` need to hand out a link. Settings must have been loaded. */
#ifndef CMD_CLI_LINK_SETUP_H
#define CMD_CLI_LINK_SETUP_H

#include "cmd/cli/app.h"
#include "store/people/link.h"

/* Fails without link.page, and says how to publish the page. */
bool link_setup_check_page(App *app);

/* A link goes by its guest's name, so two addresses under one name need the user's word: on a
 * terminal, or by --yes. */
bool link_setup_check_one_person(App *app, const char *name, const Address *one,
                                 const Address *other);

/* Loads the link, or makes it, and gives it link.relay as link_prepare does. */
bool link_setup(App *app, LinkKind kind, const char *subject, Link *link);

#endif

/* Revoking a link, for `link` and `event link`. */
#ifndef CMD_SYNC_LINK_REVOKING_H
#define CMD_SYNC_LINK_REVOKING_H

#include "cmd/cli/app.h"
#include "store/people/link.h"

/* Tells the link's page and the user, and adds to the reply. */
bool link_revoke_and_tell(App *app, LinkKind kind, const char *subject);

#endif

/* The two ways in which a guest's taps can be lost: a relay forgets them while nothing is fetched,
 * or their link is revoked. Either way the guest's clock starts anew, and the user is told. */
#ifndef CMD_SYNC_LOST_TAPS_H
#define CMD_SYNC_LOST_TAPS_H

#include "cmd/cli/app.h"
#include "store/people/link.h"

#define CLOCK_STARTS_ANEW "%s: your guest's clock starts anew, since %s."

/* Notes that the taps of a guest's link were read to their end, from that time on. */
bool link_note_fetch(App *app, const Link *link, Time time);

/* Revokes the link, tells its page and the user, and adds to the reply. */
bool link_revoke_and_tell(App *app, LinkKind kind, const char *subject);

#endif

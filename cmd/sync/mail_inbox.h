/* Takes mail into the inbox: the turn codes and taps in it, guests' replies, and bounces. Its entry
 * points are in inbox.h. */
#ifndef CMD_SYNC_MAIL_INBOX_H
#define CMD_SYNC_MAIL_INBOX_H

#include "cmd/transport/mail/parse.h"

/* The id, or its start, of the match whose mail has come back. */
bool bounce_find_match(const Mail *mail, Id *id);

#endif

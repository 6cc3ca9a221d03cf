/* Takes in mail: the turn codes in it, guests' replies, and bounces. */
#ifndef CMD_POST_MAIL_INBOX_H
#define CMD_POST_MAIL_INBOX_H

#include "cmd/post/inbox.h"

/* As inbox_take_codes, for a mail or an mbox. */
bool inbox_take_mail(Inbox *inbox, const char *bytes, size_t length);

#endif

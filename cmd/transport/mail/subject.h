/* A mail's subject. To a player it opens with what a phone's list of mails should show, and ends
 * with a tag that names the match, which for a guest is the token. */
#ifndef CMD_TRANSPORT_MAIL_SUBJECT_H
#define CMD_TRANSPORT_MAIL_SUBJECT_H

#include "cmd/view/message.h"

#define SUBJECT_TAG "[#"

/* `token` is NULL unless the mail goes to the guest. */
void subject_add(Buffer *out, const Message *message, const char *token);

#endif

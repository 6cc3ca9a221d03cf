/* Telling mail that a machine sent from mail that a person wrote. Few machines say so in the
 * standard way, so each kind is known by several signs. */
#ifndef CMD_TRANSPORT_MAIL_ROBOT_H
#define CMD_TRANSPORT_MAIL_ROBOT_H

#include <gmime/gmime.h>

#include "cmd/transport/mail/mail.h"

/* Sets `automatic`, `returned` and `is_no_failure`, once the rest of the mail has been read. */
void robot_recognise(Mail *mail, GMimeMessage *message);

/* Never NULL. */
const char *header_of(GMimeMessage *message, const char *name);

#endif

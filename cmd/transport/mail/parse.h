/* Decoding mail, in any of the forms that MIME allows. */
#ifndef CMD_TRANSPORT_MAIL_PARSE_H
#define CMD_TRANSPORT_MAIL_PARSE_H

#include "cmd/transport/mail/mail.h"

/* Whether the text begins as a mail or an mbox does. */
bool looks_like_mail(const char *text);

/* Visits each mail in `bytes`, which has a NUL after it, until a visit returns false. What is no
 * mail is passed over. A visit may cut up `words`. */
bool mail_each(const char *bytes, size_t length, bool (*visit)(void *context, Mail *mail),
               void *context);

/* For a visit that has moved the mail elsewhere, and left {0} in its place. */
void mail_release(Mail *mail);
#define RELEASE_Mail mail_release

/* Call before any other use of GMime. */
void mail_start_library(void);

#endif

/* A mail that has arrived, decoded to the few things that we look at. All text is UTF-8. */
#ifndef CMD_POST_MAIL_PARSE_H
#define CMD_POST_MAIL_PARSE_H

#include "core/protocol/crypto.h"
#include "core/text/address.h"

typedef struct {
    Id id;        /* the same for every copy of the mail */
    Address from; /* empty where it has not exactly one sender */
    Time date;    /* 0 where it has none */
    Buffer message_id;
    Buffer thread;  /* the subject and the reply headers, where a guest's token is */
    bool automatic; /* no person wrote it */

    Buffer words; /* its own body as plain text, without what is attached */
    Buffer all;   /* the text of all its parts, attached mail included */

    const char *excess; /* the limit that it passes, so that it was not read in full; or NULL */
    bool is_game_mail;  /* in that case: whether it seems meant for us */

    bool bounce;
    Buffer report; /* a bounce's words for machines, if it has any */
} Mail;

/* Whether the text begins as a mail or an mbox does. */
bool looks_like_mail(const char *text);

/* Visits each mail in `bytes`, which has a NUL after it, until a visit returns false. What is no
 * mail is passed over. `all` has failed if any of the mail has; a visit may cut up `words`. */
bool mail_each(const char *bytes, size_t length, bool (*visit)(void *context, Mail *mail),
               void *context);

/* Call before any other use of GMime. */
void mail_start_library(void);

#endif

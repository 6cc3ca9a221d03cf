#ifndef CMD_TRANSPORT_MAIL_PARSE_H
#define CMD_TRANSPORT_MAIL_PARSE_H

#include "core/base/sizes.h"
#include "core/protocol/crypto.h"
#include "core/text/address.h"

/* A mail that has arrived, decoded to the few things that we look at. All text is UTF-8. */

/* Whether it is a mail system's word on another mail. With PERHAPS, it is if no player wrote it. */
typedef enum { RETURNED_NO, RETURNED_PERHAPS, RETURNED_YES } Returned;

typedef struct {
    Id id;        /* the same for every copy of the mail, and in every release */
    Address from; /* empty where it has not exactly one sender */
    char sender_name[PLAYER_SIZE];
    Time date;     /* its sender's word; 0 where it has none */
    Time received; /* that of the last server that it passed; or 0 */
    Buffer message_id;
    Buffer thread;  /* the subject and the reply headers, where a guest's token is */
    bool automatic; /* no person wrote it */

    Buffer words; /* its own body as plain text, without what is attached */
    bool has_struck_text;
    Buffer all; /* the text of all its parts, attached mail included */

    const char *excess; /* the limit that it passes, so that it was not read in full; or NULL */
    bool is_game_mail;  /* in that case: whether it seems meant for us */

    Returned returned;
    bool is_no_failure; /* it only warns of a delay, or tells of success */
    Buffer report;      /* its words for machines, if it has any */
} Mail;

/* Decoding mail, in any of the forms that MIME allows. */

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

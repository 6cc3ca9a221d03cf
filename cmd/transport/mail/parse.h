/* Decoding mail that has arrived, in any of the forms that MIME allows, to the few things that we
 * look at. That includes telling whether a person or a machine wrote it. */
#ifndef CMD_TRANSPORT_MAIL_PARSE_H
#define CMD_TRANSPORT_MAIL_PARSE_H

#include "core/protocol/crypto.h"
#include "core/text/address.h"

/* Whether a mail is a mail system's report on another mail. With RETURNED_PERHAPS, it is one unless
 * a player has written it. */
typedef enum { RETURNED_NO, RETURNED_PERHAPS, RETURNED_YES } Returned;

/* All its text is UTF-8. */
typedef struct {
    Id id;        /* the same for every copy of the mail, and in every release */
    Address from; /* empty unless it has exactly one sender */
    char sender_name[PLAYER_SIZE];
    Time date;     /* as its sender gives it; or 0 */
    Time received; /* as the last server that it passed gives it; or 0 */
    Buffer message_id;
    Buffer thread;  /* the subject and the reply headers, where a guest's token is */
    bool automatic; /* no person wrote it */

    Buffer words;         /* its own body as plain text, without what is attached */
    bool has_struck_text; /* its writer has put a line through some of their own words */
    Buffer all;           /* the text of all its parts, attached mail included */

    const char *excess; /* the limit that it passes, so that it was not read in full; or NULL */
    bool is_game_mail;  /* in that case: whether it seems meant for us */

    Returned returned;
    bool is_no_failure; /* the report only warns of a delay, or tells of success */
    Buffer report;      /* the report's part for machines, if it has one */
} Mail;

/* Whether the text begins as a mail or an mbox does. */
bool looks_like_mail(const char *text);

/* Visits each mail in `bytes`, which has a NUL after it, until a visit returns false. What is no
 * mail is passed over. A visit may cut up `words`. */
bool mail_each(const char *bytes, size_t length, bool (*visit)(void *context, Mail *mail),
               void *context);

/* For a visit that has kept the mail, by moving it elsewhere and leaving {0} in its place. */
void mail_release(Mail *mail);
#define RELEASE_Mail mail_release

/* Call before any other use of GMime. */
void mail_start_library(void);

/* The id, or its start, of the match whose mail has come back. */
bool bounce_find_match(const Mail *mail, Id *id);

#endif

/* The words of a mail: its subject, and its body as plain text and as HTML. */
#ifndef CMD_POST_MAIL_COMPOSE_H
#define CMD_POST_MAIL_COMPOSE_H

#include "cmd/post/notice.h"
#include "core/guest/quote.h"

/* These two are how game mail is found in a mailbox. Both stores make the same Message-ID for an
 * entry, so its domain is nobody's. */
#define MESSAGE_ID_DOMAIN "grasshopper.invalid"

/* Set what comes before the gap; end with draft_release. */
typedef struct {
    const Notice *notice;
    const char *from;  /* the address that a guest's links lead to */
    const char *token; /* NULL unless the mail goes to the guest */
    const char *code;  /* may be empty */
    const char *picture_id;

    Buffer subject, text, html;
} Draft;

bool draft_write(Draft *draft, Error *error);
void draft_release(Draft *draft);

#endif

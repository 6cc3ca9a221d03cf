#ifndef CMD_TRANSPORT_MAIL_COMPOSE_H
#define CMD_TRANSPORT_MAIL_COMPOSE_H

#include "cmd/view/message.h"
#include "core/guest/quote.h"

/* A mail's subject. To a player it opens with what a phone's list of mails should show, and ends
 * with a tag that names the match, which for a guest is the token. */

#define SUBJECT_TAG "[#"

/* `token` is NULL unless the mail goes to the guest. */
void subject_add(Buffer *out, const Message *message, const char *token);

/* The words of a mail: its subject, and its body as plain text and as HTML. */

/* Game mail is found in a mailbox by this, or by SUBJECT_WORD. Both stores make the same Message-ID
 * for an entry, so its domain is nobody's. */
#define MESSAGE_ID_DOMAIN "grasshopper.invalid"

/* The Content-ID of the board. */
#define PICTURE_ID "board@" MESSAGE_ID_DOMAIN

/* A reply may quote these, so openings.c knows them too. */
#define MOVES_TITLE "Legal moves:"
#define BUTTONS_TITLE "Tap a move, then send the mail:"
#define LINK_TITLE "Or play in your browser. Whoever has this link has your seat:"
#define LINK_BUTTON "Open the board in your browser"

/* Set what comes before the gap; end with draft_release. */
typedef struct {
    const Message *message;
    const char *from;  /* the address that a guest's links lead to */
    const char *token; /* NULL unless the mail goes to the guest */
    const char *code;  /* may be empty */
    const char *link;  /* the guest's; may be empty */

    Buffer subject, text, html;
} Draft;

void draft_write(Draft *draft);
void draft_release(Draft *draft);
#define RELEASE_Draft draft_release

#endif

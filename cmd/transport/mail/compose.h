/* Writing a mail: its subject, and its body as plain text and as HTML.
 *
 * A subject to a player opens with what a phone's list of mails should show. It ends with a tag
 * that names the match, which for a guest is the token. */
#ifndef CMD_TRANSPORT_MAIL_COMPOSE_H
#define CMD_TRANSPORT_MAIL_COMPOSE_H

#include "cmd/view/message.h"
#include "core/guest/quote.h"

#define SUBJECT_TAG "[#"

/* Game mail is found in a mailbox by this, or by SUBJECT_WORD. Both stores make the same Message-ID
 * for an entry, so the domain belongs to neither. */
#define MESSAGE_ID_DOMAIN "grasshopper.invalid"

/* The Content-ID of the board. */
#define PICTURE_ID "board@" MESSAGE_ID_DOMAIN

/* A reply may quote these, so the reader of replies must know them too. */
#define MOVES_TITLE "Legal moves:"
#define BUTTONS_TITLE "Tap a move, then send the mail:"
#define LINK_TITLE "Or play in your browser. Anyone with this link can move for you:"
#define LINK_BUTTON "Open the board in your browser"

/* Set the members before the gap, and draft_write sets the rest. */
typedef struct {
    const Message *message;
    const char *from;  /* the user's address, to which a guest's buttons reply */
    const char *token; /* empty unless the mail goes to a guest */
    Buffer code;       /* the turn code; may be empty */
    Buffer link;       /* the guest's link; may be empty */

    const Header *header; /* of the message's match; NULL if it has none */
    const Game *game;
    char *subject;
    Buffer text, html;
    Buffer picture; /* the board as a PNG; may be empty */
} Draft;

void draft_write(Draft *draft);
void draft_release(Draft *draft);
#define RELEASE_Draft draft_release

#endif

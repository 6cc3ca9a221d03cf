/* A notice as one message in a webhook's style (store/people/kind.h): within the service's limit,
 * and with its markup defused. */
#ifndef CMD_VIEW_CHAT_H
#define CMD_VIEW_CHAT_H

#include "cmd/view/message.h"

/* A turn code of this length, which one entry never passes, fits a message in any style but
 * Discord's. */
enum { CHAT_CODE_LIMIT = 3600 };

/* The users whom a message pings. */
typedef struct {
    Mention items[2];
    size_t count;
} Pings;

Pings chat_pings(const Route *route, const Message *message);

/* In the style's own form. The second puts a space after each. */
const char *chat_mention(const WebhookStyle *style, const Mention *mention);
void chat_add_mentions(Buffer *out, const WebhookStyle *style, const Pings *pings);

/* Adds the message to what `out` holds, and ends it with `code` unless that is empty. To fit, it
 * gives up first the board, then earlier moves, then the ends of remarks, and never any of the
 * code. Returns whether all of it fitted. */
bool chat_compose(Buffer *out, const WebhookStyle *style, const Message *message, const char *code);

#endif

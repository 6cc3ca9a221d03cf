/* The ids by which the mails of a match form one thread. They follow from the match alone. */
#ifndef CMD_TRANSPORT_MAIL_THREAD_H
#define CMD_TRANSPORT_MAIL_THREAD_H

#include "cmd/view/message.h"
#include "core/guest/token.h"

/* Empty unless the mail goes to a guest. */
TokenText thread_token(const Message *message);

/* Without its angle brackets. A bounce names the match by it, and a guest's reply brings back the
 * token in it. */
const char *thread_message_id(const Message *message);

typedef struct {
    const char *parent, *references; /* the values of In-Reply-To and References */
} Thread;

/* For any mail about a match but the first. */
Thread thread_of(const Message *message);

#endif

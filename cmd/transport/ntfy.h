/* Reading what an ntfy server has answered, which is one message to a line. These parts of ntfy.c
 * touch no file and no network, so they can be fuzzed.
 *
 * One cursor serves a whole relay. Its first line has a hash of the topics that were last read, and
 * the id of the message up to which they have been dealt with. Below that is a sorted list of the
 * messages dealt with, as "ID EXPIRES". The list is needed because a delayed message comes in every
 * answer until it is due, and because all messages come again when the topics change. */
#ifndef CMD_TRANSPORT_NTFY_H
#define CMD_TRANSPORT_NTFY_H

#include "cmd/transport/post.h"

/* The id of the message after which to ask, or "" for all. It has only letters and digits. */
const char *ntfy_cursor_since(Topics topics, const char *cursor);

/* Hands `fetch` the new messages, the earliest first, and gives it the next cursor. Cuts up
 * `answer`, which may be NULL. */
void ntfy_answer_take(Fetch *fetch, char *answer, Time now);

/* Whether the answer has a message that the cursor does not know. Cuts up `answer`. */
bool ntfy_answer_has_news(const char *cursor, char *answer);

#endif

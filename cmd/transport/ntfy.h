#ifndef CMD_TRANSPORT_NTFY_H
#define CMD_TRANSPORT_NTFY_H

#include "cmd/transport/http.h"
#include "cmd/transport/post.h"

/* What writing to ntfy and reading from it share. */

/* As http_perform, and knows what ntfy's refusals mean. */
bool ntfy_perform(Post *post, HttpRequest *request, Outcome *outcome);

/* What an ntfy server has answered, a message to a line, and the cursor that tells which are new.
 * Nothing here touches a file or the network.
 *
 * The cursor serves the whole relay. Its first line is a hash of the topics last asked about, and
 * the id of a message up to which those have been dealt with. Below it is a sorted list of the
 * messages dealt with, each with the time at which the relay forgets it: those that are still to be
 * shown come in every answer, and all come again when the topics change. */

typedef struct {
    char text[40];
} NtfyId;

/* The message after which to ask; empty for all. It has only letters and digits. */
NtfyId ntfy_cursor_since(Topics topics, const char *cursor);

/* Hands `fetch` the new messages, the earliest first, and gives it the next cursor. Cuts up
 * `answer`, which may be NULL. */
void ntfy_answer_take(Fetch *fetch, char *answer, Time now);

/* Whether it has a message that the cursor does not know. Cuts up `answer`. */
bool ntfy_answer_has_news(const char *cursor, char *answer);

#endif

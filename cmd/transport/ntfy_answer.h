/* Reading what an ntfy server has answered, which is one message to a line. This touches no file
 * and no network, so it can be fuzzed.
 *
 * Every poll asks for all that the relay has, so that it sees our own messages too. One cursor
 * serves a whole relay: a sorted list of the messages that have been dealt with, as "ID EXPIRES".
 */
#ifndef CMD_TRANSPORT_NTFY_ANSWER_H
#define CMD_TRANSPORT_NTFY_ANSWER_H

#include "cmd/transport/post.h"

/* A text that is too long for one message goes in parts. Each begins with a line
 * "part NAME NUMBER COUNT", where the name is the start of a hash of the whole text. */
enum { PART_NAME_DIGITS = 12, MAX_PARTS = 1000 };

/* Hands `fetch` the new messages, and gives it the marks and the next cursor. Cuts up `answer`,
 * which may be NULL. False where a line is not the relay's usual, as when it has broken off. */
bool ntfy_answer_take(Fetch *fetch, char *answer, Time now);

/* Adds the ids of the answer's messages. Cuts up `answer`. */
void ntfy_answer_add_ids(Names *ids, char *answer);

/* Whether a fetch has dealt with all of those. */
bool ntfy_cursor_has_all(const char *cursor, const Names *ids);

#endif

/* What follows from a link's secret, here and in cmd/page/link.js alike. None of it gives the
 * secret away, so all of it may be shown to a relay. */
#ifndef CORE_LINK_SECRET_H
#define CORE_LINK_SECRET_H

#include "core/protocol/crypto.h"

enum { SHORT_ID_DIGITS = 8, PROOF_DIGITS = 24 };

typedef struct {
    char text[SHORT_ID_DIGITS + 1];
} ShortId;

typedef struct {
    char text[PROOF_DIGITS + 1];
} Proof;

/* A link's topics on the relay. The store posts to the first and the last, and reads the first two.
 */
typedef enum { TOPIC_STATES, TOPIC_REQUESTS, TOPIC_BELL } LinkTopic;

/* The start of an id. */
ShortId short_id(Id id);

/* The public name by which a request says which link it was made with. */
ShortId secret_name(const Id *secret);

const char *secret_topic(const Id *secret, LinkTopic topic);

/* These three take a topic, or the URL of one. */
bool topic_is_for_states(const char *topic);
bool topic_is_for_requests(const char *topic);
bool topic_is_of_link(const char *topic);

/* Overwrites the secret of any link in the text that plays a seat. */
void secret_blot_out(char *text);

/* The start of the text's HMAC-SHA-256. */
Proof secret_prove(const Id *secret, const char *text);

#endif

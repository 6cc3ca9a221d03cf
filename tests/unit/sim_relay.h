/* An ntfy server in memory, which answers all of the product's HTTP requests. It has ntfy's cache,
 * delayed messages and sequence ids, but no limits and no streaming. */
#ifndef TESTS_UNIT_SIM_RELAY_H
#define TESTS_UNIT_SIM_RELAY_H

#include "core/base/timestamp.h"

#define RELAY_URL "https://relay.test"

/* Starts the relay, or starts it again, with no messages. */
void relay_restart(void);

/* While it cannot be reached, every request fails to connect. */
void relay_set_reachable(bool is_reachable);

/* A number that changes whenever a message is added or taken away, other than by expiring. */
unsigned relay_version(void);

/* Calls `visit` for each message that a poll could get now, on any topic. */
typedef void MessageVisitor(void *context, const char *text, Time expires);
void relay_each(MessageVisitor *visit, void *context);

#endif

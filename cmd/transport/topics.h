/* Topics of one relay, which a single request can ask about. */
#ifndef CMD_TRANSPORT_TOPICS_H
#define CMD_TRANSPORT_TOPICS_H

#include "core/base/names.h"
#include "core/protocol/crypto.h"

typedef struct {
    char *const *specs; /* of routes that differ only in their topic; borrowed */
    size_t count;
} Topics;

/* Visits the routes, which all lead to topics, in as few groups as a URL has room for. */
void topics_each(const Names *specs, void (*visit)(void *context, Topics topics), void *context);

/* What the group's routes have in common. It may hold a login. */
const char *topics_relay(Topics topics);

Id topics_hash(Topics topics);

/* Adds the URL at which the group is read. */
void topics_add_url(Buffer *url, Topics topics);

#endif

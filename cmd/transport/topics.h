/* Groups of topics on one relay. A single request can read a whole group. This needs no libcurl. */
#ifndef CMD_TRANSPORT_TOPICS_H
#define CMD_TRANSPORT_TOPICS_H

#include "core/base/names.h"
#include "core/protocol/crypto.h"

typedef struct {
    char *const *specs; /* of routes that differ only in their topic; borrowed */
    size_t count;
} Topics;

/* Visits the routes, which all lead to topics, in as few groups as a relay allows. Each `turn`
 * begins with another group, since a relay may refuse all but the first. */
void topics_each(const Names *specs, size_t turn, void (*visit)(void *context, Topics topics),
                 void *context);

/* The URL of the group's routes without the topic. It may hold a login. */
const char *topics_relay(Topics topics);

/* Differs for each list of topics. */
Id topics_hash(Topics topics);

/* The URL at which the group is read. See topic_twin. */
const char *topics_url(Topics topics, bool with_twins);

/* The spec that leads to the topic, or to the one whose twin it is; or NULL. */
const char *topics_find(Topics topics, const char *topic);

#endif

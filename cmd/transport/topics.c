#include "cmd/transport/topics.h"

#include "core/text/url.h"

enum { MAX_LIST_BYTES = 6500 }; /* a proxy commonly takes 8 kB of URL */

/* A spec is KIND+BASE/TOPIC, and then perhaps a query. */
typedef struct {
    const char *base, *topic, *query;
} Parts;

static Parts cut(const char *spec) {
    Url url = url_split(spec);
    return (Parts){.base = strchr(spec, '+') + 1, .topic = url.leaf.start, .query = url.query};
}

static bool share_relay(Parts a, Parts b) {
    return a.topic - a.base == b.topic - b.base &&
           memcmp(a.base, b.base, (size_t)(a.topic - a.base)) == 0 && strcmp(a.query, b.query) == 0;
}

/* Moves those that can go with the first to the front, and returns how many they are. */
static size_t gather(char **specs, size_t count) {
    size_t gathered = 0, bytes = 0;
    Parts first = cut(specs[0]);
    for (size_t i = 0; i < count && bytes < MAX_LIST_BYTES; i++) {
        char *spec = specs[i];
        Parts parts = cut(spec);
        if (!share_relay(first, parts))
            continue;
        bytes += (size_t)(parts.query - parts.topic) + 1;
        specs[i] = specs[gathered];
        specs[gathered++] = spec;
    }
    return gathered;
}

void topics_each(const Names *specs, void (*visit)(void *context, Topics topics), void *context) {
    AUTO(Names) left = {0};
    for (size_t i = 0; i < specs->count; i++)
        names_add(&left, specs->items[i]);
    names_sort(&left);
    for (size_t done = 0, count; done < left.count; done += count) {
        count = gather(left.items + done, left.count - done);
        visit(context, (Topics){left.items + done, count});
    }
}

const char *topics_relay(Topics topics) {
    Parts parts = cut(topics.specs[0]);
    return formatted("%.*s%s", (int)(parts.topic - parts.base), parts.base, parts.query);
}

Id topics_hash(Topics topics) {
    Id hash = {""};
    for (size_t i = 0; i < topics.count; i++)
        hash = id_of(formatted("%s%s", hash.text, topics.specs[i]));
    return hash;
}

void topics_add_url(Buffer *url, Topics topics) {
    Parts first = cut(topics.specs[0]);
    buffer_add_bytes(url, first.base, (size_t)(first.query - first.base));
    for (size_t i = 1; i < topics.count; i++) {
        Parts parts = cut(topics.specs[i]);
        buffer_printf(url, ",%.*s", (int)(parts.query - parts.topic), parts.topic);
    }
    buffer_printf(url, "/json%s", first.query);
}

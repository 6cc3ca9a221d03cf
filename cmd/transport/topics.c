#include "cmd/transport/topics.h"

#include "core/text/address.h"

enum { MAX_LIST_BYTES = 6500 }; /* a proxy commonly takes 8 kB of URL */

/* A spec is KIND+BASE/TOPIC, and then perhaps a query. */
typedef struct {
    const char *base, *topic, *query; /* the base ends with its slash */
} Pieces;

static Pieces cut(const char *spec) {
    Url url = url_split(spec);
    const char *base = strchr(spec, '+') + 1, *topic = url.leaf.start;
    return (Pieces){formatted("%.*s", (int)(topic - base), base),
                    formatted("%.*s", (int)(url.query - topic), topic), url.query};
}

/* Moves the specs that can be read with the first to the front, and returns how many they are. */
static size_t gather(char **specs, size_t count) {
    STRING_SCOPE;
    size_t gathered = 0, bytes = 0;
    Pieces first = cut(specs[0]);
    for (size_t i = 0; i < count && bytes < MAX_LIST_BYTES; i++) {
        char *spec = specs[i];
        Pieces pieces = cut(spec);
        if (!same_text(pieces.base, first.base) || !same_text(pieces.query, first.query))
            continue;
        bytes += strlen(pieces.topic) + 1;
        specs[i] = specs[gathered];
        specs[gathered++] = spec;
    }
    return gathered;
}

void topics_each(const Names *specs, void (*visit)(void *context, Topics topics), void *context) {
    AUTO(Names) left = {0};
    FOR_EACH_NAME (spec, specs)
        names_add(&left, spec);
    names_sort(&left);
    for (size_t done = 0, count; done < left.count; done += count) {
        count = gather(left.items + done, left.count - done);
        visit(context, (Topics){left.items + done, count});
    }
}

const char *topics_relay(Topics topics) {
    Pieces first = cut(topics.specs[0]);
    return formatted("%s%s", first.base, first.query);
}

Id topics_hash(Topics topics) {
    STRING_SCOPE;
    Id hash = {""};
    for (size_t i = 0; i < topics.count; i++)
        hash = id_of(formatted("%s%s", hash.text, topics.specs[i]));
    return hash;
}

const char *topics_url(Topics topics) {
    Pieces first = cut(topics.specs[0]);
    AUTO(Buffer) others = {0};
    for (size_t i = 1; i < topics.count; i++)
        buffer_printf(&others, ",%s", cut(topics.specs[i]).topic);
    return formatted("%s%s%s/json%s", first.base, first.topic, buffer_text(&others), first.query);
}

#include "cmd/transport/topics.h"

#include "store/people/route.h"

enum {
    MAX_LIST_BYTES = 6500, /* a proxy commonly takes 8 kB of URL */
    MAX_TOPICS = 100,      /* that ntfy lets one address wake at once */
};

/* A spec is KIND+URL. */
static TopicUrl cut(const char *spec) {
    return topic_url_cut(strchr(spec, '+') + 1);
}

/* The topic and its twin, as a URL lists them. */
static const char *with_twin(const char *topic) {
    const char *twin = topic_twin(topic);
    return same_text(twin, topic) ? topic : formatted("%s,%s", topic, twin);
}

/* Moves the specs that can be read with the first to the front, and returns how many they are. */
static size_t gather(char **specs, size_t count) {
    STRING_SCOPE;
    size_t gathered = 0, topics = 0, bytes = 0;
    TopicUrl first = cut(specs[0]);
    for (size_t i = 0; i < count && topics + 2 <= MAX_TOPICS && bytes < MAX_LIST_BYTES; i++) {
        char *spec = specs[i];
        TopicUrl pieces = cut(spec);
        if (!same_text(pieces.base, first.base) || !same_text(pieces.query, first.query))
            continue;
        const char *listed = with_twin(pieces.topic);
        bytes += strlen(listed) + 1;
        topics += strchr(listed, ',') ? 2 : 1;
        specs[i] = specs[gathered];
        specs[gathered++] = spec;
    }
    return gathered;
}

void topics_each(const Names *specs, size_t turn, void (*visit)(void *context, Topics topics),
                 void *context) {
    AUTO(Names) left = {0};
    struct {
        Topics *items;
        size_t count, capacity;
    } groups = {0};
    FOR_EACH_NAME (spec, specs)
        names_add(&left, spec);
    names_sort(&left);
    for (size_t done = 0, count; done < left.count; done += count) {
        count = gather(left.items + done, left.count - done);
        ARRAY_APPEND(&groups, (Topics){left.items + done, count});
    }
    for (size_t i = 0; i < groups.count; i++)
        visit(context, groups.items[(turn + i) % groups.count]);
    free(groups.items);
}

const char *topics_relay(Topics topics) {
    TopicUrl first = cut(topics.specs[0]);
    return formatted("%s%s", first.base, first.query);
}

Id topics_hash(Topics topics) {
    STRING_SCOPE;
    Id hash = {""};
    for (size_t i = 0; i < topics.count; i++)
        hash = id_of(formatted("%s%s", hash.text, topics.specs[i]));
    return hash;
}

const char *topics_url(Topics topics, bool with_twins) {
    TopicUrl first = cut(topics.specs[0]);
    AUTO(Buffer) list = {0};
    for (size_t i = 0; i < topics.count; i++) {
        const char *topic = cut(topics.specs[i]).topic;
        buffer_printf(&list, i ? ",%s" : "%s", with_twins ? with_twin(topic) : topic);
    }
    return formatted("%s%s/json%s", first.base, buffer_text(&list), first.query);
}

const char *topics_find(Topics topics, const char *topic) {
    for (size_t i = 0; i < topics.count; i++) {
        STRING_SCOPE;
        const char *own = cut(topics.specs[i]).topic;
        if (same_text(own, topic) || same_text(topic_twin(own), topic))
            return topics.specs[i];
    }
    return NULL;
}

#include "tests/unit/sim_relay.h"

#include <ctype.h>
#include <strings.h>

#include "cmd/transport/http.h"
#include "tests/unit/sim_command.h"

#define KEPT_FOR (12 * HOUR)

enum { MOST_MESSAGES = 8192, MOST_TEXT = 8192, NAME_BYTES = 65, HTTP_OK = 200 };

typedef struct {
    char id[16], topic[NAME_BYTES], sequence[NAME_BYTES];
    Time due;
    bool is_replaced;
    char text[MOST_TEXT];
} Cached;

/* It lies in shared memory, since commands post and poll from processes that they fork. They have
 * one process for each host, so no two come here at once. */
typedef struct {
    unsigned version;
    size_t count;
    Cached items[MOST_MESSAGES]; /* in the order of posting */
} Cache;

static Cache *cache;
static bool can_connect = true;

void relay_restart(void) {
    if (!cache)
        cache = shared_memory(sizeof *cache);
    cache->count = 0;
    cache->version++;
}

void relay_set_reachable(bool is_reachable) {
    can_connect = is_reachable;
}

unsigned relay_version(void) {
    return cache->version;
}

static bool is_kept(const Cached *message) {
    return !message->is_replaced && sim_now() < message->due + KEPT_FOR;
}

void relay_each(MessageVisitor *visit, void *context) {
    FOR_EACH (message, cache)
        if (is_kept(message))
            visit(context, message->text, message->due + KEPT_FOR);
}

/* Reading a request */

/* The value in a line "NAME: VALUE" or "NAME=VALUE&...", where the name may begin with "X-". */
static const char *value_in(const char *line, const char *name) {
    size_t length = strlen(name);
    line += strncasecmp(line, "x-", 2) == 0 ? 2 : 0;
    if (strncasecmp(line, name, length) != 0 || (line[length] != ':' && line[length] != '='))
        return NULL;
    line += length + 1 + strspn(line + length + 1, " ");
    return formatted("%.*s", (int)strcspn(line, "&"), line);
}

/* ntfy takes each parameter from the query or from a header. NULL where it is in neither. */
static const char *parameter(const HttpRequest *request, const char *name) {
    const char *value = NULL;
    for (const char *at = strchr(request->url, '?'); at && !value; at = strchr(at + 1, '&'))
        value = value_in(at + 1, name);
    for (const struct curl_slist *line = request->headers; line && !value; line = line->next)
        value = value_in(line->data, name);
    return value;
}

static Time time_due(const char *delay) {
    int64_t number = 0;
    if (delay && parse_number(delay, TIME_MAX, &number))
        return number;
    require(!delay || parse_duration(delay, IN_SECONDS, TIME_MAX, &number), "read a delay");
    return sim_now() + number;
}

static const char *trimmed(const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    int length = (int)strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return formatted("%.*s", length, text);
}

/* Answering it */

static void answer_with(HttpRequest *request, const Cached *message) {
    cJSON *item = cJSON_CreateObject();
    json_set_text(item, "id", message->id);
    json_set_text(item, "sequence_id", message->sequence);
    json_set_text(item, "event", "message");
    json_set_text(item, "topic", message->topic);
    json_set_text(item, "message", message->text);
    json_set_number(item, "time", message->due);
    json_set_number(item, "expires", message->due + KEPT_FOR);
    json_print(&request->reply.data, item);
    buffer_add_char(&request->reply.data, '\n');
}

static void publish(HttpRequest *request, const char *topic) {
    const char *sequence = parameter(request, "sequence-id");
    require(cache->count < MOST_MESSAGES, "hold so many messages on its relay");
    Cached *message = &cache->items[cache->count];
    snprintf(message->id, sizeof message->id, "m%011u", cache->version++);
    message->due = time_due(parameter(request, "delay"));
    message->is_replaced = false;
    require(COPY_TEXT(message->topic, topic) &&
                COPY_TEXT(message->sequence, sequence ? sequence : message->id) &&
                COPY_TEXT(message->text, trimmed(request->body.data)),
            "hold so long a message on its relay");
    FOR_EACH (old, cache)
        old->is_replaced |= old->due > sim_now() && same_text(old->topic, topic) &&
                            same_text(old->sequence, message->sequence);
    cache->count++;
    trace("    relay: %s on %s, due %s", message->id, topic, timestamp_text(message->due).text);
    answer_with(request, message);
}

/* `since` does not hold back a message that is still delayed, and an unknown id stands for all. */
static void poll_topics(HttpRequest *request, const char *topics) {
    const char *since = parameter(request, "since"), *list = formatted(",%s,", topics);
    bool wants_delayed = parameter(request, "scheduled") || parameter(request, "sched");
    const Cached *first = cache->items;
    FOR_EACH (message, cache)
        if (since && !message->is_replaced && same_text(message->id, since))
            first = message + 1;
    FOR_EACH (message, cache)
        if (is_kept(message) && strstr(list, formatted(",%s,", message->topic)) &&
            (message->due > sim_now() ? wants_delayed : message >= first))
            answer_with(request, message);
}

bool relay_answer(Post *post, HttpRequest *request, Outcome *outcome) REPLACES(http_perform);
bool relay_answer(Post *post, HttpRequest *request, Outcome *outcome) {
    const char *path = request->url;
    require(scan_text(&path, RELAY_URL "/"), "answer for another server than its relay");
    if (!can_connect)
        return transfer_fail(post, CURLE_COULDNT_CONNECT, outcome);
    const char *topics = formatted("%.*s", (int)strcspn(path, "/?"), path);
    if (request->body.data)
        publish(request, topics);
    else
        poll_topics(request, topics);
    request->status = HTTP_OK;
    return true;
}

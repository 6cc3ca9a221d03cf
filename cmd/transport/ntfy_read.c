/* Reading ntfy's topics, many in one request. */

#include "cmd/transport/ntfy.h"
#include "cmd/transport/ntfy_answer.h"
#include "store/cursor.h"

/* ntfy sends a line at least every 45 seconds, unless it is set otherwise. */
#define LONGEST_SILENCE (6 * MINUTE)

enum { MAX_CACHE_BYTES = 16 * MEGABYTE };

static void ask_for_news(HttpRequest *request, Topics topics, const char *cursor) {
    NtfyId since = ntfy_cursor_since(topics, cursor);
    topics_add_url(&request->url, topics);
    request_add_query(request, "scheduled=1&since=");
    buffer_add(&request->url, since.text[0] ? since.text : "all");
}

bool ntfy_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    (void)route;
    AUTO(HttpRequest) request = {.reply.limit = MAX_CACHE_BYTES};
    ask_for_news(&request, fetch->topics, fetch->old_cursor);
    request_add_query(&request, "poll=1");
    bool ok = ntfy_perform(post, &request, outcome);
    if (ok)
        ntfy_answer_take(fetch, request.reply.data.data, time_now());
    fetch->left_some |= request.reply.cut;
    return ok;
}

/* Listening */

typedef struct {
    const Store *store;
    const Listening *listening;
    Time heard; /* by the wall clock, which also runs while a laptop sleeps */
} Stream;

/* A cursor that cannot be read knows no message, which at worst costs a poll. */
static void load_cursor(const Stream *stream, Buffer *cursor) {
    (void)cursor_load(stream->store, topics_relay(stream->listening->topics), cursor, IGNORED);
}

static bool has_unknown_message(const Stream *stream, char *lines) {
    AUTO(Buffer) cursor = {0};
    load_cursor(stream, &cursor);
    return ntfy_answer_has_news(buffer_text(&cursor), lines);
}

static bool follow(void *context, Buffer *data) {
    Stream *stream = context;
    char *end = data->data ? strrchr(data->data, '\n') : NULL;
    bool has_news = false;
    if (end) {
        *end++ = '\0';
        size_t left = data->length - (size_t)(end - data->data);
        has_news = has_unknown_message(stream, data->data);
        memmove(data->data, end, left);
        buffer_truncate(data, left);
        stream->heard = time_now();
    }
    return stream->listening->tell(stream->listening->context, has_news) &&
           time_now() < stream->heard + LONGEST_SILENCE;
}

bool ntfy_listen(Post *post, const Listening *listening, Outcome *outcome) {
    Stream stream = {post->store, listening, time_now()};
    AUTO(HttpRequest)
    request = {.reply = {.limit = MAX_CACHE_BYTES, .follow = follow, .context = &stream}};
    AUTO(Buffer) cursor = {0};
    load_cursor(&stream, &cursor);
    ask_for_news(&request, listening->topics, buffer_text(&cursor));
    bool ok = ntfy_perform(post, &request, outcome);
    (void)follow(&stream, &request.reply.data); /* what came just before the end */
    return ok;
}

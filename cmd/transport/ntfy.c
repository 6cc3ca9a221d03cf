/* ntfy, which rings a phone, and relays turns both ways for as long as it keeps a message.
 *
 * A relay forgets a message after some hours, but keeps a delayed one until after it is due, and a
 * poll can ask for that at once. So what must last is posted with a delay. */
#include "cmd/transport/post.h"

#include <sys/utsname.h>

#include "cmd/transport/http.h"
#include "cmd/transport/ntfy_answer.h"
#include "core/text/json.h"
#include "store/now.h"

/* ntfy sends a listener a line at least every 45 seconds, unless it is set otherwise. */
#define LONGEST_SILENCE (6 * MINUTE)

enum {
    DAILY_QUOTA = 42908, /* ntfy's error codes */
    TOO_MANY_TOPICS = 42911,
    MAX_ANSWER_BYTES = 16 * MEGABYTE,
};

/* As http_perform, and notes in `outcome` what ntfy's refusals mean. */
static bool perform(Post *post, HttpRequest *request, Outcome *outcome) {
    if (http_perform(post, request, outcome))
        return true;
    long status = request->status;
    outcome->bad_topic = status == 400 || status == 403 || status == 404 || status == 414;
    if (status != 429)
        return false;

    AUTO_JSON cJSON *answer = json_parse(buffer_text(&request->reply.data), IGNORED);
    double code = cJSON_GetNumberValue(json_get(answer, "code"));
    if (code == TOO_MANY_TOPICS) { /* which does not stop requests for the others */
        outcome->wait = 0;
        return FAIL(
            &outcome->error, ERR_IO,
            "HTTP 429: the server opens only one more topic a minute; a later sync goes on");
    }
    outcome->limit = code == DAILY_QUOTA ? LIMIT_POSTS : LIMIT_REQUESTS;
    outcome->host_down = code != DAILY_QUOTA;
    if (code == DAILY_QUOTA && outcome->wait == 0)
        outcome->wait = HOUR;
    return false;
}

static HttpRequest request_for(Topics topics, bool with_twins, const char *query) {
    HttpRequest request = {topics_url(topics, with_twins), .reply.limit = MAX_ANSWER_BYTES};
    request_add_query(&request, query);
    return request;
}

/* Asks for the topic's last message, and returns the answer's status, which is 0 for none. */
static long probe(Post *post, RouteText spec, Outcome *outcome) {
    char *specs[] = {spec.text};
    AUTO(HttpRequest) request = request_for((Topics){specs, 1}, false, "poll=1&since=latest");
    (void)perform(post, &request, outcome);
    return request.status;
}

bool ntfy_test_without_login(Post *post, const Route *route, Outcome *outcome) {
    long status = probe(post, route_shared_spec(route), outcome);
    return status != 401 && status != 403;
}

/* Posting */

/* A server at the root would take /NAME/TOPIC for the topic NAME, which anybody can guess. It
 * answers a poll of that address with 404, and a server that does lie under the path does not. */
static bool check_path(Post *post, const Route *route, Outcome *outcome) {
    Url url = url_split(route->target);
    Id relay = id_of(topic_url_cut(route->target).base);
    Outcome answer = {0};
    if (url.leaf.start == url.path.start + 1 || same_text(relay.text, post->sound_relay.text))
        return true;

    long status = probe(post, route_spec(route), &answer);
    if (status / 100 == 2 || status == 403) {
        post->sound_relay = relay;
        return true;
    }
    *outcome = answer;
    if (status == 404)
        error_set(
            &outcome->error, ERR_BAD_ROUTE,
            "no ntfy server answers under that path; write its host, and then only the topic");
    return false;
}

/* How long the relay keeps the message that it has just taken. This is a span and not a time, so
 * the server's clock need not agree with ours. */
static Time time_kept(const HttpRequest *request) {
    AUTO_JSON cJSON *answer = json_parse(buffer_text(&request->reply.data), IGNORED);
    int64_t time, expires;
    if (!json_number(answer, "time", TIME_MAX, &time, IGNORED) ||
        !json_number(answer, "expires", TIME_MAX, &expires, IGNORED))
        return 12 * HOUR;
    return time_min(time_max(expires - time, 0), LINK_PATIENCE);
}

/* A lasting message replaces the pending one with the same id. Each device has ids of its own, so
 * that one which is behind never replaces another's later turn. */
static Id sequence_id(const Post *post, const char *subject) {
    struct utsname machine;
    return id_of(formatted("%s %s %s", subject, post->store->data,
                           uname(&machine) < 0 ? "" : machine.nodename));
}

/* Posts one message that SHOWS_NOW, RINGS or LASTS, and notes it in `outcome` if it is kept longer
 * than any before. A server may refuse the last kind, for its delay or its topic. That is no
 * failure. */
static bool post_one(Post *post, const Route *route, Posting posting, Outcome *outcome) {
    bool lasts = posting.priority == LASTS;
    TopicUrl url = topic_url_cut(route->target);
    const char *topic = lasts ? topic_twin(url.topic) : url.topic;
    AUTO(HttpRequest) request = {formatted("%s%s%s", url.base, topic, url.query)};
    Outcome refusal = {0};
    if (!check_path(post, route, outcome))
        return false;

    buffer_add(&request.body, buffer_text(posting.text));
    request_add_header(&request, "Content-Type: text/plain; charset=utf-8");
    request_add_header(&request, "Title: Grasshopper");
    if (posting.priority != RINGS) {
        request_add_header(&request, "Priority: 1");
        request_add_header(&request, "Firebase: no");
    }
    if (lasts) {
        request_add_header(&request, formatted("Delay: %dd", (int)(RELAY_MEMORY / DAY)));
        request_add_header(&request,
                           formatted("X-Sequence-ID: %s", sequence_id(post, posting.subject).text));
    }
    if (posting.click)
        request_add_header(&request, formatted("Click: %s", posting.click));

    if (!perform(post, &request, &refusal)) {
        if (lasts && (request.status == 400 || (request.status == 403 && topic_is_twin(topic))))
            return true;
        *outcome = refusal;
        return false;
    }
    Time kept = time_kept(&request);
    if (kept && lasts)
        kept += RELAY_MEMORY;
    if (kept > outcome->kept) {
        outcome->kept = kept;
        outcome->mark = held_mark(topic, request.body.data);
    }
    return true;
}

/* For a message that was to last, and has been taken. Returns true. */
static bool note_if_dropped(Outcome *outcome) {
    outcome->was_dropped = outcome->kept == 0;
    if (outcome->was_dropped)
        error_set(&outcome->error, ERR_IO,
                  "the server keeps no messages, so it can ring a phone but not carry a turn");
    return true;
}

bool ntfy_publish(Post *post, const Route *route, const Posting *posting, Outcome *outcome) {
    Posting lasting = {posting->text, LASTS, posting->subject},
            at_once = {posting->text, SHOWS_NOW};
    if (posting->priority == RINGS)
        return post_one(post, route, *posting, outcome);
    if (posting->priority != SHOWS_NOW && !post_one(post, route, lasting, outcome))
        return false;
    if (posting->priority == LASTS && outcome->kept)
        return true;
    return post_one(post, route, at_once, outcome) && note_if_dropped(outcome);
}

/* A text that fits in one message goes as it is. */
static bool publish_in_parts(Post *post, const Route *route, Posting whole, Outcome *outcome) {
    size_t count = (whole.text->length + CHAT_CODE_LIMIT - 1) / CHAT_CODE_LIMIT;
    Id name = id_of(buffer_text(whole.text));
    if (count <= 1)
        return ntfy_publish(post, route, &whole, outcome);
    for (size_t i = 0; i < count; i++) {
        AUTO(Buffer) part = {0};
        buffer_printf(&part, "part %.*s %zu %zu\n%.*s", PART_NAME_DIGITS, name.text, i + 1, count,
                      CHAT_CODE_LIMIT, whole.text->data + i * CHAT_CODE_LIMIT);
        Posting posting = {&part, whole.priority,
                           i ? formatted("%s %zu", whole.subject, i) : whole.subject};
        *outcome = (Outcome){0};
        if (!ntfy_publish(post, route, &posting, outcome))
            return false;
    }
    return true;
}

/* The state goes first, so that after a failure both can be tried again without ringing twice.
 * Where the server lets nothing last, the message that rings has to serve. */
bool ntfy_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    const EventMessage *event = message->event_message;
    if (event)
        return publish_in_parts(post, route,
                                (Posting){event->code, message->quiet ? LASTS : SHOWS_NOW_AND_LASTS,
                                          event->stored->event.id.text},
                                outcome);

    AUTO(Buffer) state = {0}, code = {0}, text = {0};
    if (!message->quiet &&
        !message_add_code(&code, message, post->store, CHAT_CODE_LIMIT, &outcome->error))
        return false;
    if (message->has_state) {
        if (!message_add_state(&state, message, post->store, CHAT_CODE_LIMIT, &outcome->error))
            return false;
        Posting posting = {&state, LASTS, stored_id(message->match)};
        if (message->quiet || state.length > CHAT_CODE_LIMIT
                ? !publish_in_parts(post, route, posting, outcome)
                : !post_one(post, route, posting, outcome))
            return false;
    }
    if (message->quiet)
        return true;

    /* A code that is too long, as for two guests of an event, is left to the state. */
    chat_compose(&text, &route_type(route)->style, message,
                 code.length > CHAT_CODE_LIMIT ? "" : buffer_text(&code));
    return post_one(post, route, (Posting){&text, RINGS}, outcome) &&
           (!message->has_state || note_if_dropped(outcome));
}

/* Fetching and listening */

/* A query for all that the relay has, the delayed messages included. */
#define EVERYTHING "scheduled=1&since=all"

/* A login may be allowed a topic and not its twin. Nothing lasts there, and the rest works. */
static bool poll_topics(Post *post, Fetch *fetch, bool with_twins, Outcome *outcome) {
    AUTO(HttpRequest) request = request_for(fetch->topics, with_twins, EVERYTHING "&poll=1");
    if (!perform(post, &request, outcome)) {
        if (request.status != 403 || !with_twins || fetch->topics.count > 1 ||
            topic_is_of_link(fetch->topics.specs[0]))
            return false;
        *outcome = (Outcome){0};
        return poll_topics(post, fetch, false, outcome);
    }
    bool is_whole = ntfy_answer_take(fetch, request.reply.data.data, time_now());
    return (is_whole && !request.reply.cut && !request.is_truncated) ||
           FAIL(&outcome->error, ERR_IO, "the answer was cut short, or is not from an ntfy server");
}

bool ntfy_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    (void)route;
    return poll_topics(post, fetch, true, outcome);
}

/* A relay streams a message at once, but may list it only a second or two later. So a message is
 * announced again, after longer and longer waits, until a fetch has dealt with it. */
enum { FIRST_REPEAT_MS = 2000, LAST_REPEAT_MS = 16000 };

typedef struct {
    const Store *store;
    const Listening *listening;
    Time heard; /* when the last line came, by the wall clock, which runs while a laptop sleeps */
    Names awaited;
    int64_t announced, patience; /* in milliseconds; the second is 0 for one that has just come */
} Stream;

/* A cursor that cannot be read knows no message, which at worst costs a fetch. */
static bool is_to_announce(Stream *stream) {
    AUTO(Buffer) cursor = {0};
    if (stream->awaited.count == 0 || time_milliseconds() < stream->announced + stream->patience)
        return false;
    (void)store_read(stream->store, FILE_LISTING,
                     id_of(topics_relay(stream->listening->topics)).text, &cursor, IGNORED);
    if (stream->patience > LAST_REPEAT_MS ||
        ntfy_cursor_has_all(buffer_text(&cursor), &stream->awaited)) {
        names_release(&stream->awaited);
        return false;
    }
    stream->announced = time_milliseconds();
    stream->patience = stream->patience ? 2 * stream->patience : FIRST_REPEAT_MS;
    return true;
}

/* Takes the whole lines out of `data`, and tells the listener whether there is news. */
static bool follow(void *context, Buffer *data) {
    STRING_SCOPE;
    Stream *stream = context;
    char *end = data->data ? strrchr(data->data, '\n') : NULL;
    if (end) {
        *end++ = '\0';
        size_t left = data->length - (size_t)(end - data->data), before = stream->awaited.count;
        ntfy_answer_add_ids(&stream->awaited, data->data);
        if (stream->awaited.count > before)
            stream->patience = 0;
        memmove(data->data, end, left);
        buffer_truncate(data, left);
        stream->heard = time_now();
    }
    return stream->listening->tell(stream->listening->context, is_to_announce(stream)) &&
           time_now() < stream->heard + LONGEST_SILENCE;
}

bool ntfy_listen(Post *post, const Listening *listening, Outcome *outcome) {
    Stream stream = {post->store, listening, time_now()};
    AUTO(HttpRequest) request = request_for(listening->topics, false, EVERYTHING);
    request.reply.follow = follow;
    request.reply.context = &stream;
    bool ok = perform(post, &request, outcome);
    (void)follow(&stream, &request.reply.data); /* what came just before the end */
    names_release(&stream.awaited);
    return ok;
}

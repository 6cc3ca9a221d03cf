/* ntfy, which rings a phone, and relays turns both ways for as long as it keeps a message.
 *
 * A relay forgets a message after some hours, but keeps a delayed one until after it is due, and a
 * poll can ask for that at once. So what must last is also posted with a delay: its lasting copy.
 *
 * A code that is too long for one message goes in parts. Each begins with a line
 * "part NAME NUMBER COUNT", where the name is a hash of the whole code. */
#include "cmd/transport/ntfy.h"

#include "cmd/transport/http.h"
#include "core/text/decode.h"

#define FOR_SYNC "For 'grasshopper sync'; there is no news in it.\n"

/* The page begins the lasting copy of a tap with this. */
#define COPY_MARK "copy "

/* ntfy sends a listener a line at least every 45 seconds, unless it is set otherwise. */
#define LONGEST_SILENCE (6 * MINUTE)

enum {
    DAILY_QUOTA = 42908, /* ntfy's error code */
    MAX_ANSWER_BYTES = 16 * MEGABYTE,
    MAX_ID_LENGTH = 39,
    MAX_REMEMBERED = 50000, /* messages in a cursor */
    NAME_DIGITS = 12,
    MAX_PARTS = 1000,
    MAX_WAITING_PARTS = 2 * MAX_PARTS, /* the longest code, each part with its lasting copy */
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
    bool is_quota = cJSON_GetNumberValue(json_get(answer, "code")) == DAILY_QUOTA;
    outcome->limit = is_quota ? LIMIT_POSTS : LIMIT_REQUESTS;
    outcome->host_down = !is_quota;
    if (is_quota && outcome->wait == 0)
        outcome->wait = HOUR;
    return false;
}

static Time time_in(const cJSON *message, const char *key, Time otherwise) {
    int64_t time;
    return json_number(message, key, TIME_MAX, &time, IGNORED) ? time : otherwise;
}

/* Posting */

/* How long the relay keeps the message that it has just taken; we count on 12 hours at most. This
 * is a span and not a time, so the server's clock need not agree with ours. */
static Time time_kept(const HttpRequest *request) {
    AUTO_JSON cJSON *answer = json_parse(buffer_text(&request->reply.data), IGNORED);
    Time span = time_in(answer, "expires", 0) - time_in(answer, "time", TIME_MAX);
    return span > 0 ? time_min(span, 12 * HOUR) : 12 * HOUR;
}

/* Posts one message that SHOWS_NOW, RINGS or LASTS. A server that allows no delay as long as ours
 * refuses the last kind. That is no failure, and leaves `outcome->kept` 0. */
static bool post_one(Post *post, const Route *route, const char *text, Priority priority,
                     const char *click, Outcome *outcome) {
    AUTO(HttpRequest) request = {route->target};
    buffer_add(&request.body, text);
    request_add_header(&request, "Content-Type: text/plain; charset=utf-8");
    request_add_header(&request, "Title: Grasshopper");
    if (priority != RINGS) {
        request_add_header(&request, "Priority: 1");
        request_add_header(&request, "Firebase: no");
    }
    if (priority == LASTS)
        request_add_header(&request, formatted("Delay: %dd", (int)(RELAY_MEMORY / DAY)));
    if (click)
        request_add_header(&request, formatted("Click: %s", click));
    bool ok = perform(post, &request, outcome);
    if (priority != LASTS) {
        outcome->kept = time_max(outcome->kept, time_kept(&request));
        return ok;
    }
    if (!ok && request.status != 400)
        return false;
    *outcome = (Outcome){.kept = ok ? RELAY_MEMORY + time_kept(&request) : 0};
    return true;
}

bool ntfy_publish(Post *post, const Route *route, const Posting *posting, Outcome *outcome) {
    const char *text = buffer_text(posting->text);
    Priority priority = posting->priority;
    bool lasts = priority == LASTS || priority == SHOWS_NOW_AND_LASTS;
    if (lasts && !post_one(post, route, text, LASTS, NULL, outcome))
        return false;
    if (priority == LASTS && outcome->kept)
        return true;
    return post_one(post, route, text, priority == RINGS ? RINGS : SHOWS_NOW, posting->click,
                    outcome);
}

/* A code that fits in one message goes as it is. */
static bool publish_in_parts(Post *post, const Route *route, const Buffer *code, Priority priority,
                             Outcome *outcome) {
    size_t count = (code->length + CHAT_CODE_LIMIT - 1) / CHAT_CODE_LIMIT;
    Id name = id_of(buffer_text(code));
    for (size_t i = 0; i < count; i++) {
        AUTO(Buffer) part = {0};
        if (count > 1)
            buffer_printf(&part, "part %.*s %zu %zu\n", NAME_DIGITS, name.text, i + 1, count);
        buffer_printf(&part, "%.*s", CHAT_CODE_LIMIT, code->data + i * CHAT_CODE_LIMIT);
        if (!ntfy_publish(post, route, &(Posting){&part, priority}, outcome))
            return false;
    }
    return true;
}

bool ntfy_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    const StoredMatch *match = message->match;
    Priority priority = message->quiet ? LASTS : SHOWS_NOW_AND_LASTS;
    if (message->event_message)
        return publish_in_parts(post, route, message->event_message->code, priority, outcome);
    AUTO(Buffer) code = {0}, text = {0};
    if (!message_add_code(&code, message, post->store, CHAT_CODE_LIMIT, &outcome->error))
        return false;
    if (message->is_whole || (code.length > CHAT_CODE_LIMIT && stored_is_in_event(match)))
        return publish_in_parts(post, route, &code, priority, outcome);

    /* The lasting copy goes first, so that after a failure both can be tried again without ringing
     * twice. */
    const char *bare_code = formatted(FOR_SYNC "%s", buffer_text(&code));
    bool needs_copy =
        message->kind == MESSAGE_NEWS && stored_is_remote(match) && !delivery_is_confirmed(match);
    if (needs_copy && !post_one(post, route, bare_code, LASTS, NULL, outcome))
        return false;
    if (message->quiet)
        return post_one(post, route, bare_code, SHOWS_NOW, NULL, outcome);
    chat_compose(&text, &route_type(route)->style, message, buffer_text(&code));
    return post_one(post, route, buffer_text(&text), RINGS, NULL, outcome);
}

/* Joining parts */

typedef struct {
    char name[NAME_DIGITS + 1];
    int64_t number, count;
    const char *text;
} Part;

/* False where the message is no part. */
static bool parse_part(const char *at, Part *part) {
    bool is_part = scan_text(&at, "part ") && scan_until(&at, " ", part->name, sizeof part->name) &&
                   scan_text(&at, " ") && scan_field(&at, MAX_PARTS, " ", &part->number) &&
                   scan_number(&at, MAX_PARTS, &part->count);
    part->text = at;
    return is_part;
}

static void drop_part(Names *waiting, size_t index) {
    free(waiting->items[index]);
    array_remove(waiting->items, &waiting->count, index, sizeof *waiting->items);
}

/* Only the latest parts are kept, since anyone may post them. */
static void keep_if_part(Names *waiting, const char *text) {
    if (!parse_part(text, &(Part){0}))
        return;
    if (waiting->count == MAX_WAITING_PARTS)
        drop_part(waiting, 0);
    names_add(waiting, text);
}

/* If all the parts that belong with `one` are waiting, takes them out and adds their code. */
static bool join_parts(Buffer *code, Names *waiting, Part one) {
    const char *prefix = formatted("part %s ", one.name), *texts[MAX_PARTS + 1] = {0};
    size_t length = strlen(prefix);
    int64_t found = 0;
    FOR_EACH_NAME (text, waiting) {
        Part part;
        if (strncmp(text, prefix, length) == 0 && parse_part(text, &part) && part.number >= 1 &&
            part.number <= one.count && !texts[part.number]) {
            texts[part.number] = part.text;
            found++;
        }
    }
    if (found < one.count)
        return false;
    for (int64_t number = 1; number <= one.count; number++)
        buffer_add(code, texts[number]);
    for (size_t i = waiting->count; i-- > 0;)
        if (strncmp(waiting->items[i], prefix, length) == 0)
            drop_part(waiting, i);
    return true;
}

/* The cursor, which ntfy.h describes */

static bool is_message_id(const char *id) {
    return id && id[0] && strlen(id) <= MAX_ID_LENGTH &&
           !id[strspn(id, ASCII_LETTERS ASCII_DIGITS)];
}

const char *ntfy_cursor_since(Topics topics, const char *cursor) {
    if (!scan_text(&cursor, formatted("%s ", topics_hash(topics).text)))
        return "";
    const char *since = formatted("%.*s", (int)strcspn(cursor, "\n"), cursor);
    return is_message_id(since) ? since : "";
}

/* The cursor's lines after the first. */
static Names read_known(const char *cursor) {
    Names known = {0};
    while ((cursor = strchr(cursor, '\n')) && *++cursor)
        ARRAY_APPEND(&known, memory_check(strndup(cursor, strcspn(cursor, "\n"))));
    return known;
}

static int compare_with_line(const void *start, const void *line) {
    return strncmp(start, *(char *const *)line, strlen(start));
}

/* The cursor's line for a message, or NULL. */
static const char *find_known(const Names *known, const cJSON *message) {
    STRING_SCOPE;
    if (known->count == 0)
        return NULL;
    const char *start = formatted("%s ", json_string(message, "id"));
    char **line = bsearch(start, known->items, known->count, sizeof *line, compare_with_line);
    return line ? *line : NULL;
}

static bool may_come_again(const char *line, Time now) {
    const char *space = strchr(line, ' ');
    int64_t expires;
    return space && parse_number(space + 1, TIME_MAX, &expires) && now < expires + DAY;
}

/* Taking in an answer */

/* A message that the cursor does not know. */
typedef struct {
    const char *line; /* in the answer */
    Time arrived;
} NewMessage;

typedef struct {
    Fetch *fetch;
    const char *since;            /* the id that the old cursor had, or "" */
    char last[MAX_ID_LENGTH + 1]; /* the id for the new cursor, or "" to keep the old */
    Names known, done;            /* the lines of the old cursor, and those of the new */
    Names parts;                  /* of long codes, until all of a code's have come */
    struct {
        NewMessage *items;
        size_t count, capacity;
    } news;
} Poll;

/* A relay also sends lines that only keep the connection open. */
static bool is_message(const cJSON *item) {
    const char *event = json_string(item, "event");
    return event && same_text(event, "message") && json_string(item, "message") &&
           is_message_id(json_string(item, "id"));
}

bool ntfy_answer_has_news(const char *cursor, char *answer) {
    AUTO(Names) known = read_known(cursor);
    for (const char *line; (line = text_next_line(&answer));) {
        AUTO_JSON cJSON *message = json_parse(line, IGNORED);
        if (is_message(message) && !find_known(&known, message))
            return true;
    }
    return false;
}

static bool is_tap(const cJSON *message) {
    const char *topic = json_string(message, "topic");
    return topic && topic_is_for_requests(topic);
}

/* The relay dates a lasting copy by when it falls due, and not by when it was posted. */
static Time time_arrived(const cJSON *message) {
    const char *text = json_string(message, "message");
    Time time = time_in(message, "time", 0);
    return is_tap(message) && scan_text(&text, COPY_MARK) ? time_max(time - RELAY_MEMORY, 0) : time;
}

/* Adds a line of the answer to those that are done, or to the news. */
static void sort_out(Poll *poll, const char *line) {
    AUTO_JSON cJSON *message = json_parse(line, IGNORED);
    if (!is_message(message))
        return;
    const char *known = find_known(&poll->known, message);
    if (!known || !poll->since[0])
        COPY_TEXT(poll->last, json_string(message, "id"));
    if (known) {
        /* The lasting copies of earlier parts come in every answer, so the last part finds them. */
        keep_if_part(&poll->parts, json_string(message, "message"));
        names_add(&poll->done, known);
    } else {
        ARRAY_APPEND(&poll->news, (NewMessage){line, time_arrived(message)});
    }
}

static int compare_arrivals(const void *first, const void *second) {
    const NewMessage *a = first, *b = second;
    if (a->arrived != b->arrived)
        return a->arrived < b->arrived ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

/* False where the message must be offered again. What comes by a link's topic is only ever taken
 * as taps, since a turn code from the link's holder could start a match. */
static bool hand_over(Poll *poll, const cJSON *message) {
    Fetch *fetch = poll->fetch;
    const char *text = json_string(message, "message");
    Part part;
    keep_if_part(&poll->parts, text);
    if (is_tap(message))
        return fetch->take_taps(fetch->context, text, time_arrived(message));
    if (!parse_part(text, &part))
        return fetch->take(fetch->context, text, strlen(text), 0);
    AUTO(Buffer) code = {0};
    if (!join_parts(&code, &poll->parts, part))
        return true;
    return fetch->take(fetch->context, buffer_text(&code), code.length, 0);
}

static void write_cursor(Poll *poll, Time now) {
    Fetch *fetch = poll->fetch;
    FOR_EACH_NAME (line, &poll->known)
        if (poll->done.count < MAX_REMEMBERED && may_come_again(line, now))
            names_add(&poll->done, line);
    names_sort(&poll->done);
    buffer_printf(&fetch->cursor, "%s %s\n", topics_hash(fetch->topics).text,
                  poll->last[0] ? poll->last : poll->since);
    const char *previous = "";
    FOR_EACH_NAME (line, &poll->done) {
        if (!same_text(line, previous))
            buffer_printf(&fetch->cursor, "%s\n", line);
        previous = line;
    }
}

void ntfy_answer_take(Fetch *fetch, char *answer, Time now) {
    Poll poll = {fetch, ntfy_cursor_since(fetch->topics, fetch->old_cursor),
                 .known = read_known(fetch->old_cursor)};
    for (const char *line; (line = text_next_line(&answer));)
        sort_out(&poll, line);
    /* The relay lists a tap's lasting copy after any repeat that the page has posted since. A tap
     * is dated by the first message that brings it, so messages are taken in order of arrival. */
    if (poll.news.count > 0)
        qsort(poll.news.items, poll.news.count, sizeof(NewMessage), compare_arrivals);
    FOR_EACH (item, &poll.news) {
        STRING_SCOPE;
        AUTO_JSON cJSON *message = json_parse(item->line, IGNORED);
        long long expires = time_in(message, "expires", now + 4 * DAY);
        if (hand_over(&poll, message))
            names_add(&poll.done, formatted("%s %lld", json_string(message, "id"), expires));
        else
            poll.last[0] = '\0'; /* so that the next fetch gets this message again */
    }
    write_cursor(&poll, now);
    free(poll.news.items);
    names_release(&poll.known);
    names_release(&poll.done);
    names_release(&poll.parts);
}

/* NetworkCalls and listening */

/* A request for the messages after the cursor's, the delayed ones included. */
static HttpRequest request_for_news(Topics topics, const char *cursor) {
    const char *since = ntfy_cursor_since(topics, cursor);
    HttpRequest request = {topics_url(topics), .reply.limit = MAX_ANSWER_BYTES};
    request_add_query(&request, formatted("scheduled=1&since=%s", since[0] ? since : "all"));
    return request;
}

bool ntfy_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    (void)route;
    AUTO(HttpRequest) request = request_for_news(fetch->topics, fetch->old_cursor);
    request_add_query(&request, "poll=1");
    if (!perform(post, &request, outcome))
        return false;
    ntfy_answer_take(fetch, request.reply.data.data, time_now());
    fetch->left_some |= request.reply.cut;
    return true;
}

typedef struct {
    const Store *store;
    const Listening *listening;
    Time heard; /* when the last line came, by the wall clock, which runs while a laptop sleeps */
} Stream;

/* A cursor that cannot be read knows no message, which at worst costs a fetch. */
static const char *load_cursor(const Stream *stream) {
    AUTO(Buffer) cursor = {0};
    (void)store_read(stream->store, FILE_CURSOR, topics_relay(stream->listening->topics), &cursor,
                     IGNORED);
    return formatted("%s", buffer_text(&cursor));
}

/* Takes the whole lines out of `data`, and tells the listener whether they have news. */
static bool follow(void *context, Buffer *data) {
    STRING_SCOPE;
    Stream *stream = context;
    char *end = data->data ? strrchr(data->data, '\n') : NULL;
    bool has_news = false;
    if (end) {
        *end++ = '\0';
        size_t left = data->length - (size_t)(end - data->data);
        has_news = ntfy_answer_has_news(load_cursor(stream), data->data);
        memmove(data->data, end, left);
        buffer_truncate(data, left);
        stream->heard = time_now();
    }
    return stream->listening->tell(stream->listening->context, has_news) &&
           time_now() < stream->heard + LONGEST_SILENCE;
}

bool ntfy_listen(Post *post, const Listening *listening, Outcome *outcome) {
    Stream stream = {post->store, listening, time_now()};
    AUTO(HttpRequest) request = request_for_news(listening->topics, load_cursor(&stream));
    request.reply.follow = follow;
    request.reply.context = &stream;
    bool ok = perform(post, &request, outcome);
    (void)follow(&stream, &request.reply.data); /* what came just before the end */
    return ok;
}

#include "cmd/transport/ntfy.h"
#include "cmd/view/chat.h"
#include "core/base/buffer.h"
#include "core/base/names.h"
#include "core/base/scan.h"
#include "core/link/secret.h"
#include "core/text/decode.h"
#include "store/cursor.h"

/* A code that is too long for one of a relay's messages goes in parts. Each begins with a line
 * "part NAME NUMBER COUNT", where the name is a hash of the whole. */

/* 1 for a code that fits, and whose one part is then the code itself. */
unsigned parts_count(const Buffer *code);

/* `number` is from 1. */
void parts_add(Buffer *out, const Buffer *code, unsigned number);

bool parts_is_one(const char *message);

/* Adds a part to those `waiting`. Only the latest are kept, since anyone may post them. */
void parts_keep(Names *waiting, const char *part);

/* Adds the code that `part` belongs to, if all its parts are waiting. They then wait no more. */
bool parts_join(Buffer *out, Names *waiting, const char *part);

enum { NAME_DIGITS = 12, MAX_PARTS = 1000 };

/* The longest code, each part with its lasting copy. */
enum { MOST_WAITING = 2 * MAX_PARTS };

typedef struct {
    char name[NAME_DIGITS + 1];
    int64_t number, count;
    const char *text;
} Part;

unsigned parts_count(const Buffer *code) {
    return (unsigned)((code->length + CHAT_CODE_LIMIT - 1) / CHAT_CODE_LIMIT);
}

void parts_add(Buffer *out, const Buffer *code, unsigned number) {
    const char *whole = buffer_text(code);
    if (parts_count(code) > 1)
        buffer_printf(out, "part %.*s %u %u\n", NAME_DIGITS, id_of(whole).text, number,
                      parts_count(code));
    buffer_printf(out, "%.*s", CHAT_CODE_LIMIT, whole + (size_t)(number - 1) * CHAT_CODE_LIMIT);
}

static bool parse(const char *message, Part *part) {
    part->text = message;
    return scan_text(&part->text, "part ") &&
           scan_until(&part->text, " ", part->name, sizeof part->name) &&
           scan_text(&part->text, " ") && scan_field(&part->text, MAX_PARTS, " ", &part->number) &&
           scan_number(&part->text, MAX_PARTS, &part->count);
}

bool parts_is_one(const char *message) {
    return parse(message, &(Part){0});
}

static bool has_name(const char *part, const char *name) {
    size_t length = strlen(name);
    part += strlen("part ");
    return strncmp(part, name, length) == 0 && part[length] == ' ';
}

static void drop(Names *waiting, size_t index) {
    free(waiting->items[index]);
    array_remove(waiting->items, &waiting->count, index, sizeof *waiting->items);
}

void parts_keep(Names *waiting, const char *part) {
    if (waiting->count == MOST_WAITING)
        drop(waiting, 0);
    names_add(waiting, part);
}

/* Sets the text of each that has come, by its number, and returns whether all have. */
static bool gather(const Names *waiting, const Part *one, const char *texts[static MAX_PARTS + 1]) {
    Part part;
    int64_t found = 0;
    for (size_t i = 0; i < waiting->count; i++)
        if (has_name(waiting->items[i], one->name) && parse(waiting->items[i], &part) &&
            part.number >= 1 && part.number <= one->count && !texts[part.number]) {
            texts[part.number] = part.text;
            found++;
        }
    return found == one->count;
}

bool parts_join(Buffer *out, Names *waiting, const char *part) {
    const char *texts[MAX_PARTS + 1] = {0};
    Part one;
    if (!parse(part, &one) || !gather(waiting, &one, texts))
        return false;
    for (int64_t number = 1; number <= one.count; number++)
        buffer_add(out, texts[number]);
    for (size_t i = waiting->count; i-- > 0;)
        if (has_name(waiting->items[i], one.name))
            drop(waiting, i);
    return true;
}

/* ntfy, which rings a phone, and relays turns both ways for as long as it keeps a message. */

#define FOR_SYNC "For 'grasshopper sync'; there is no news in it.\n"

enum { DAILY_QUOTA = 42908 };

bool ntfy_perform(Post *post, HttpRequest *request, Outcome *outcome) {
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

/* Spans, not times, so that the server's clock need not agree with ours. */
static Time time_kept(const HttpRequest *request) {
    int64_t shown = 0, expires = 0;
    AUTO_JSON cJSON *answer = json_parse(buffer_text(&request->reply.data), IGNORED);
    bool told = json_number(answer, "time", TIME_MAX, &shown, IGNORED) &&
                json_number(answer, "expires", TIME_MAX, &expires, IGNORED) && expires > shown;
    return told && expires - shown < 12 * HOUR ? expires - shown : 12 * HOUR;
}

static void start_post(HttpRequest *request, const Route *route) {
    buffer_add(&request->url, route->target);
    buffer_add(&request->headers, "Content-Type: text/plain; charset=utf-8\nTitle: Grasshopper\n");
}

static void add_quietly(HttpRequest *request, const char *preface, const Buffer *text) {
    buffer_add(&request->headers, "Priority: 1\nFirebase: no\n");
    buffer_printf(&request->body, "%s%s", preface, buffer_text(text));
}

/* The relay keeps a delayed message until after it is due, and a poll can ask for it at once. The
 * copy is posted before the message that rings, so that after a failure both can be tried again
 * without ringing twice. A server that allows no such delay is no failure, and leaves `kept` 0. */
static bool leave_copy(Post *post, const Route *route, const char *preface, const Buffer *text,
                       Outcome *outcome) {
    AUTO(HttpRequest) request = {0};
    start_post(&request, route);
    add_quietly(&request, preface, text);
    buffer_printf(&request.headers, "Delay: %dd\n", (int)(RELAY_MEMORY / DAY));
    bool left = ntfy_perform(post, &request, outcome), ok = left || request.status == 400;
    if (ok)
        *outcome = (Outcome){.kept = left ? RELAY_MEMORY + time_kept(&request) : 0};
    return ok;
}

static bool publish_now(Post *post, const Route *route, const Posting *posting, Outcome *outcome) {
    AUTO(HttpRequest) request = {0};
    start_post(&request, route);
    if (posting->priority == RINGS)
        buffer_add(&request.body, buffer_text(posting->text));
    else
        add_quietly(&request, "", posting->text);
    if (posting->click)
        buffer_printf(&request.headers, "Click: %s\n", posting->click);
    bool ok = ntfy_perform(post, &request, outcome);
    outcome->kept = time_max(outcome->kept, time_kept(&request));
    return ok;
}

bool ntfy_publish(Post *post, const Route *route, const Posting *posting, Outcome *outcome) {
    bool lasts = posting->priority == LASTS || posting->priority == SHOWS_NOW_AND_LASTS;
    if (lasts && !leave_copy(post, route, "", posting->text, outcome))
        return false;
    return (posting->priority == LASTS && outcome->kept) ||
           publish_now(post, route, posting, outcome);
}

static bool publish_in_parts(Post *post, const Route *route, const Buffer *code, Priority priority,
                             Outcome *outcome) {
    bool ok = true;
    for (unsigned number = 1; ok && number <= parts_count(code); number++) {
        AUTO(Buffer) part = {0};
        parts_add(&part, code, number);
        ok = ntfy_publish(post, route, &(Posting){&part, priority}, outcome);
    }
    return ok;
}

static bool needs_copy(const Message *message) {
    return message->kind == MESSAGE_NEWS && stored_is_remote(message->match) &&
           !delivery_is_confirmed(message->match);
}

static bool send_message(Post *post, const Route *route, const Message *message, const Buffer *code,
                         Outcome *outcome) {
    AUTO(HttpRequest) request = {0};
    start_post(&request, route);
    if (message->quiet)
        add_quietly(&request, FOR_SYNC, code);
    else
        chat_compose(&request.body, &route_type(route)->style, message, buffer_text(code));
    bool ok = (!needs_copy(message) || leave_copy(post, route, FOR_SYNC, code, outcome)) &&
              ntfy_perform(post, &request, outcome);
    outcome->kept = time_max(outcome->kept, time_kept(&request));
    return ok;
}

bool ntfy_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    Priority priority = message->quiet ? LASTS : SHOWS_NOW_AND_LASTS;
    if (message->event_message)
        return publish_in_parts(post, route, message->event_message->letter, priority, outcome);
    AUTO(Buffer) code = {0};
    bool ok = message_add_code(&code, message, post->store, CHAT_CODE_LIMIT, &outcome->error);
    bool goes_in_parts =
        message->is_whole || (parts_count(&code) > 1 && stored_is_in_event(message->match));
    ok = ok && (goes_in_parts ? publish_in_parts(post, route, &code, priority, outcome)
                              : send_message(post, route, message, &code, outcome));
    return ok;
}

enum { MAX_REMEMBERED = 50000 };

/* A page's lasting copy of a tap begins so. */
#define COPY_MARK "copy "

static bool is_message_id(const char *id) {
    return id && id[0] && strlen(id) < sizeof(NtfyId) &&
           !id[strspn(id, ASCII_LETTERS ASCII_DIGITS)];
}

NtfyId ntfy_cursor_since(Topics topics, const char *cursor) {
    NtfyId since;
    bool is_known = scan_text(&cursor, topics_hash(topics).text) && scan_text(&cursor, " ") &&
                    scan_until(&cursor, "\n", since.text, sizeof since.text) &&
                    is_message_id(since.text);
    return is_known ? since : (NtfyId){""};
}

static void read_known(Names *known, const char *cursor) {
    while ((cursor = strchr(cursor, '\n')) && *++cursor)
        names_add(known, formatted("%.*s", (int)strcspn(cursor, "\n"), cursor));
}

static int compare_ids(const void *id, const void *line) {
    const char *known = *(char *const *)line;
    size_t length = strlen(id);
    int order = strncmp(id, known, length);
    return order ? order : ' ' - known[length];
}

static const char *find_known(const Names *known, const char *id) {
    char **line =
        known->count ? bsearch(id, known->items, known->count, sizeof *line, compare_ids) : NULL;
    return line ? *line : NULL;
}

/* NULL where the line is no message. */
static cJSON *parse_message(const char *line, Error *error) {
    cJSON *item = json_parse(line, error);
    const char *event = json_string(item, "event");
    if (event && strcmp(event, "message") == 0 && json_string(item, "message") &&
        is_message_id(json_string(item, "id")))
        return item;
    cJSON_Delete(item);
    return NULL;
}

/* Without memory it knows fewer messages, which at worst costs a poll. */
bool ntfy_answer_has_news(const char *cursor, char *answer) {
    AUTO(Names) known = {0};
    bool found = false;
    read_known(&known, cursor);
    for (const char *line; !found && (line = text_next_line(&answer));) {
        cJSON *message = parse_message(line, IGNORED);
        found = message && !find_known(&known, json_string(message, "id"));
        cJSON_Delete(message);
    }
    return found;
}

/* Taking */

/* A message that the cursor does not know. */
typedef struct {
    const char *line; /* in the answer */
    Time arrived;
} NewMessage;

typedef struct {
    Fetch *fetch;
    NtfyId since, last;
    Names known; /* as "ID EXPIRES" */
    Time now;
    Names taken; /* of this answer, as in `known` */
    Names parts; /* of long codes, in this answer */
    NewMessage *news;
    size_t news_count, news_capacity;
    bool left_some, was_turned_away; /* by us, and by `take`, which knows of it */
} Poll;

/* The lasting copies of the other parts come in every answer, so the last to be sent finds them. */
static bool hand_over_part(Poll *poll, const char *part) {
    AUTO(Buffer) code = {0};
    bool is_whole = parts_join(&code, &poll->parts, part);
    return (!is_whole ||
            poll->fetch->take(poll->fetch->context, buffer_text(&code), code.length, 0));
}

static bool is_tap(const cJSON *message) {
    const char *topic = json_string(message, "topic");
    return topic && topic_is_for_requests(topic);
}

/* The relay dates a delayed message by when it falls due. */
static Time time_arrived(const cJSON *message) {
    const char *text = json_string(message, "message");
    int64_t time = 0;
    (void)json_number(message, "time", TIME_MAX, &time, IGNORED);
    return is_tap(message) && scan_text(&text, COPY_MARK) ? time_max(time - RELAY_MEMORY, 0) : time;
}

/* A link's holder may tap, and nothing else: a turn code could start a match. */
static bool hand_over(Poll *poll, const cJSON *message) {
    Fetch *fetch = poll->fetch;
    const char *text = json_string(message, "message");
    if (is_tap(message))
        return fetch->take_taps(fetch->context, text, time_arrived(message));
    return parts_is_one(text) ? hand_over_part(poll, text)
                              : fetch->take(fetch->context, text, strlen(text), 0);
}

static void keep_if_part(Poll *poll, const cJSON *message) {
    const char *text = json_string(message, "message");
    if (parts_is_one(text))
        parts_keep(&poll->parts, text);
}

static void take_new(Poll *poll, const cJSON *message) {
    int64_t expires = poll->now + 4 * DAY;
    (void)json_number(message, "expires", TIME_MAX, &expires, IGNORED);
    keep_if_part(poll, message);
    if (!hand_over(poll, message)) {
        poll->was_turned_away = true;
        return;
    }
    const char *known = formatted("%s %lld", json_string(message, "id"), (long long)expires);
    names_add(&poll->taken, known);
}

static void note_message(Poll *poll, const char *line, const cJSON *message) {
    const char *id = json_string(message, "id"), *known = find_known(&poll->known, id);
    if (!known || !poll->since.text[0])
        copy_text(poll->last.text, sizeof poll->last.text, id);
    if (known) {
        keep_if_part(poll, message);
        names_add(&poll->taken, known);
        return;
    }
    poll->news = array_grow(poll->news, poll->news_count, &poll->news_capacity, sizeof(NewMessage));
    poll->news[poll->news_count++] = (NewMessage){line, time_arrived(message)};
}

static int compare_arrivals(const void *first, const void *second) {
    const NewMessage *a = first, *b = second;
    if (a->arrived != b->arrived)
        return a->arrived < b->arrived ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

/* The relay lists a tap's lasting copy after any repeat that the page has posted since. A tap is
 * dated by the message that brings it, so they are taken in the order in which they arrived. */
static void take_lines(Poll *poll, char *rest) {
    for (const char *line; (line = text_next_line(&rest));) {
        cJSON *message = parse_message(line, IGNORED);
        if (message)
            note_message(poll, line, message);
        cJSON_Delete(message);
    }
    if (poll->news_count > 0)
        qsort(poll->news, poll->news_count, sizeof *poll->news, compare_arrivals);
    for (size_t i = 0; !poll->left_some && i < poll->news_count; i++) {
        cJSON *message = parse_message(poll->news[i].line, IGNORED);
        take_new(poll, message);
        cJSON_Delete(message);
    }
}

static bool may_come_again(const char *line, Time now) {
    const char *time = strchr(line, ' ');
    int64_t expires = 0;
    return time && parse_number(time + 1, TIME_MAX, &expires) && now < expires + DAY;
}

static void write_cursor(Poll *poll) {
    Names *lines = &poll->taken;
    for (size_t i = 0; i < poll->known.count && lines->count < MAX_REMEMBERED; i++) {
        const char *line = poll->known.items[i];
        if (may_come_again(line, poll->now))
            names_add(lines, line);
    }
    names_sort(lines);
    bool stays = poll->left_some || poll->was_turned_away || !poll->last.text[0];
    buffer_printf(&poll->fetch->cursor, "%s %s\n", topics_hash(poll->fetch->topics).text,
                  stays ? poll->since.text : poll->last.text);
    for (size_t i = 0; i < lines->count; i++)
        if (i == 0 || strcmp(lines->items[i], lines->items[i - 1]) != 0)
            buffer_printf(&poll->fetch->cursor, "%s\n", lines->items[i]);
}

void ntfy_answer_take(Fetch *fetch, char *answer, Time now) {
    Poll poll = {fetch, ntfy_cursor_since(fetch->topics, fetch->old_cursor), .now = now};
    read_known(&poll.known, fetch->old_cursor);
    take_lines(&poll, answer);
    write_cursor(&poll);
    fetch->left_some |= poll.left_some;
    free(poll.news);
    names_release(&poll.taken);
    names_release(&poll.parts);
    names_release(&poll.known);
}

/* Reading ntfy's topics, many in one request. */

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

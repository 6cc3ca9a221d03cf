/* Reading ntfy's topics, many in one request.
 *
 * The cursor serves the whole relay. Its first line is a hash of the topics last asked about, and
 * the id of a message up to which those have been dealt with. Below it is a sorted list of the
 * messages dealt with, each with the time at which the relay forgets it: those that are still to be
 * shown come in every answer, and all come again when the topics change. */
#include <stdlib.h>
#include <string.h>

#include "cmd/post/ntfy.h"
#include "cmd/post/parts.h"
#include "core/base/scan.h"
#include "core/link/secret.h"
#include "core/text/decode.h"
#include "store/route/cursor.h"

/* ntfy sends a line at least every 45 seconds, unless it is set otherwise. */
#define LONGEST_SILENCE (6 * MINUTE)

enum { MAX_CACHE_BYTES = 16 * MEGABYTE, MAX_REMEMBERED = 50000, MESSAGE_ID_SIZE = 40 };

typedef struct {
    Id topics;
    char since[MESSAGE_ID_SIZE]; /* empty for all */
    Names known;                 /* as "ID EXPIRES" */
} Place;

static bool is_message_id(const char *id) {
    return id && id[0] && strlen(id) < MESSAGE_ID_SIZE &&
           !id[strspn(id, ASCII_LETTERS ASCII_DIGITS)];
}

static bool read_place(Place *place, Topics topics, const char *cursor, Error *error) {
    *place = (Place){topics_hash(topics)};
    if (!scan_text(&cursor, place->topics.text) || !scan_text(&cursor, " ") ||
        !scan_until(&cursor, "\n", place->since, sizeof place->since) ||
        !is_message_id(place->since))
        place->since[0] = '\0';
    while ((cursor = strchr(cursor, '\n')) && *++cursor)
        if (!names_add(&place->known, cursor, strcspn(cursor, "\n"), error))
            return false;
    return true;
}

static void ask_for_news(HttpRequest *request, Topics topics, const Place *place) {
    topics_add_url(&request->url, topics);
    request_add_query(request, "scheduled=1&since=");
    buffer_add(&request->url, place->since[0] ? place->since : "all");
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

/* Polling */

typedef struct {
    Fetch *fetch;
    Place place;
    char last[MESSAGE_ID_SIZE];
    Names taken;                     /* of this answer, as in `known` */
    Names parts;                     /* of long codes, in this answer */
    bool left_some, was_turned_away; /* by us, and by `take`, which knows of it */
} Poll;

/* The lasting copies of the other parts come in every answer, so the last to be sent finds them. */
static bool hand_over_part(const Poll *poll, const char *part) {
    Buffer code = {0};
    bool is_whole = parts_join(&code, &poll->parts, part);
    bool ok = !code.failed && (!is_whole || poll->fetch->take(poll->fetch->context,
                                                              buffer_text(&code), code.length, 0));
    buffer_release(&code);
    return ok;
}

/* A link's holder may tap, and nothing else: a turn code could start a match. */
static bool hand_over(const Poll *poll, const cJSON *message) {
    Fetch *fetch = poll->fetch;
    const char *topic = json_string(message, "topic"), *text = json_string(message, "message");
    int64_t time = 0;
    if (!topic || !topic_is_for_requests(topic))
        return parts_is_one(text) ? hand_over_part(poll, text)
                                  : fetch->take(fetch->context, text, strlen(text), 0);
    (void)json_number(message, "time", TIME_MAX, &time, IGNORED);
    return fetch->take_taps(fetch->context, text, time);
}

static bool take_message(Poll *poll, const cJSON *message, Error *error) {
    const char *id = json_string(message, "id"), *text = json_string(message, "message");
    const char *known = find_known(&poll->place.known, id);
    int64_t expires = time_now() + 4 * DAY;
    (void)json_number(message, "expires", TIME_MAX, &expires, IGNORED);
    if (!known || !poll->place.since[0])
        copy_text(poll->last, sizeof poll->last, id);
    if (parts_is_one(text) && !names_add(&poll->parts, text, strlen(text), error))
        return false;
    if (!known && !hand_over(poll, message)) {
        poll->was_turned_away = true;
        return true;
    }
    Formatted line = known ? formatted("%s", known) : formatted("%s %lld", id, (long long)expires);
    return names_add(&poll->taken, line.text, strlen(line.text), error);
}

static void take_lines(Poll *poll, char *rest) {
    for (const char *line; (line = text_next_line(&rest));) {
        Error error = {0};
        cJSON *message = parse_message(line, &error);
        poll->left_some |=
            message ? !take_message(poll, message, &error) : error.code == ERR_NO_MEMORY;
        cJSON_Delete(message);
    }
}

static bool may_come_again(const char *line, Time now) {
    const char *time = strchr(line, ' ');
    int64_t expires = 0;
    return time && parse_number(time + 1, TIME_MAX, &expires) && now < expires + DAY;
}

static bool write_cursor(Poll *poll, Error *error) {
    const Place *place = &poll->place;
    Names *lines = &poll->taken;
    Time now = time_now();
    for (size_t i = 0; i < place->known.count && lines->count < MAX_REMEMBERED; i++) {
        const char *line = place->known.items[i];
        if (may_come_again(line, now) && !names_add(lines, line, strlen(line), error))
            return false;
    }
    names_sort(lines);
    buffer_printf(&poll->fetch->cursor, "%s %s\n", place->topics.text,
                  poll->left_some || poll->was_turned_away || !poll->last[0] ? place->since
                                                                             : poll->last);
    for (size_t i = 0; i < lines->count; i++)
        if (i == 0 || strcmp(lines->items[i], lines->items[i - 1]) != 0)
            buffer_printf(&poll->fetch->cursor, "%s\n", lines->items[i]);
    return true;
}

bool ntfy_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    (void)route;
    HttpRequest request = {.reply.limit = MAX_CACHE_BYTES};
    Poll poll = {fetch};
    bool ok = read_place(&poll.place, fetch->topics, fetch->old_cursor, &outcome->error);
    ask_for_news(&request, fetch->topics, &poll.place);
    request_add_query(&request, "poll=1");
    ok = ok && ntfy_perform(post, &request, outcome);
    if (ok)
        take_lines(&poll, request.reply.data.data);
    ok = ok && write_cursor(&poll, &outcome->error);
    fetch->left_some |= poll.left_some || request.reply.cut;
    names_release(&poll.taken);
    names_release(&poll.parts);
    names_release(&poll.place.known);
    request_release(&request);
    return ok;
}

/* Listening */

typedef struct {
    const Store *store;
    const Listening *listening;
    Time heard; /* by the wall clock, which also runs while a laptop sleeps */
} Stream;

/* A cursor that cannot be read knows no message, which at worst costs a poll. */
static void load_place(const Stream *stream, Place *place) {
    Topics topics = stream->listening->topics;
    Buffer cursor = {0};
    (void)cursor_load(stream->store, topics_relay(topics).text, &cursor, IGNORED);
    (void)read_place(place, topics, buffer_text(&cursor), IGNORED);
    buffer_release(&cursor);
}

static bool has_unknown_message(const Stream *stream, char *rest) {
    Place place;
    bool found = false;
    load_place(stream, &place);
    for (const char *line; !found && (line = text_next_line(&rest));) {
        cJSON *message = parse_message(line, IGNORED);
        found = message && !find_known(&place.known, json_string(message, "id"));
        cJSON_Delete(message);
    }
    names_release(&place.known);
    return found;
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
    HttpRequest request = {
        .reply = {.limit = MAX_CACHE_BYTES, .follow = follow, .context = &stream}};
    Place place;
    load_place(&stream, &place);
    ask_for_news(&request, listening->topics, &place);
    names_release(&place.known);
    bool ok = ntfy_perform(post, &request, outcome);
    (void)follow(&stream, &request.reply.data); /* what came just before the end */
    request_release(&request);
    return ok;
}

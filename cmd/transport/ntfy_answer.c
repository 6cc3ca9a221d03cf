#include "cmd/transport/ntfy_answer.h"

#include "cmd/transport/parts.h"
#include "core/base/scan.h"
#include "core/link/secret.h"
#include "core/text/decode.h"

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

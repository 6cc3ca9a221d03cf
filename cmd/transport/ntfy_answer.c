#include "cmd/transport/ntfy_answer.h"

#include "core/link/secret.h"
#include "core/match/clock.h"
#include "core/text/decode.h"
#include "core/text/json.h"
#include "core/text/text.h"

/* The page begins the lasting copy of a tap with this. */
#define COPY_MARK "copy "

enum {
    MAX_ID_LENGTH = 39,
    MAX_REMEMBERED = 50000,            /* messages in a cursor */
    MAX_WAITING_PARTS = 2 * MAX_PARTS, /* the longest text, each part with its lasting copy */
};

/* Joining parts */

typedef struct {
    char name[PART_NAME_DIGITS + 1];
    int64_t number, count;
    const char *text;
} Part;

/* Only the latest are kept, since anyone may post them. */
typedef struct {
    Part items[MAX_WAITING_PARTS];
    size_t count;
} Parts;

/* Returns NULL where the message is no part. */
static const Part *keep_if_part(Parts *waiting, const char *at) {
    Part part;
    if (!scan_text(&at, "part ") || !scan_spaced_word(&at, part.name, sizeof part.name) ||
        !scan_field(&at, MAX_PARTS, " ", &part.number) || !scan_number(&at, MAX_PARTS, &part.count))
        return NULL;
    part.text = at;
    if (waiting->count == MAX_WAITING_PARTS)
        array_remove(waiting->items, &waiting->count, 0, sizeof part);
    waiting->items[waiting->count] = part;
    return &waiting->items[waiting->count++];
}

/* If all the parts that belong with `one` are waiting, takes them out and adds their code. */
static bool join_parts(Buffer *code, Parts *waiting, Part one) {
    const char *texts[MAX_PARTS + 1] = {0};
    FOR_EACH (part, waiting)
        if (same_text(part->name, one.name) && !texts[part->number])
            texts[part->number] = part->text;
    for (int64_t number = 1; number <= one.count; number++)
        if (!texts[number])
            return false;
    for (int64_t number = 1; number <= one.count; number++)
        buffer_add(code, texts[number]);
    for (size_t i = waiting->count; i-- > 0;)
        if (same_text(waiting->items[i].name, one.name))
            array_remove(waiting->items, &waiting->count, i, sizeof one);
    return true;
}

/* The cursor */

static bool is_known(const Names *known, const char *id) {
    STRING_SCOPE;
    return names_find_start(known, formatted("%s ", id));
}

static bool may_come_again(const char *line, Time now) {
    const char *space = strchr(line, ' ');
    int64_t expires;
    return space && parse_number(space + 1, TIME_MAX, &expires) && now < expires + DAY;
}

bool ntfy_cursor_has_all(const char *cursor, const Names *ids) {
    AUTO(Names) known = {0};
    names_add_lines(&known, cursor);
    names_sort(&known);
    FOR_EACH_NAME (id, ids)
        if (!is_known(&known, id))
            return false;
    return true;
}

/* One message */

/* A relay also sends lines that only keep the connection open. */
static bool is_message(const cJSON *item) {
    const char *event = json_string(item, "event"), *id = json_string(item, "id");
    return event && same_text(event, "message") && json_string(item, "message") &&
           json_string(item, "topic") && id && id[0] && strlen(id) <= MAX_ID_LENGTH &&
           !id[strspn(id, ASCII_LETTERS ASCII_DIGITS)];
}

void ntfy_answer_add_ids(Names *ids, char *answer) {
    for (const char *line; (line = text_next_line(&answer));) {
        AUTO_JSON cJSON *message = json_parse(line, IGNORED);
        if (is_message(message))
            names_add(ids, json_string(message, "id"));
    }
}

static Time time_in(const cJSON *message, const char *key, Time otherwise) {
    int64_t time;
    return json_number(message, key, TIME_MAX, &time, IGNORED) ? time : otherwise;
}

typedef struct {
    const char *topic, *text;
    const char *note; /* its line in the cursor */
    Held held;
    bool is_state;
    int place; /* among the news */
} Relayed;

/* The relay dates a lasting message by when it falls due, and not by when it was posted. Once that
 * time has come, only a tap's copy shows what it is. */
static Relayed read_message(const cJSON *item, Time now) {
    const char *topic = formatted("%s", json_string(item, "topic"));
    const char *text = formatted("%s", json_string(item, "message")), *start = text;
    Time time = time_in(item, "time", 0);
    bool is_lasting =
        topic_is_for_requests(topic) ? scan_text(&start, COPY_MARK) : time > now + CLOCK_TOLERANCE;
    long long expires = time_in(item, "expires", now + 4 * DAY);
    return (Relayed){topic,
                     text,
                     formatted("%s %lld", json_string(item, "id"), expires),
                     {.mark = held_mark(topic, text),
                      .posted = is_lasting ? time_max(time - RELAY_MEMORY, 0) : time,
                      .until = time_in(item, "expires", now)},
                     topic_is_for_states(topic) || topic_is_twin(topic)};
}

/* Taking in an answer. The messages' texts last until all of it has been taken in. */

typedef struct {
    Fetch *fetch;
    Time now;
    Names known, done; /* the lines of the old cursor, and those of the new */
    Parts parts;       /* of long texts, until all of a text's have come */
    struct {
        Relayed *items;
        size_t count, capacity;
    } news; /* the messages that the cursor does not know */
} Poll;

/* Adds a message to those that are done, or to the news. */
static void sort_out(Poll *poll, const cJSON *item) {
    Fetch *fetch = poll->fetch;
    Relayed message = read_message(item, poll->now);
    names_add(fetch->marks, message.held.mark.text);
    if (!fetch->oldest || message.held.posted < fetch->oldest)
        fetch->oldest = message.held.posted;

    if (is_known(&poll->known, json_string(item, "id"))) {
        keep_if_part(&poll->parts, message.text);
        names_add(&poll->done, message.note);
    } else {
        message.place = (int)poll->news.count;
        ARRAY_APPEND(&poll->news, message);
    }
}

/* States come first, since each makes sense by itself: a turn may need what one brings, and a tap
 * must wait for what a link has shown. A tap is dated by the first message that brings it. */
static int compare_news(const void *first, const void *second) {
    const Relayed *a = first, *b = second;
    if (a->is_state != b->is_state)
        return a->is_state ? -1 : 1;
    if (a->held.posted != b->held.posted)
        return a->held.posted < b->held.posted ? -1 : 1;
    return a->place - b->place;
}

/* False where the message must be offered again. */
static bool hand_over(Poll *poll, const Relayed *message) {
    STRING_SCOPE;
    const char *text = message->text;
    const Part *part = topic_is_of_link(message->topic) ? NULL : keep_if_part(&poll->parts, text);
    AUTO(Buffer) joined = {0};
    if (part) {
        if (!join_parts(&joined, &poll->parts, *part))
            return true;
        text = buffer_text(&joined);
    }
    Found found = {text, strlen(text), message->held.posted, message->topic,
                   message->is_state ? &message->held : NULL};
    return poll->fetch->take(poll->fetch->context, &found);
}

bool ntfy_answer_take(Fetch *fetch, char *answer, Time now) {
    STRING_SCOPE;
    Poll poll = {fetch, now};
    bool is_whole = true;
    names_add_lines(&poll.known, fetch->old_cursor);
    names_sort(&poll.known);
    for (const char *line; (line = text_next_line(&answer));) {
        AUTO_JSON cJSON *message = json_parse(line, IGNORED);
        if (is_message(message))
            sort_out(&poll, message);
        else if (line[0] && !json_string(message, "event"))
            is_whole = false;
    }

    if (poll.news.count > 0)
        qsort(poll.news.items, poll.news.count, sizeof(Relayed), compare_news);
    FOR_EACH (message, &poll.news)
        if (hand_over(&poll, message))
            names_add(&poll.done, message->note);

    /* Other groups of topics on the relay have messages of their own in the old cursor. */
    FOR_EACH_NAME (line, &poll.known)
        if (poll.done.count < MAX_REMEMBERED && may_come_again(line, now))
            names_add(&poll.done, line);
    fetch_add_to_cursor(fetch, &poll.done);
    free(poll.news.items);
    names_release(&poll.known);
    names_release(&poll.done);
    return is_whole;
}

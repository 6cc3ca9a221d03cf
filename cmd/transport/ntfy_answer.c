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

/* The relay dates a lasting message by when it falls due, and not by when it was posted. Once that
 * time has come, only a tap's copy shows what it is. */
static Time time_posted(const cJSON *message, Time now) {
    const char *text = json_string(message, "message");
    Time time = time_in(message, "time", 0);
    bool is_lasting = topic_is_for_requests(json_string(message, "topic"))
                          ? scan_text(&text, COPY_MARK)
                          : time > now + CLOCK_TOLERANCE;
    return is_lasting ? time_max(time - RELAY_MEMORY, 0) : time;
}

/* Taking in an answer */

/* A message that the cursor does not know. */
typedef struct {
    const char *line; /* in the answer */
    bool is_state;
    Time posted;
} NewMessage;

typedef struct {
    Fetch *fetch;
    Time now;
    Names known, done; /* the lines of the old cursor, and those of the new */
    Names parts;       /* of long texts, until all of a text's have come */
    struct {
        NewMessage *items;
        size_t count, capacity;
    } news;
} Poll;

static Id mark_of(const cJSON *message) {
    return held_mark(json_string(message, "topic"), json_string(message, "message"));
}

static void note_done(Poll *poll, const cJSON *message) {
    long long expires = time_in(message, "expires", poll->now + 4 * DAY);
    names_add(&poll->done, formatted("%s %lld", json_string(message, "id"), expires));
}

/* Adds a message to those that are done, or to the news. */
static void sort_out(Poll *poll, const cJSON *message, const char *line) {
    Fetch *fetch = poll->fetch;
    const char *topic = json_string(message, "topic");
    Time posted = time_posted(message, poll->now);
    names_add(fetch->marks, mark_of(message).text);
    if (!fetch->oldest || posted < fetch->oldest)
        fetch->oldest = posted;

    if (is_known(&poll->known, json_string(message, "id"))) {
        keep_if_part(&poll->parts, json_string(message, "message"));
        note_done(poll, message);
    } else {
        bool is_state = topic_is_for_states(topic) || topic_is_twin(topic);
        ARRAY_APPEND(&poll->news, (NewMessage){line, is_state, posted});
    }
}

/* States come first, since each makes sense by itself: a turn may need what one brings, and a tap
 * must wait for what a link has shown. A tap is dated by the first message that brings it. */
static int compare_news(const void *first, const void *second) {
    const NewMessage *a = first, *b = second;
    if (a->is_state != b->is_state)
        return a->is_state ? -1 : 1;
    if (a->posted != b->posted)
        return a->posted < b->posted ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

/* False where the message must be offered again. */
static bool hand_over(Poll *poll, const cJSON *message, const NewMessage *item) {
    Fetch *fetch = poll->fetch;
    const char *text = json_string(message, "message"), *topic = json_string(message, "topic");
    Held held = {.mark = mark_of(message),
                 .posted = item->posted,
                 .until = time_in(message, "expires", poll->now)};
    AUTO(Buffer) joined = {0};
    Part part;
    if (!topic_is_of_link(topic) && parse_part(text, &part)) {
        keep_if_part(&poll->parts, text);
        if (!join_parts(&joined, &poll->parts, part))
            return true;
        text = buffer_text(&joined);
    }
    Found found = {text, strlen(text), item->posted, topic, item->is_state ? &held : NULL};
    return fetch->take(fetch->context, &found);
}

/* Other groups of topics on the relay have messages of their own in the old cursor. */
static void write_cursor(Poll *poll) {
    FOR_EACH_NAME (line, &poll->known)
        if (poll->done.count < MAX_REMEMBERED && may_come_again(line, poll->now))
            names_add(&poll->done, line);
    names_sort(&poll->done);

    const char *previous = "";
    buffer_add(&poll->fetch->cursor, "");
    FOR_EACH_NAME (line, &poll->done) {
        if (!same_text(line, previous))
            buffer_printf(&poll->fetch->cursor, "%s\n", line);
        previous = line;
    }
}

bool ntfy_answer_take(Fetch *fetch, char *answer, Time now) {
    Poll poll = {fetch, now};
    bool is_whole = true;
    names_add_lines(&poll.known, fetch->old_cursor);
    names_sort(&poll.known);
    for (const char *line; (line = text_next_line(&answer));) {
        STRING_SCOPE;
        AUTO_JSON cJSON *message = json_parse(line, IGNORED);
        if (is_message(message))
            sort_out(&poll, message, line);
        else if (line[0] && !json_string(message, "event"))
            is_whole = false;
    }

    if (poll.news.count > 0)
        qsort(poll.news.items, poll.news.count, sizeof(NewMessage), compare_news);
    FOR_EACH (item, &poll.news) {
        STRING_SCOPE;
        AUTO_JSON cJSON *message = json_parse(item->line, IGNORED);
        if (hand_over(&poll, message, item))
            note_done(&poll, message);
    }

    write_cursor(&poll);
    free(poll.news.items);
    names_release(&poll.known);
    names_release(&poll.done);
    names_release(&poll.parts);
    return is_whole;
}

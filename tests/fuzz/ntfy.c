/* A relay's answer, the parts in it, and the cursor. */
#include "tests/fuzz/fuzz.h"

#include "cmd/transport/ntfy.h"
#include "core/base/scan.h"

static char spec[] = "ntfy+https://relay.test/topic", *const specs[] = {spec};
static const Topics topics = {specs, 1};

static bool take(void *count, const char *text, size_t length, Time arrived) {
    assert(strlen(text) == length && arrived >= 0);
    ++*(unsigned *)count;
    return true;
}

static bool take_taps(void *count, const char *text, Time arrived) {
    return take(count, text, strlen(text), arrived);
}

/* Returns how many messages were handed over. */
static unsigned poll_once(const char *answer, const char *old_cursor, Buffer *cursor) {
    Buffer copy = {0};
    unsigned count = 0;
    Fetch fetch = {take, take_taps, &count, topics, .old_cursor = old_cursor};
    buffer_add(&copy, answer);
    ntfy_answer_take(&fetch, copy.data, DAY);
    assert(!fetch.left_some);
    *cursor = fetch.cursor;
    const char *since = ntfy_cursor_since(topics, cursor->data); /* it goes into a URL */
    assert(!since[strspn(since, ASCII_LETTERS ASCII_DIGITS)]);
    buffer_release(&copy);
    return count;
}

/* What has been taken is not taken again. The text is also tried as a cursor. */
static void check(Buffer *text) {
    Buffer first, second, third;
    poll_once(text->data, "", &first);
    assert(poll_once(text->data, first.data, &second) == 0);
    poll_once(text->data, text->data, &third);
    assert(!ntfy_answer_has_news(second.data, text->data));
    buffer_release(&first);
    buffer_release(&second);
    buffer_release(&third);
}

FUZZ_TEXT(check)

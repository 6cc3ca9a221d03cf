/* A relay's answer, the parts in it, and the cursor. */
#include "tests/fuzz/fuzz.h"

#include "cmd/transport/ntfy_answer.h"
#include "cmd/view/message.h"

static bool take(void *count, const Found *found) {
    assert(strlen(found->text) == found->length && found->arrived >= 0);
    (void)message_parse_asking(found->text, &(Id){""}, &(EntryCounts){{0}});
    ++*(unsigned *)count;
    return true;
}

/* Returns how many messages were handed over. */
static unsigned poll_once(const char *answer, const char *old_cursor, Buffer *cursor) {
    AUTO(Buffer) copy = {0};
    AUTO(Names) marks = {0};
    unsigned count = 0;
    Fetch fetch = {take, .context = &count, .old_cursor = old_cursor, .marks = &marks};
    buffer_add(&copy, answer);
    (void)ntfy_answer_take(&fetch, copy.data, DAY);
    assert(marks.count >= count);
    *cursor = fetch.cursor;
    return count;
}

/* What has been taken is not taken again. The text is also tried as a cursor. */
static void check(Buffer *text) {
    AUTO(Buffer) first = {0}, second = {0}, third = {0};
    AUTO(Names) ids = {0};
    poll_once(text->data, "", &first);
    assert(poll_once(text->data, first.data, &second) == 0);
    poll_once(text->data, text->data, &third);
    ntfy_answer_add_ids(&ids, text->data);
    assert(ntfy_cursor_has_all(second.data, &ids));
}

FUZZ_TEXT(check)

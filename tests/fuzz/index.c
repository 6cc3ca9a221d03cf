#include "tests/fuzz/fuzz.h"

#include "store/match/index_line.h"

static void check_round_trip(const char *name, const IndexLine *line) {
    Buffer first = {0}, second = {0};
    IndexLine again;
    index_line_add(&first, name, line);
    assert(strchr(first.data, '\n') == first.data + first.length - 1);
    assert(index_line_find(&(const char *){first.data}, name, &again));
    index_line_add(&second, name, &again);
    assert(strcmp(first.data, second.data) == 0);
    buffer_release(&first);
    buffer_release(&second);
}

/* As the lines below the checksum. The id goes into paths. */
static void check(Buffer *text) {
    static const char *const names[] = {"a", "a-b", "cup-alice-bob", "live", "remote"};
    const char *next = text->data;
    IndexLine line;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!index_line_find(&next, names[i], &line))
            continue;
        assert(is_id(line.id.text) && line.note <= next + strcspn(next, "\n"));
        check_round_trip(names[i], &line);
    }
}

FUZZ_TEXT(check)

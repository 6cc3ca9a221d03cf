#include "tests/fuzz/fuzz.h"

#include "store/match/index.h"

/* As the end of a line of the index. The id goes into paths. */
static void check(Buffer *text) {
    IndexEntry entry, again;
    if (!index_entry_parse(&entry, text->data))
        return;
    assert(is_id(entry.summary.id.text) && entry.summary.sources <= text->data + text->length);
    const char *written = index_entry_text(&entry);
    assert(index_entry_parse(&again, written));
    assert(strcmp(written, index_entry_text(&again)) == 0);
}

FUZZ_TEXT(check)

#include "tests/fuzz/fuzz.h"

static void check(Buffer *text) {
    StoredMatch file = {0};
    Error error;
    if (stored_parse(&file, text->data, &error))
        check_saved_form(&file);
    stored_release(&file);
}

FUZZ_TEXT(check)

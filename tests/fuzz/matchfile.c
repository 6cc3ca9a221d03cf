#include "tests/fuzz/fuzz.h"

static void check(Buffer *text) {
    MatchFile file = {0};
    Error error;
    if (matchfile_parse(&file, text->data, &error))
        check_saved_form(&file);
    matchfile_release(&file);
}

FUZZ_TEXT(check)

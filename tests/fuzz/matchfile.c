#include "tests/fuzz/fuzz.h"

static void check(Buffer *text) {
    SignedMatch copy = {0};
    Error error;
    if (match_json_parse(&copy, text->data, &error))
        check_saved_form(&copy);
    signed_release(&copy);
}

FUZZ_TEXT(check)

#include "tests/fuzz/fuzz.h"

#include "core/protocol/code.h"
#include "core/protocol/turn.h"

static void check_turn(Turn *turn) {
    SignedMatch copy = {0};
    Error error;
    if (turn_parse(turn, &error) && turn->has_header &&
        signed_start(&copy, (Match){turn->header}, &error))
        check_saved_form(&copy);
    signed_release(&copy);
    turn_release(turn);
}

/* As armour; and as what is inside it, since no fuzzer gets past the checksum. */
static void check(Buffer *text) {
    Buffer letters = {0}, wrapped = {0};
    Turn turn = {0};
    Error error;
    code_sift(&letters, text->data, text->length);
    for (const char *cursor = buffer_text(&letters); code_is_next(cursor); turn_release(&turn))
        if (code_unwrap(&cursor, &turn.bytes, &error))
            check_turn(&turn);
    buffer_release(&letters);
    code_wrap(&wrapped, text);
    code_sift(&letters, wrapped.data, wrapped.length);
    if (code_unwrap(&(const char *){letters.data}, &turn.bytes, &error))
        assert(strcmp(buffer_text(&turn.bytes), text->data) == 0);
    check_turn(&turn);
    buffer_release(&letters);
    buffer_release(&wrapped);
}

FUZZ_TEXT(check)

#include "tests/fuzz/fuzz.h"

#include "core/protocol/code.h"
#include "core/protocol/privacy.h"
#include "core/protocol/turn.h"
#include "tests/unit/player.h"

/* No fuzzer finds a cipher that opens. */
static void check_ciphers(const Turn *turn, SignedMatch *copy) {
    STRING_SCOPE;
    static Key key;
    if (!key.public.text[0])
        key = key_of('A');
    if (!signed_is_remote(copy))
        return;
    assert(!turn->reply_cipher || !turn_reply(turn, copy, &key));
    assert(!turn->early_key || !early_remarks_decrypt(copy, &key, turn->early_key));
}

static void check_turn(Turn *turn) {
    SignedMatch copy = {0};
    Error error;
    if (turn_parse(turn, &error) && turn->has_header &&
        signed_start(&copy, (Match){turn->header}, &error)) {
        check_saved_form(&copy);
        check_ciphers(turn, &copy);
    }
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

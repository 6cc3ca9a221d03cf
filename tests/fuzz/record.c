#include "tests/fuzz/fuzz.h"

#include "core/record/record.h"

static bool rewrite(Buffer *text, Buffer *out) {
    Header header = header_blank();
    SignedMatch copy = {0};
    Error error = {0};
    header.start = position_start(MAX_CHECKERS);
    header.created = 1800000000;
    header.players[WHITE][0] = header.players[BLACK][0] = 'a';
    memset(header.nonce, '0', ID_SIZE - 1);
    copy.log.header = header;
    Score ruling;
    bool ok = record_read(&copy.log, text->data, &ruling, &error);
    assert(ok || error.message[0]);
    assert(!ok || signed_start(&copy, copy.log, &error));
    if (ok) {
        check_saved_form(&copy);
        game_rule(&copy.game, ruling, header.created);
        record_write(out, &copy.log, &copy.game);
    }
    signed_release(&copy);
    return ok;
}

static void check(Buffer *text) {
    Buffer first = {0}, copy = {0}, second = {0};
    if (rewrite(text, &first)) {
        buffer_add(&copy, first.data);
        assert(rewrite(&copy, &second) && strcmp(first.data, second.data) == 0);
    }
    buffer_release(&first);
    buffer_release(&copy);
    buffer_release(&second);
}

FUZZ_TEXT(check)

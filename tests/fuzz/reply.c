#include "tests/fuzz/fuzz.h"

#include "core/guest/keyword.h"
#include "core/guest/token.h"

static void check(Buffer *text) {
    Position start = position_start(MAX_CHECKERS);
    Buffer quoted = {0};
    GuestRequest request = {0}, none = {0};
    Token token;
    Error error;
    if (token_find(text->data, &token))
        assert(strstr(text->data, token.whole.text));
    buffer_add(&quoted, "> ");
    for (const char *at = text->data; *at; at++)
        buffer_printf(&quoted, "%c%s", *at, *at == '\n' ? "> " : "");
    assert(guest_request_read(&none, quoted.data, &start, &error) && none.kind == REQUEST_NONE);
    assert(guest_request_read(&request, text->data, &start, &error));
    assert(request.remark.length == 0 || remark_check(request.remark.data, &error));
    assert(request.kind != REQUEST_MOVE || looks_like_move(request.words));
    buffer_release(&request.remark);
    buffer_release(&none.remark);
    buffer_release(&quoted);
}

FUZZ_TEXT(check)

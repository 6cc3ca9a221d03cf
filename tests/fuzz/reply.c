#include "tests/fuzz/fuzz.h"

#include "core/guest/request.h"
#include "core/guest/token.h"

static void check(Buffer *text) {
    Position start = position_start(MAX_CHECKERS);
    Buffer quoted = {0};
    Order order = {0}, none = {0};
    Token token;
    Error error;
    if (token_find(text->data, &token))
        assert(strstr(text->data, token.whole.text));
    buffer_add(&quoted, "> ");
    for (const char *at = text->data; *at; at++)
        buffer_printf(&quoted, "%c%s", *at, *at == '\n' ? "> " : "");
    assert(order_read(&none, quoted.data, &start, &error) && none.kind == ORDER_NONE);
    assert(order_read(&order, text->data, &start, &error));
    assert(order.remark.length == 0 || remark_check(order.remark.data, &error));
    assert(order.kind != ORDER_MOVE || looks_like_move(order.words));
    order_release(&order);
    order_release(&none);
    buffer_release(&quoted);
}

FUZZ_TEXT(check)

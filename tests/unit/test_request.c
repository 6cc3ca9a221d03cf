/* What a guest's reply asks for. */
#include "tests/unit/support.h"

#include "core/guest/request.h"

typedef struct {
    const char *reply;
    OrderKind kind;
    const char *words, *remark; /* no words: the reply says two things */
} Example;

static void check(const Example *examples, size_t count) {
    Position position = position_of("..wb../....../....../......:w:13-13:0-0:-");
    for (const Example *example = examples; example < examples + count; example++) {
        Buffer text = {0};
        Order order = {0};
        Error error;
        buffer_add(&text, example->reply);
        assert_true(order_read(&order, text.data, &position, &error));
        bool as_expected = !example->words
                               ? order.rival[0]
                               : !order.rival[0] && strcmp(order.words, example->words) == 0 &&
                                     strcmp(buffer_text(&order.remark), example->remark) == 0;
        if (order.kind != example->kind || !as_expected)
            fail_msg("'%s' gave '%s', '%s', '%s'", example->reply, order.words, order.rival,
                     buffer_text(&order.remark));
        order_release(&order);
        buffer_release(&text);
    }
}

static void orders_are_found_among_ordinary_words(void **state) {
    static const Example examples[] = {
        {"5, your turn", ORDER_MOVE, "5", "your turn"},
        {"5. Your turn", ORDER_MOVE, "5", "Your turn"},
        {"3 - 9", ORDER_MOVE, "3 - 9", ""},
        {"3/9 - nice game", ORDER_MOVE, "3/9", "nice game"},
        {"3 to 9 please", ORDER_MOVE, "3 to 9", ""},
        {"Hi Alice, 3/9", ORDER_MOVE, "3/9", ""},
        {"Alice,\n\n*3/9*\U0001F642", ORDER_MOVE, "3/9", ""},
        {"\u200E3/9\n3-9", ORDER_MOVE, "3/9", ""},
        {"Here is my move for turn 2:\n3/9", ORDER_MOVE, "3/9", "Here is my move for turn 2:"},
        {"3/9\nBack in 5 days\n24/7 support", ORDER_MOVE, "3/9", "Back in 5 days 24/7 support"},
        {"I resign. Good game!", ORDER_RESIGN, "I resign", "Good game!"},
        {"Please stop", ORDER_STOP, "stop", ""},
        {"help?", ORDER_HELP, "help?", ""},
    };
    check(examples, COUNT_OF(examples));
}

static void doubt_plays_nothing(void **state) {
    static const Example examples[] = {
        {"3/9, 5", ORDER_MOVE},
        {"3 to 9, no, 3 to 10", ORDER_MOVE},
        {"3/9\nSorry, I mean 3 to 10 instead", ORDER_MOVE},
        {"5\nOops I meant 6", ORDER_MOVE},
        {"3/9\nor rather 5?", ORDER_MOVE},
        {"3/9 or 5", ORDER_NONE, "", "3/9 or 5"},
        {"3/9?", ORDER_NONE, "", "3/9?"},
        {"3/9 is not possible, right?", ORDER_NONE, "", "3/9 is not possible, right?"},
        {"3-10 days until I can answer", ORDER_NONE, "", "3-10 days until I can answer"},
        {"stop, you are too good", ORDER_NONE, "", "stop, you are too good"},
    };
    check(examples, COUNT_OF(examples));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orders_are_found_among_ordinary_words),
        cmocka_unit_test(doubt_plays_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

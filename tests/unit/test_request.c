/* What a guest's reply asks for. */
#include "tests/unit/support.h"

#include "core/guest/keyword.h"

typedef struct {
    const char *reply;
    RequestKind kind;
    const char *words, *remark; /* no words: the reply says two things */
} Example;

static void check(const Example *examples, size_t count) {
    Position position = position_of("..wb../....../....../......:w:13-13:0-0:-");
    for (const Example *example = examples; example < examples + count; example++) {
        Buffer text = {0};
        GuestRequest request = {0};
        Error error;
        buffer_add(&text, example->reply);
        assert_true(guest_request_read(&request, text.data, &position, &error));
        bool as_expected = !example->words
                               ? request.rival[0]
                               : !request.rival[0] && strcmp(request.words, example->words) == 0 &&
                                     strcmp(buffer_text(&request.remark), example->remark) == 0;
        if (request.kind != example->kind || !as_expected)
            fail_msg("'%s' gave '%s', '%s', '%s'", example->reply, request.words, request.rival,
                     buffer_text(&request.remark));
        buffer_release(&request.remark);
        buffer_release(&text);
    }
}

static void requests_are_found_among_ordinary_words(void **state) {
    static const Example examples[] = {
        {"5, your turn", REQUEST_MOVE, "5", "your turn"},
        {"5. Your turn", REQUEST_MOVE, "5", "Your turn"},
        {"3 - 9", REQUEST_MOVE, "3 - 9", ""},
        {"3/9 - nice game", REQUEST_MOVE, "3/9", "nice game"},
        {"3 to 9 please", REQUEST_MOVE, "3 to 9", ""},
        {"Hi Alice, 3/9", REQUEST_MOVE, "3/9", ""},
        {"Alice,\n\n*3/9*\U0001F642", REQUEST_MOVE, "3/9", ""},
        {"\u200E3/9\n3-9", REQUEST_MOVE, "3/9", ""},
        {"Here is my move for turn 2:\n3/9", REQUEST_MOVE, "3/9", "Here is my move for turn 2:"},
        {"3/9\nBack in 5 days\n24/7 support", REQUEST_MOVE, "3/9", "Back in 5 days 24/7 support"},
        {"I resign. Good game!", REQUEST_RESIGN, "I resign", "Good game!"},
        {"Please stop", REQUEST_STOP, "stop", ""},
        {"help?", REQUEST_HELP, "help?", ""},
    };
    check(examples, COUNT_OF(examples));
}

static void doubt_plays_nothing(void **state) {
    static const Example examples[] = {
        {"3/9, 5", REQUEST_MOVE},
        {"3 to 9, no, 3 to 10", REQUEST_MOVE},
        {"3/9\nSorry, I mean 3 to 10 instead", REQUEST_MOVE},
        {"5\nOops I meant 6", REQUEST_MOVE},
        {"3/9\nor rather 5?", REQUEST_MOVE},
        {"3/9 or 5", REQUEST_NONE, "", "3/9 or 5"},
        {"3/9?", REQUEST_NONE, "", "3/9?"},
        {"3/9 is not possible, right?", REQUEST_NONE, "", "3/9 is not possible, right?"},
        {"3-10 days until I can answer", REQUEST_NONE, "", "3-10 days until I can answer"},
        {"stop, you are too good", REQUEST_NONE, "", "stop, you are too good"},
    };
    check(examples, COUNT_OF(examples));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_are_found_among_ordinary_words),
        cmocka_unit_test(doubt_plays_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

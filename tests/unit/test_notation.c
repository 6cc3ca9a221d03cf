#include "tests/unit/support.h"

#include "core/base/timestamp.h"

#define ONE_WALL "....../....../....../.W....:w:2-4:0-0:-"

static void moves_are_read_as_people_type_them(void **state) {
    static const char *const forms[][2] = {
        {"3", "bar/3"},
        {"03", "bar/3"},
        {"BAR-2", "bar/2"},
        {"bar 2", "bar/2"},
        {"Bar to 2.", "bar/2"},
        {"3-9", "3/9"},
        {"3 9", "3/9"},
        {" 3 / 9 . ", "3/9"},
        {"3 TO 9", "3/9"},
        {"3->9", "3/9"},
        {"3 \u2013 9", "3/9"},
        {"3\u21929", "3/9"},
        {"003/009", "3/9"},
        {"3\u00A09", "3/9"},
        {"22-off", "22/off"},
        {"off 20", "20/off"},
        {"3\\9", "3/9"},
        {"3\u20449", "3/9"},
        {"20 OFF", "20/off"},
        {"off", "20/off"},
        {"20 -> off", "20/off"},
        {"Pass.", "pass"},
        {"b/3", "bar/3"},
        {"B-3", "bar/3"},
        {"b3", "bar/3"},
        {"enter 3", "bar/3"},
        {"Enter on 3", "bar/3"},
        {"enter bar/3", "bar/3"},
        {"from 3 to 9", "3/9"},
        {"from bar to 3", "bar/3"},
        {"bear off 22", "22/off"},
        {"bear off", "20/off"},
    };
    Position position = position_of(ONE_WALL);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Move move;
        Error error;
        if (!move_parse(forms[i][0], &position, &move, &error))
            fail_msg("%s", error.message);
        assert_string_equal(move_text(move).text, forms[i][1]);
    }
}

static void what_is_no_move_is_refused(void **state) {
    static const char *const forms[] = {
        "",        "bar",       "0",         "25",         "39",     "3/",      "/9",      "3/9/15",
        "3 9 15",  "3/bar",     "-3",        "3.9",        "3/9 x",  "bar/off", "off off", "3/0",
        "passing", "3,9",       "off/bar",   "4294967299", "b",      "b 3",     "b/0",     "b/off",
        "enter",   "enter 3/9", "enter off", "from 3",     "bear 3",
    };
    Position position = position_of(ONE_WALL);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Move move;
        Error error;
        if (move_parse(forms[i], &position, &move, &error))
            fail_msg("'%s' was read as %s", forms[i], move_text(move).text);
        assert_int_equal(error.code, ERR_UNREADABLE_MOVE);
    }
}

static void a_bare_off_needs_exactly_one_wall(void **state) {
    Position two = position_of("....../....../....../.W.W..:w:0-4:0-0:-"), none = position_start(4);
    Move move;
    Error error;
    assert_false(move_parse("off", &two, &move, &error));
    assert_int_equal(error.code, ERR_AMBIGUOUS_MOVE);
    assert_contains(error.message, "20/off or 22/off");
    assert_false(move_parse("off", &none, &move, &error));
    assert_int_equal(error.code, ERR_CANNOT_BEAR_OFF);
    assert_false(move_parse_exact("off", &move));
    assert_false(move_parse_exact("bar/off", &move));
}

static void impossible_positions_are_refused_with_the_reason(void **state) {
    static const char *const cases[][2] = {
        {"", "BOARD"},
        {"...../....../....../......:w:14-14:0-0:-", "BOARD"},
        {"....../....../....../......:-:14-14:0-0:-", "TURN"},
        {"....../....../....../......:w:270-14:0-0:-", "BAR"},
        {"....../....../....../......:w:14-14:0:-", "SCORE"},
        {"....../....../....../......:w:14-14:0-0:-x", "LAST"},
        {"W...../....../....../......:w:12-14:0-0:-", "wall on 1"},
        {"w...../....../....../......:w:14-14:0-0:-", "White has 15"},
        {"....../....../....../......:w:5-5:0-0:-", "even number"},
        {"....../....../....../......:w:2-2:0-0:-", "from 4 to 14"},
        {"....../....../....../......:w:10-14:2-0:w", "score 2-0"},
        {"....../....../....../......:w:12-14:1-0:b", "score 1-0"},
        {"....../....../....../......:w:12-12:1-1:-", "score 1-1"},
        {"....../....../....../......:w:14-14:0-0:w", "score 0-0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Position position;
        Error error;
        assert_false(position_parse(cases[i][0], &position, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void timestamps_are_exact(void **state) {
    Time time;
    assert_true(timestamp_parse("2024-02-29T23:59:59Z", &time));
    assert_int_equal(time, 1709251199);
    assert_string_equal(timestamp_text(TIME_MAX).text, "9999-12-31T23:59:59Z");
    assert_false(timestamp_parse("2023-02-29T00:00:00Z", &time));
    assert_false(timestamp_parse("1969-12-31T23:59:59Z", &time));
    assert_false(timestamp_parse("2024-02-29T23:59:59+01:00", &time));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_are_read_as_people_type_them),
        cmocka_unit_test(what_is_no_move_is_refused),
        cmocka_unit_test(a_bare_off_needs_exactly_one_wall),
        cmocka_unit_test(impossible_positions_are_refused_with_the_reason),
        cmocka_unit_test(timestamps_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

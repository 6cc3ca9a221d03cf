/* JSON, Unicode text, names and routes: what the store lets in. */
#include "tests/unit/support.h"

#include "core/base/timestamp.h"
#include "core/record/standings.h"
#include "core/text/address.h"
#include "core/text/decode.h"
#include "core/text/text.h"
#include "store/match/match_folders.h"
#include "store/people/route.h"

static void a_formatted_string_is_whole_at_any_length(void **state) {
    for (int length = 1; length < 2000; length++) {
        STRING_SCOPE;
        const char *text = formatted("%*s", length, "!");
        assert_int_equal(strlen(text), length);
        assert_int_equal(text[length - 1], '!');
    }
}

static void json_refuses_what_cjson_lets_through(void **state) {
    static const char *const cases[][2] = {
        {"{} {}", "not valid JSON"},
        {"{\"a\":1,\n\"b\":", "line 2 ends before"},
        {"{\"a\":{\"move\":1,\"move\":2}}", "'move' appears twice"},
        {"{\"move\\u0000x\":1}", "bad \\u escape"},
        {"[\"\\uZZZZ\"]", "bad \\u escape"},
        {"[\"\\ud800\"]", "not valid JSON"},
        {"[\"\xC3\x28\"]", "not UTF-8"},
        {"[\"a\nb\"]", "control character"},
        {"[1,\x01 2]", "control character"},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]", "limit of 32"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        assert_null(json_parse(cases[i][0], &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void json_numbers_are_whole_and_keys_exact(void **state) {
    Error error;
    int64_t number;
    cJSON *root = json_parse("{\"Move\":7,\"half\":1.5,\"huge\":1e999,\"big\":3000000000,"
                             "\"minus\":-1,\"text\":\"\\\\u0000 [\\\"\"}",
                             &error);
    assert_null(json_get(root, "move"));
    assert_string_equal(json_string(root, "text"), "\\u0000 [\"");
    assert_false(json_number(root, "half", 10, &number, &error));
    assert_false(json_number(root, "huge", INT32_MAX, &number, &error));
    assert_false(json_number(root, "minus", 10, &number, &error));
    assert_false(json_number(root, "text", 10, &number, &error));
    assert_true(json_number(root, "big", UINT32_MAX, &number, &error));
    assert_int_equal(number, 3000000000);
    cJSON_Delete(root);
}

static void json_prints_large_counts_exactly(void **state) {
    Buffer out = {0};
    cJSON *root = cJSON_CreateObject();
    json_set_count(root, "n", 9007199254740993U);
    json_print(&out, root);
    assert_string_equal(out.data, "{\"n\":9007199254740993}");
    buffer_release(&out);
}

#define assert_decoded(bytes, wanted) check_decoded(bytes, sizeof(bytes) - 1, wanted)

static void check_decoded(const char *bytes, size_t length, const char *wanted) {
    Buffer text = {0};
    Error error;
    buffer_add_bytes(&text, bytes, length);
    const char *outcome = text_decode(&text, &error) ? buffer_text(&text) : error.message;
    assert_contains(outcome, wanted);
    buffer_release(&text);
}

static void utf16_is_read_in_both_orders_and_only_whole(void **state) {
    assert_decoded("\xFF\xFE\xE9\0\xAC\x20\x3E\xD8\x97\xDD!\0", "\u00E9\u20AC\U0001F997!");
    assert_decoded("\xFE\xFF\0[\xD7\xFF\xE0\0\xDB\xFF\xDF\xFD", "[\uD7FF\uE000\U0010FFFD");
    assert_decoded("\xFF\xFE[\0]", "nor whole UTF-16");
    assert_decoded("\xFF\xFE[\0\x3E\xD8", "nor whole UTF-16");
    assert_decoded("\xFF\xFE[\0\x3E\xD8]\0", "nor whole UTF-16");
    assert_decoded("\xFF\xFE[\0\x97\xDD\x97\xDD", "nor whole UTF-16");
    assert_decoded("\xFF\xFE[\0\0\0]\0", "NUL byte");
    assert_decoded("[\0]\0", "NUL byte"); /* no mark */
}

static void check_url(const char *text, const char *wanted) {
    Url url = url_split(text);
    UrlPart parts[] = {url.scheme, url.login, url.host, url.path, url.leaf};
    Buffer found = {0};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        buffer_printf(&found, "%.*s|", parts[i].length, parts[i].start);
    buffer_add(&found, url.query);
    assert_string_equal(buffer_text(&found), wanted);
    buffer_release(&found);
}

static void a_url_is_split_into_its_parts(void **state) {
    check_url("https://a:b@c@host:80/x/y//?q=/@#f", "https://|a:b@c@|host:80|/x/y//|y|?q=/@#f");
    check_url("ntfy+http://[::1]/a@b", "ntfy+http://||[::1]|/a@b|a@b|");
    check_url("http://host#a/b", "http://||host|||#a/b");
    check_url("http://host//", "http://||host|//||");
    check_url("host/x", "||host|/x|x|");
    check_url("", "|||||");
}

static void a_timestamp_is_read_only_as_it_is_written(void **state) {
    static const char *const refused[] = {"2026-02-29T00:00:00Z",  "2026-3-01T09:30:00Z",
                                          " 2026-03-01T09:30:00Z", "2026-03-01T09:30:60Z",
                                          "2026-03-01T09:30:00",   "2026-03-01T09:30:00Z ",
                                          "1969-12-31T23:59:59Z",  "10000-01-01T00:00:00Z"};
    Time time;
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_false(timestamp_parse(refused[i], &time));
    assert_true(timestamp_parse("1970-01-01T00:00:00Z", &time));
    assert_int_equal(time, 0);
    assert_true(timestamp_parse("9999-12-31T23:59:59Z", &time));
    assert_int_equal(time, TIME_MAX);
}

static void text_is_tidied_and_measured(void **state) {
    Buffer out = {0};
    text_add_tidy(&out, "  a\r\n\tb\033[2J\xC2\x9B\xFF\xE2\x80\xAE ");
    assert_string_equal(out.data, "a b\uFFFD[2J\uFFFD\uFFFD\uFFFD");
    buffer_release(&out);
    assert_int_equal(text_width("李明"), 4);
    assert_int_equal(text_width("Zoe\u0308"), 3);
    text_add_column(&out, "李明李明", 5);
    assert_string_equal(out.data, "李.. ");
    buffer_release(&out);
    assert_true(text_equal_folded("ZOË", "zoe\u0308"));
    assert_int_equal(text_prefix("aé", 2), 1);
}

static void names_are_safe_for_paths_and_command_lines(void **state) {
    static const char *const bad[] = {"",    "3",  "bar-3", "OFF", "off-20", "any",
                                      "a/b", "..", "a b",   "-x",  "a.b"};
    static const char *const made[][3] = {
        {"Alice", "Bob", "alice-bob"}, {"../../etc", "$(rm)", "etc-rm"},
        {"李明", "Zoë", "李明-zoë"},   {"O'Neil", "J. R.", "oneil-j-r"},
        {"bar", "3", "match-bar-3"},   {"!", "?", "match"},
    };
    char name[NAME_SIZE];
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(name_is_valid(bad[i]));
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        name_from_players(name, made[i][0], made[i][1]);
        assert_string_equal(name, made[i][2]);
        assert_true(name_is_valid(name));
    }
}

static void a_route_takes_its_style_from_the_host_and_hides_its_secrets(void **state) {
    static const char *const cases[][2] = {
        {"https://hooks.slack.com/services/T/B/secret", "slack https://hooks.slack.com/..."},
        {"https://Discord.com/api/webhooks/1/secret", "discord https://Discord.com/..."},
        {"https://ntfy.sh/secret", "ntfy https://ntfy.sh/..."},
        {"https://discord.com.example.org/secret", "webhook https://discord.com.example.org/..."},
        {"https://discord.com:secret@example.org", "webhook https://example.org/..."},
        {"slack+http://[::1]:80?secret", "slack http://[::1]:80/..."},
    };
    static const char *const bad[] = {
        "file:///etc/passwd", "example.org",        "https://",         "https://a b",
        "folder+https://a",   "ntfy+https://a/b.c", "http://a/\r\nX: y"};
    Route route;
    Error error;
    bool made;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(route_from_webhook(&route, cases[i][0], &made, &error));
        assert_string_equal(route_label(&route).text, cases[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(route_from_webhook(&route, bad[i], &made, &error));
    assert_true(
        route_from_webhook(&route, "ntfy+https://me:pw@a.example/t/?auth=x", &made, &error));
    assert_string_equal(route_shared_spec(&route).text, "ntfy+https://a.example/t");
}

/* A qsort that is not stable, as musl's, must not choose. */
static void a_player_keeps_the_spelling_of_their_first_game(void **state) {
    static const Header first = {.players = {"Bob", "Ann"}}, later = {.players = {"ANN", "BOB"}};
    Standings standings = {0};
    for (Time end = 0; end < 50; end++) {
        const Header *header = end ? &later : &first;
        Result result = {{{end ? "ann" : "bob", header->players[WHITE]},
                          {end ? "bob" : "ann", header->players[BLACK]}},
                         .winner = WHITE,
                         .ended = end,
                         .has_moves = true};
        standings_add(&standings, result, header);
    }
    standings_rank(&standings);
    assert_string_equal(standings.players.items[0].player.name, "Ann");
    assert_string_equal(standings.players.items[1].player.name, "Bob");
    assert_string_equal(standings.rivalries.items[0].player.name, "Ann");
    assert_string_equal(standings.rivalries.items[0].rival.name, "Bob");
    standings_release(&standings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_formatted_string_is_whole_at_any_length),
        cmocka_unit_test(json_refuses_what_cjson_lets_through),
        cmocka_unit_test(json_numbers_are_whole_and_keys_exact),
        cmocka_unit_test(json_prints_large_counts_exactly),
        cmocka_unit_test(utf16_is_read_in_both_orders_and_only_whole),
        cmocka_unit_test(a_url_is_split_into_its_parts),
        cmocka_unit_test(a_timestamp_is_read_only_as_it_is_written),
        cmocka_unit_test(text_is_tidied_and_measured),
        cmocka_unit_test(names_are_safe_for_paths_and_command_lines),
        cmocka_unit_test(a_route_takes_its_style_from_the_host_and_hides_its_secrets),
        cmocka_unit_test(a_player_keeps_the_spelling_of_their_first_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

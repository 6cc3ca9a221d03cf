#include "tests/unit/support.h"

#include "core/rules/notation.h"

static bool is_listed(const Position *position, Move move) {
    Move moves[MAX_MOVES];
    for (int i = 0, count = position_moves(position, moves); i < count; i++)
        if (move_equal(moves[i], move))
            return true;
    return false;
}

static void check_position_case(const cJSON *item) {
    Position position = position_of(json_string(item, "position"));
    const cJSON *move, *expected = json_get(item, "legal_moves");
    Move moves[MAX_MOVES];
    assert_int_equal(position_moves(&position, moves), cJSON_GetArraySize(expected));
    cJSON_ArrayForEach (move, expected) {
        assert_true(is_listed(&position, move_of(move->valuestring)));
    }
}

static void known_positions_have_their_moves(void **state) {
    assert_int_equal(each_case("positions.jsonl", check_position_case), 300);
}

static void check_game_case(const cJSON *item) {
    Position position = position_start(json_get(item, "checkers")->valueint);
    const cJSON *move, *moves = json_get(item, "moves");
    Error error;
    cJSON_ArrayForEach (move, moves) {
        assert_true(move_check(&position, move_of(move->valuestring), &error));
        position = position_after(&position, move_of(move->valuestring));
    }
    assert_true(position_is_over(&position));
    assert_string_equal(position_text(&position).text, json_string(item, "position"));
    assert_string_equal(position.won ? side_name(position.last_scorer) : "draw",
                        json_string(item, "result"));
}

static void known_games_end_as_recorded(void **state) {
    assert_int_equal(each_case("games.jsonl", check_game_case), 60);
}

static void check_perft_case(const cJSON *item) {
    Position position = position_of(json_string(item, "position"));
    assert_int_equal(position_perft(&position, json_get(item, "depth")->valueint),
                     (uint64_t)json_get(item, "leaves")->valuedouble);
}

static void perft_gives_the_known_counts(void **state) {
    assert_int_equal(each_case("perft.jsonl", check_perft_case), 16);
}

/* Calls `check` on every position of 300 seeded random games, the last included. */
static void each_position(void (*check)(const Position *position, int checkers, int ply)) {
    uint64_t seed = 1;
    for (int game = 0; game < 300; game++) {
        int checkers = MIN_CHECKERS + 2 * (game % 6);
        Position position = position_start(checkers);
        for (int ply = 0; check(&position, checkers, ply), !position_is_over(&position); ply++)
            position = position_after(&position, draw_move(&seed, &position));
    }
}

static void check_invariants(const Position *position, int checkers, int ply) {
    assert_int_equal(position_checkers(position, WHITE), checkers);
    assert_int_equal(position_checkers(position, BLACK), checkers);
    assert_int_equal(position->held[WHITE] & position->held[BLACK], 0);
    assert_int_equal(position->walls & ~(position->held[WHITE] | position->held[BLACK]), 0);
    assert_int_equal(position->walls & quadrant_points(0), 0);
    assert_true(ply <= 18 * checkers && ply <= MAX_PLIES);
}

static void checkers_are_conserved_and_every_game_ends(void **state) {
    each_position(check_invariants);
}

static void check_text_forms(const Position *position, int checkers, int ply) {
    Move moves[MAX_MOVES];
    for (int i = 0, count = position_moves(position, moves); i < count; i++)
        assert_true(move_equal(move_of(move_text(moves[i]).text), moves[i]));
    if (position->won)
        return;
    Position read = position_of(position_text(position).text);
    assert_memory_equal(&read, position, offsetof(Position, won));
}

static void text_forms_round_trip(void **state) {
    each_position(check_text_forms);
}

static void check_every_move(const Position *position, int checkers, int ply) {
    Error error;
    if (ply % 5 != checkers % 5 && !position_is_over(position))
        return;
    assert_int_equal(move_check(position, MOVE_PASS, &error), is_listed(position, MOVE_PASS));
    for (int from = BAR; from <= POINT_COUNT; from++)
        for (int to = 1; to <= OFF - (from == BAR); to++)
            assert_int_equal(move_check(position, (Move){(uint8_t)from, (uint8_t)to}, &error),
                             is_listed(position, (Move){(uint8_t)from, (uint8_t)to}));
}

static void a_move_is_accepted_exactly_when_it_is_listed(void **state) {
    each_position(check_every_move);
}

static void each_illegal_move_has_its_reason_and_a_way_forward(void **state) {
    static const char walled[] = ".w..../bW..../....../......:w:11-13:0-0:-";
    static const char six[] = "..w.../..bw.b/....../w.W...:w:1-4:0-0:-";
    static const char stuck[] = "....../....../b...../ww....:w:0-1:1-1:w";
    static const struct {
        const char *position, *move, *code, *message;
    } cases[] = {
        {walled, "2/9", "blocked-by-wall",
         "the single on 2 cannot cross the wall on 8; White can move from the bar or 8"},
        {walled, "2/8", "point-taken", "8 is full"},
        {walled, "2/7", "point-taken", "Black holds 7"},
        {walled, "bar/2", "point-taken", "White can enter on 1, 3, 4, 5 or 6"},
        {walled, "bar/9", "wrong-quadrant", "enters on 1-6, not on 9"},
        {walled, "bar/14", "wrong-quadrant", "from 8, write both points, as in 8/14"},
        {walled, "8/19", "wrong-quadrant", "next quadrant, 13-18; 8 can go to 13, 14"},
        {walled, "8/3", "wrong-quadrant", "next quadrant, 13-18"},
        {walled, "7/13", "no-checker", "White has no checker on 7"},
        {walled, "8/off", "cannot-bear-off", "from 19-24, not from 8"},
        {walled, "pass", "cannot-pass", "only when there is no move"},
        {six, "3/10", "not-six-apart",
         "a wall needs two checkers exactly six points apart; 3 can go to 7, 8 or 11"},
        {six, "19/off", "cannot-bear-off", "19 holds a single"},
        {six, "21/24", "wrong-quadrant", "; play 21/off"},
        {stuck, "bar/1", "bar-empty", "White has no move and must pass"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Position position = position_of(cases[i].position);
        Error error;
        assert_false(move_check(&position, move_of(cases[i].move), &error));
        assert_string_equal(error_name(error.code), cases[i].code);
        assert_contains(error.message, cases[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_positions_have_their_moves),
        cmocka_unit_test(known_games_end_as_recorded),
        cmocka_unit_test(perft_gives_the_known_counts),
        cmocka_unit_test(checkers_are_conserved_and_every_game_ends),
        cmocka_unit_test(text_forms_round_trip),
        cmocka_unit_test(a_move_is_accepted_exactly_when_it_is_listed),
        cmocka_unit_test(each_illegal_move_has_its_reason_and_a_way_forward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

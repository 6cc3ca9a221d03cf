#include "tests/unit/support.h"

#include <stdlib.h>

#include "core/engine/evaluate.h"
#include "core/engine/solver.h"

/* Every line to its end, with nothing but the rules. False where that takes too long. */
static bool unpruned(const Position *position, long *budget, int *value) {
    Move moves[MAX_MOVES];
    int count = position_moves(position, moves), reply;
    *value = count > 0 || position->won ? LOSS : DRAW;
    for (int i = 0; i < count; i++) {
        Position next = position_after(position, moves[i]);
        if (--*budget < 0 || !unpruned(&next, budget, &reply))
            return false;
        *value = -reply > *value ? -reply : *value;
    }
    return true;
}

static Solution solved(const Position *position, int threads, size_t memory) {
    Engine engine;
    assert_true(engine_start(&engine, threads, memory));
    Solution solution = solver_run(&engine, position, NO_LIMIT);
    assert_int_equal(solution.least, solution.most);
    engine_release(&engine);
    return solution;
}

static Search searched(const Position *position, int depth, int threads) {
    Engine engine;
    Search search = {.wanted = 2, .max_depth = depth};
    assert_true(engine_start(&engine, threads, USUAL_MEMORY));
    assert_true(search_run(&search, &engine, position, NO_LIMIT));
    engine_release(&engine);
    return search;
}

static void check_against(const Position *position, int value, int threads) {
    Bounds bounds = tactics_bounds(position);
    Solution solution = solved(position, threads, 0);
    Position next = position_after(position, solution.move);
    int score = searched(position, 6, threads).choices[0].score, reply = 0;
    assert_true(bounds.least <= value && value <= bounds.most);
    assert_int_equal(solution.least, value);
    assert_true(unpruned(&next, &(long){1L << 30}, &reply));
    assert_int_equal(-reply, value);
    assert_true(abs(score) < PROVEN || (score > 0 ? WIN : LOSS) == value);
}

/* Random games, walked back from their ends for as long as the unpruned search can follow. */
static void proofs_agree_with_an_unpruned_search(void **state) {
    uint64_t seed = 1;
    int seen[3] = {0};
    for (int game = 0; game < 300; game++) {
        Position line[MAX_PLIES + 1] = {position_start(4 + 2 * (game % 6))};
        int ply = 0, value;
        for (; !position_is_over(&line[ply]); ply++)
            line[ply + 1] = position_after(&line[ply], draw_move(&seed, &line[ply]));
        for (; ply-- > 0 && unpruned(&line[ply], &(long){30000}, &value); seen[value - LOSS]++) {
            check_against(&line[ply], value, 1 + (game % 10 == 0));
        }
    }
    for (int i = 0; i < 3; i++)
        assert_true(seen[i] > 100);
}

/* The allowance prunes by this bound, so no game may beat it. */
static void no_win_is_faster_than_its_bound(void **state) {
    uint64_t seed = 2;
    for (int game = 0; game < 5000; game++) {
        Position at = position_start(4 + 2 * (game % 6));
        while (!position_is_over(&at)) {
            Position next = position_after(&at, draw_move(&seed, &at));
            assert_true(tactics_moves_needed(&at, at.turn) <=
                        1 + (next.won ? 0 : tactics_moves_needed(&next, at.turn)));
            at = next;
        }
    }
}

static void check_solved_case(const cJSON *item) {
    static const char *const names[] = {"loss", "draw", "win"};
    Position position = position_of(json_string(item, "position"));
    assert_string_equal(names[solved(&position, 1, 64 << 20).least - LOSS],
                        json_string(item, "value"));
}

static void known_values_are_proven(void **state) {
    assert_int_equal(each_case("solved.jsonl", check_solved_case), 59);
}

static void a_stopped_solver_claims_nothing(void **state) {
    Engine engine;
    Position start = position_start(MAX_CHECKERS);
    assert_true(engine_start(&engine, 1, 3 << 20));
    Solution solution = solver_run(&engine, &start, 150000);
    assert_true(solution.least == LOSS && solution.most == WIN);
    assert_int_equal(engine.proofs.bytes, 2 << 20);
    engine_release(&engine);
}

static int by_key(const void *a, const void *b) {
    uint64_t first = position_key(a), second = position_key(b);
    return (first > second) - (first < second);
}

static void different_positions_have_different_keys(void **state) {
    static Position positions[50000];
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        positions[i] = i == 0 || position_is_over(&positions[i - 1])
                           ? position_start(MAX_CHECKERS)
                           : position_after(&positions[i - 1], draw_move(&seed, &positions[i - 1]));
    qsort(positions, COUNT_OF(positions), sizeof(Position), by_key);
    for (const Position *a = positions, *b = a + 1; b < positions + COUNT_OF(positions); a++, b++) {
        bool same =
            a->walls == b->walls && (a->last_scorer == a->turn) == (b->last_scorer == b->turn);
        for (int side = 0; side < 2; side++)
            same &= a->held[a->turn ^ side] == b->held[b->turn ^ side] &&
                    a->bar[a->turn ^ side] == b->bar[b->turn ^ side];
        assert_true(same || by_key(a, b) != 0);
    }
}

static void check_kernel(const Kernel *kernel, const Position *position) {
    static const uint16_t slots[2 * ROWS_AT_ONCE] = {0, 7, 119, 64, 3, 3, 90, 31};
    uint16_t features[MAX_ACTIVE];
    int count = features_list(position, features);
    Row units[2];
    int32_t products[2][COUNT_OF(slots)];
    for (int i = 0; i < count; i++)
        assert_in_range(features[i], 0, FEATURE_COUNT - 1);
    for (int i = 0; i < 2; i++) {
        const Kernel *used = i ? kernel : &plain_kernel;
        used->add_rows(trained_network.wide, features, count, &units[i]);
        used->multiply(trained_network.prior, slots, COUNT_OF(slots), &units[i], products[i]);
    }
    assert_memory_equal(&units[0], &units[1], sizeof(Row));
    assert_memory_equal(products[0], products[1], sizeof products[0]);
}

static void every_kernel_agrees_with_the_plain_one(void **state) {
    uint64_t seed = 4;
    for (int game = 0; game < 50; game++)
        for (Position at = position_start(MAX_CHECKERS); !position_is_over(&at);
             at = position_after(&at, draw_move(&seed, &at)))
            for (const Kernel *kernel = kernel_best(); kernel; kernel = kernel->slower)
                check_kernel(kernel, &at);
}

static void runners_and_builders_are_those_with_such_a_move(void **state) {
    uint64_t seed = 5;
    for (int game = 0; game < 200; game++)
        for (Position at = position_start(MAX_CHECKERS); !position_is_over(&at);
             at = position_after(&at, draw_move(&seed, &at)))
            for (int from = 1; from <= POINT_COUNT; from++) {
                Side side = position_owner(&at, from) == BLACK ? BLACK : WHITE;
                Points targets = position_targets(&at, side, from) & ~point_bit(OFF);
                assert_int_equal(position_runners(&at) >> from & 1,
                                 (targets & ~at.held[side]) != 0);
                assert_int_equal(position_builders(&at, side) >> from & 1,
                                 (targets & at.held[side]) != 0);
            }
}

/* The points of the first level, out of 2. Level 0 plays at random. */
static int play_game(int first, int second, uint64_t seed, Side seat) {
    Engine engine;
    Position at = position_start(MAX_CHECKERS);
    assert_true(engine_start(&engine, 1, USUAL_MEMORY));
    while (!position_is_over(&at)) {
        Choice choice = {draw_move(&seed, &at)};
        int level = at.turn == seat ? first : second;
        if (level > 0)
            choice = level_choose(&engine, level, &at, seed);
        at = position_after(&at, choice.move);
    }
    engine_release(&engine);
    return at.won ? 2 * (at.last_scorer == seat) : 1;
}

static void each_low_level_beats_the_one_below(void **state) {
    for (int level = 1; level <= 3; level++) {
        int points = 0;
        for (unsigned game = 0; game < 100; game++)
            points += play_game(level, level - 1, game, (Side)(game % 2));
        assert_in_range(points, 130, 199);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(proofs_agree_with_an_unpruned_search),
        cmocka_unit_test(no_win_is_faster_than_its_bound),
        cmocka_unit_test(known_values_are_proven),
        cmocka_unit_test(a_stopped_solver_claims_nothing),
        cmocka_unit_test(different_positions_have_different_keys),
        cmocka_unit_test(every_kernel_agrees_with_the_plain_one),
        cmocka_unit_test(runners_and_builders_are_those_with_such_a_move),
        cmocka_unit_test(each_low_level_beats_the_one_below),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Proofs, reasons and puzzles, each checked against the rules alone. */
#include "tests/unit/support.h"

#include <stdlib.h>

#include "core/engine/evaluate.h"
#include "core/engine/review.h"
#include "core/engine/solver.h"
#include "core/engine/why.h"

/* The rules, asked point by point */

static bool is_legal(const Position *position, Side side, Move move) {
    if (move_is_pass(move))
        return position_must_pass(position);
    return position_targets(position, side, move.from) & point_bit(move.to);
}

static int stack(const Position *position, Side side, int point) {
    if (point < 1 || point > POINT_COUNT || position_owner(position, point) != side)
        return 0;
    return position->walls & point_bit(point) ? 2 : 1;
}

static bool is_build(const Position *position, Side side, Move move) {
    return is_legal(position, side, move) && stack(position, side, move.to) == 1;
}

static int singles_set_free(const Position *held, const Position *free, Side side, int wall) {
    int count = 0;
    for (int point = 1; point < wall; point++)
        count += stack(held, side, point) == 1 && stack(free, side, point) == 1 &&
                 !position_targets(held, side, point) && position_targets(free, side, point);
    return count;
}

static void check_holds(const Position *position, Side owner, Side side, Why why) {
    Position open = *position;
    open.walls &= ~point_bit(why.point);
    assert_int_equal(stack(position, owner, why.point), 2);
    assert_true(why.count > 0);
    assert_int_equal(singles_set_free(position, &open, side, why.point), why.count);
}

static Value value_of(const Position *position) {
    Engine engine;
    assert_true(engine_start(&engine, 1, USUAL_MEMORY));
    Solution solution = solver_run(&engine, position, NO_LIMIT);
    engine_release(&engine);
    return solution.least;
}

/* Reasons */

typedef struct {
    Position at[MAX_LINE + 1];
    const Line *line;
    Move move;
    Side us, them;
} Replay;

static Replay replay(const Position *position, const Line *line) {
    Replay played = {{*position}, line, line->moves[0], position->turn, opponent(position->turn)};
    for (int i = 0; i < line->length; i++) {
        assert_false(played.at[i].won);
        assert_true(is_legal(&played.at[i], played.at[i].turn, line->moves[i]));
        played.at[i + 1] = position_after(&played.at[i], line->moves[i]);
    }
    return played;
}

static void check_win(const Replay *played, Side winner) {
    const Position *end = &played->at[played->line->length];
    assert_true(end->won && end->last_scorer == winner);
    assert_int_equal(value_of(&played->at[1]), winner == played->us ? LOSS : WIN);
}

static void check_opened(const Replay *played, Side side, Why why) {
    assert_int_equal(stack(&played->at[0], played->us, why.point), 2);
    assert_true(why.point == played->move.from && why.count > 0);
    assert_int_equal(singles_set_free(&played->at[0], &played->at[1], side, why.point), why.count);
}

static void check_wall_in_line(const Replay *played, Side builder, Why why) {
    assert_in_range(why.plies, 2, played->line->length);
    assert_true(move_equal(played->line->moves[why.plies - 1], why.move));
    assert_true(is_build(&played->at[why.plies - 1], builder, why.move));
    check_holds(&played->at[why.plies], builder, opponent(builder), why);
}

static void check_runs_out(const Position *position) {
    Move moves[MAX_MOVES];
    for (int i = 0, count = position_moves(position, moves); i < count; i++)
        assert_true(move_is_pass(moves[i]) ||
                    (stack(position, position->turn, moves[i].from) == 2 && moves[i].to != OFF));
    assert_false(position_is_over(position));
}

static void check_broken_principle(const Replay *played, Why why) {
    const Position *at = played->at;
    Side us = played->us, them = played->them;
    Move move = played->move, reply = played->line->moves[1];
    switch (why.kind) {
    case WHY_SCORES_EARLY:
        assert_int_equal(at[1].score[us], at[0].score[us] + 1);
        assert_int_equal(at[why.plies].score[us], at[1].score[us]);
        assert_true(at[why.plies].last_scorer == them && !at[why.plies].won);
        break;
    case WHY_SKIPS_ENTRY:
        assert_true(position_targets(&at[0], us, BAR) && at[1].bar[us] == at[0].bar[us]);
        assert_true(at[2].bar[them] == at[0].bar[them] - 1 && reply.to == why.point);
        break;
    case WHY_GOES_HOME:
        assert_true(why.point >= 19 && why.point == move.to && stack(&at[1], us, move.to) == 1);
        assert_false(position_targets(&at[1], us, move.to));
        break;
    default:
        assert_int_equal(why.kind, WHY_LINE);
    }
}

static void check_fault(const Replay *played, Why why) {
    const Position *at = played->at;
    Side us = played->us, them = played->them;
    Move move = played->move, reply = played->line->moves[1];
    switch (why.kind) {
    case WHY_LETS_WIN:
        check_win(played, them);
        break;
    case WHY_OPENS_WALL:
        check_opened(played, them, why);
        break;
    case WHY_ALLOWS_HOME:
        assert_true(move_equal(why.move, reply) && is_build(&at[1], them, reply));
        assert_true(is_legal(&at[2], them, (Move){reply.to, OFF}));
        break;
    case WHY_ALLOWS_HOLD:
    case WHY_MEETS_WALL:
        assert_true(why.kind == WHY_MEETS_WALL || why.plies == 2);
        check_wall_in_line(played, them, why);
        break;
    case WHY_DESERTS:
        assert_true(why.point >= 19 && move.from == why.point - 6);
        assert_true(stack(&at[1], us, why.point) == 1 && stack(&at[1], us, move.from) == 0);
        break;
    case WHY_STRANDS:
        assert_true(why.point >= 19 && why.point == move.to && stack(&at[1], us, move.to) == 1);
        assert_true(stack(&at[1], them, why.point - 6) || reply.to == why.point - 6);
        break;
    case WHY_HOLDS_OWN:
        assert_true(why.point == move.to && is_build(&at[0], us, move));
        check_holds(&at[1], us, us, why);
        break;
    case WHY_RUNS_OUT:
        assert_int_equal(at[why.plies].turn, us);
        check_runs_out(&at[why.plies]);
        break;
    case WHY_LOSES_TEMPO:
        assert_int_equal(at[why.plies].score[us], at[0].score[us]);
        assert_int_equal(at[why.plies].score[them], at[0].score[them] + 1);
        break;
    case WHY_BREAKS_PAIR:
        assert_true(is_build(&at[0], us, why.move) && !is_build(&at[1], us, why.move));
        assert_false(is_build(&at[0], us, move));
        break;
    case WHY_LETS_IN:
        assert_true(at[0].bar[them] > 0 && !position_targets(&at[0], them, BAR));
        assert_true(reply.from == BAR && reply.to == why.point);
        break;
    default:
        check_broken_principle(played, why);
    }
}

static bool can_win_at_once(Position position, Side side) {
    Move moves[MAX_MOVES];
    bool wins = false;
    position.turn = (uint8_t)side;
    for (int i = 0, count = position_moves(&position, moves); i < count; i++)
        wins |= position_after(&position, moves[i]).won;
    return wins;
}

static void check_merit(const Replay *played, Why why) {
    const Position *at = played->at;
    Side us = played->us, them = played->them;
    Move move = played->move, moves[MAX_MOVES];
    switch (why.kind) {
    case WHY_ONLY_MOVE:
        assert_int_equal(position_moves(&at[0], moves), 1);
        break;
    case WHY_WINS:
        check_win(played, us);
        break;
    case WHY_STOPS_WIN:
        assert_true(can_win_at_once(at[0], them) && !can_win_at_once(at[1], them));
        break;
    case WHY_SCORES:
        assert_true(at[1].score[us] == at[0].score[us] + 1 && !at[1].won);
        break;
    case WHY_BUILDS_HOME:
        assert_true(why.point == move.to && is_legal(&at[1], us, (Move){move.to, OFF}));
        break;
    case WHY_HOLDS:
    case WHY_WAITS:
        assert_int_equal(stack(&at[0], us, why.point), why.kind == WHY_HOLDS ? 1 : 2);
        check_holds(&at[1], us, them, why);
        break;
    case WHY_CUTS_OFF:
    case WHY_PARTNERS:
        assert_true(why.point >= 19 && why.point == move.to + 6 && !stack(&at[0], us, move.to));
        assert_int_equal(stack(&at[1], why.kind == WHY_PARTNERS ? us : them, why.point), 1);
        break;
    case WHY_FREES:
        check_opened(played, us, why);
        break;
    case WHY_PREVENTS:
        assert_true(is_build(&at[0], them, why.move) && !is_build(&at[1], them, why.move));
        break;
    case WHY_PREPARES:
        assert_true(!is_build(&at[0], us, why.move) && is_build(&at[1], us, why.move));
        break;
    case WHY_LEADS_TO_WALL:
        check_wall_in_line(played, us, why);
        break;
    case WHY_SHUTS_OUT:
        assert_int_equal(position_targets(&at[0], them, BAR), point_bit(why.point));
        assert_int_equal(why.point, move.to);
        break;
    case WHY_ENTERS:
        assert_int_equal(at[1].bar[us], at[0].bar[us] - 1);
        assert_int_not_equal(moves[position_moves(&at[0], moves) - 1].from, BAR);
        break;
    case WHY_FROM_BACK:
        assert_true(quadrant_of(moves[position_moves(&at[0], moves) - 1].from) >
                    quadrant_of(move.from));
        assert_true(moves[0].from != BAR && quadrant_of(moves[0].from) == quadrant_of(move.from));
        break;
    default:
        assert_int_equal(why.kind, WHY_LINE);
    }
}

static Line evaluated(Engine *engine, const Position *position) {
    return evaluate_position(engine, position, 512);
}

static void check_reasons(Engine *engine, const Position *position, Move move, int *seen) {
    Position next = position_after(position, move);
    Line best = evaluated(engine, position), reply = evaluated(engine, &next);
    Line other = line_before(move, &reply);
    Replay good = replay(position, &best), bad = replay(position, &other);
    Why merit = why_good(position, &best, NULL), fault = why_bad(position, &other, &best);
    check_merit(&good, merit);
    check_merit(&good, why_good(position, &best, &other));
    check_fault(&bad, fault);
    assert_int_equal(why_bad(position, &best, &best).kind, WHY_LINE);
    seen[merit.kind]++;
    seen[fault.kind]++;
}

static void every_kind_of_reason_is_true_wherever_it_is_given(void **state) {
    Engine engine;
    assert_true(engine_start(&engine, 1, USUAL_MEMORY));
    uint64_t seed = 1;
    int seen[WHY_KIND_COUNT] = {0};
    for (int game = 0; game < 100; game++)
        for (Position at = position_start(MAX_CHECKERS); !position_is_over(&at);) {
            check_reasons(&engine, &at, draw_move(&seed, &at), seen);
            Choice choice = level_choose(&engine, 1 + game % 3, &at, seed);
            at = position_after(&at, choice.move);
        }
    for (WhyKind kind = 0; kind < WHY_KIND_COUNT; kind++)
        if (seen[kind] < 5)
            fail_msg("kind %d came %d times", (int)kind, seen[kind]);
    engine_release(&engine);
}

/* Proofs */

static void check_evaluated_case(const cJSON *item) {
    Position position = position_of(json_string(item, "position"));
    const char *value = json_string(item, "value");
    Engine engine;
    assert_true(engine_start(&engine, 1, USUAL_MEMORY));
    Line line = evaluate_position(&engine, &position, NO_LIMIT);
    assert_true(choice_is_proven(line.choice));
    assert_string_equal(line.choice.is_draw     ? "draw"
                        : line.choice.score > 0 ? "win"
                                                : "loss",
                        value);
    Replay played = replay(&position, &line);
    assert_int_equal(value_of(&played.at[1]), line.choice.is_draw     ? DRAW
                                              : line.choice.score > 0 ? LOSS
                                                                      : WIN);
    engine_release(&engine);
}

static void known_values_are_found_with_a_move_that_keeps_them(void **state) {
    assert_int_equal(each_case("solved.jsonl", check_evaluated_case), 59);
}

static void a_found_puzzle_is_a_win_and_takes_just_the_moves_that_win(void **state) {
    Engine engine;
    assert_true(engine_start(&engine, 1, USUAL_MEMORY));
    uint64_t seed = 1;
    Moment puzzle;
    Move moves[MAX_MOVES];
    int taken = 0, proven = 0;
    assert_true(puzzle_find(&puzzle, &engine, &seed));
    int count = position_moves(&puzzle.position, moves);
    for (int i = 0; i < count; i++) {
        Position next = position_after(&puzzle.position, moves[i]);
        puzzle_try(&puzzle, &engine, moves[i]);
        Line line = puzzle.played;
        taken += puzzle_is_solved(&puzzle);
        proven += choice_is_proven(line.choice);
        if (choice_is_proven(line.choice))
            assert_int_equal(puzzle_is_solved(&puzzle), value_of(&next) == LOSS);
    }
    assert_in_range(taken, 1, count / 2);
    assert_true(proven > taken);
    engine_release(&engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_reason_is_true_wherever_it_is_given),
        cmocka_unit_test(known_values_are_found_with_a_move_that_keeps_them),
        cmocka_unit_test(a_found_puzzle_is_a_win_and_takes_just_the_moves_that_win),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

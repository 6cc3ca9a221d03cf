#include "core/engine/evaluate.h"

#include <math.h>

#include "core/base/random.h"
#include "core/engine/solver.h"
#include "core/match/header.h"

enum {
    FIRST_BUDGET = 1024,

    /* The solver gets as many nodes as the search where a proof is likely: late in the game, or
     * with a clear lead. Elsewhere it gets one part in LONG_SHOT. */
    FEW_STEPS = 36,
    CLEAR_LEAD = 4 * UNIT,
    LONG_SHOT = 32,
};

/* Lines */

/* What tactics alone say of a position, as a score for the side that has moved there: the sooner a
 * win and the later a loss, the better. It is 0 where they settle nothing, or find a draw. */
static int merit_by_tactics(const Position *position) {
    Bounds bounds = tactics_bounds(position);
    return bounds.least == bounds.most ? -bounds.least * (WON - bounds.plies) : 0;
}

/* Returns false where the game is over, or the engine knows no move. */
static bool expect_move(const Engine *engine, const Position *position, Move *move) {
    Move moves[MAX_MOVES];
    int count = tactics_moves(position, moves);
    if (count > 1 && merit_by_tactics(position) == 0) {
        uint64_t key = position_key(position);
        TableEntry entry;
        bool is_won = table_find(&engine->proofs, key, &entry) && entry.least == WIN;
        if (!is_won && !table_find(&engine->scores, key, &entry))
            return false;
        *move = entry.move;
        return true;
    }

    /* The tables keep no move for a position that tactics settle. */
    int best_merit = INT32_MIN;
    for (int i = 0; i < count; i++) {
        Position next = position_after(position, moves[i]);
        int merit = merit_by_tactics(&next);
        if (merit > best_merit) {
            best_merit = merit;
            *move = moves[i];
        }
    }
    return count > 0;
}

Line line_expect(const Engine *engine, const Position *position, Choice choice) {
    Line line = {choice, {choice.move}, 1};
    Position at = position_after(position, choice.move);
    while (line.length < MAX_LINE && expect_move(engine, &at, &line.moves[line.length]))
        at = position_after(&at, line.moves[line.length++]);
    return line;
}

Line line_before(Move move, const Line *rest) {
    Line line = {{move, -rest->choice.score, rest->choice.is_draw}, {move}, 1};
    for (; line.length < MAX_LINE && line.length <= rest->length; line.length++)
        line.moves[line.length] = rest->moves[line.length - 1];
    return line;
}

Position line_position(const Line *line, const Position *position, int plies) {
    Position at = *position;
    for (int i = 0; i < plies && i < line->length; i++)
        at = position_after(&at, line->moves[i]);
    return at;
}

/* The network's odds of a draw are on the scale of training. They are carried over as the part of
 * the weaker side's points that comes from draws, each worth a half, which is the same on both
 * scales. That also keeps them within what the score leaves room for. */
double line_draw_chance(const Line *line, const Network *network, const Position *position) {
    Position end = line_position(line, position, MAX_LINE);
    int deficit = -abs(line->choice.score);
    if (choice_is_proven(line->choice))
        return line->choice.is_draw;
    double draw = position_is_over(&end) ? !end.won : network_draw_chance(network, &end);
    double part = fmin(draw / 2 / score_chance_in_training(deficit), 1);
    return 2 * part * score_chance(deficit);
}

/* The search and the solver by turns. Here `end` is the engine's count of nodes at which the whole
 * evaluation must stop. */

/* How many moves both sides could make at most before all their checkers are home. */
static int steps_left(const Position *position) {
    int steps = 0;
    FOR_EACH_SIDE (side) {
        steps += position->bar[side] * (HOME_QUADRANT + 1);
        for (int quadrant = 0; quadrant < HOME_QUADRANT; quadrant++)
            steps += count_checkers(position, side, quadrant_points(quadrant)) *
                     (HOME_QUADRANT - quadrant);
    }
    return steps;
}

static bool has_time(const Engine *engine, int64_t end) {
    return engine->nodes < end && !engine_is_interrupted(engine);
}

/* As much of `nodes` as is left. */
static int64_t afford(const Engine *engine, int64_t end, int64_t nodes) {
    int64_t left = end - engine->nodes;
    return left < nodes ? left : nodes;
}

/* An estimate gives way to the bounds that the solver has proven. */
static Choice bounded(Choice estimate, Value least, Value most) {
    if (least == most)
        return (Choice){estimate.move, least * PROVEN, least == DRAW};
    if ((least == DRAW && estimate.score < 0) || (most == DRAW && estimate.score > 0))
        estimate.score = 0;
    return estimate;
}

Choice evaluate_prove(Engine *engine, const Position *position, Choice choice, int64_t nodes) {
    if (choice_is_proven(choice))
        return choice;
    Position next = position_after(position, choice.move);
    Solution reply = solver_run(engine, &next, nodes);
    return bounded(choice, -reply.most, -reply.least);
}

/* Returns what the solver has proven. */
static Solution take_turns(Search *search, Engine *engine, const Position *position, int64_t end) {
    Solution solution = {LOSS, WIN};
    bool is_late = steps_left(position) <= FEW_STEPS;
    for (int64_t budget = FIRST_BUDGET;; budget *= 2) {
        bool is_searched = search_run(search, engine, position, afford(engine, end, budget));
        Choice best = search->choices[0];
        if (choice_is_proven(best) || !has_time(engine, end))
            return solution;
        bool is_likely =
            is_late || (is_searched && !search->max_depth) || abs(best.score) >= CLEAR_LEAD;
        solution = solver_run(engine, position,
                              afford(engine, end, is_likely ? budget : budget / LONG_SHOT));
        if ((is_searched && search->max_depth) || solution.least == solution.most ||
            !has_time(engine, end))
            return solution;
    }
}

static void put_first(Search *search, Move move) {
    Choice *choices = search->choices;
    size_t place = 0;
    while (!move_equal(choices[place].move, move))
        place++;
    memmove(choices + 1, choices, place * sizeof *choices);
    choices[0] = (Choice){move};
}

void evaluate_search(Search *search, Engine *engine, const Position *position, int64_t nodes) {
    int64_t start = engine->nodes, end = start + nodes;
    Solution solution = take_turns(search, engine, position, end);
    Choice *best = &search->choices[0];
    if (choice_is_proven(*best))
        return;

    /* The solver's move replaces the search's where it is proven to do better. But its way to a
     * draw is a dull one. The search's sets more traps, so it stays if it can be proven safe too.
     */
    bool stays = solution.least == LOSS || (solution.least < solution.most && best->score >= 0);
    if (solution.least == DRAW && solution.most == DRAW) {
        int64_t budget = afford(engine, end, engine->nodes - start);
        stays = evaluate_prove(engine, position, *best, budget).is_draw;
    }
    if (!stays && !move_equal(best->move, solution.move))
        put_first(search, solution.move);
    *best = bounded(*best, solution.least, solution.most);
}

Line evaluate_position(Engine *engine, const Position *position, int64_t nodes) {
    Search search = {.wanted = 1};
    if (position_is_over(position))
        return (Line){{MOVE_PASS, position->won ? -WON : 0, !position->won}};
    evaluate_search(&search, engine, position, nodes);
    return line_expect(engine, position, search.choices[0]);
}

/* Levels */

/* A low level sees little and weighs it carelessly, so it errs as a person might: seldom absurdly.
 * Each score gets random noise, after it is capped at `keenness` either way. */
static const struct {
    int depth, noise, keenness;
} levels[MAX_LEVEL] = {
    [1] = {1, 3 * UNIT, 3 * UNIT}, [2] = {1, 5 * UNIT / 4, 5 * UNIT}, [3] = {1, 2 * UNIT / 5, WON},
    [4] = {2, UNIT / 4, WON},      [5] = {3, UNIT / 10, WON},
};

Choice level_choose(Engine *engine, int level, const Position *position, uint64_t seed) {
    Move moves[MAX_MOVES];
    bool is_forced = position_moves(position, moves) == 1;
    if (level == MAX_LEVEL) {
        Search search = {.wanted = 1, .max_depth = is_forced ? 1 : 0};
        evaluate_search(&search, engine, position, NO_LIMIT);
        return search.choices[0];
    }
    Search search = {.wanted = MAX_MOVES, .max_depth = is_forced ? 1 : levels[level].depth};
    search_run(&search, engine, position, NO_LIMIT);
    int chosen = 0, keenness = levels[level].keenness;
    double best = -INFINITY;
    for (int i = 0; i < search.count; i++) {
        double seen = clamp(search.choices[i].score, -keenness, keenness) -
                      levels[level].noise * log(-log(random_fraction(&seed)));
        if (seen > best) {
            best = seen;
            chosen = i;
        }
    }
    return search.choices[chosen];
}

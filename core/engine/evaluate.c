#include "core/engine/evaluate.h"
#include "core/base/random.h"
#include "core/engine/evaluate.h"
#include "core/engine/solver.h"
#include "core/engine/tactics.h"
#include "core/match/header.h"
#include <math.h>

/* For the side that has moved there: the sooner a win and the later a loss, the better. */
static int merit_by_tactics(const Position *position) {
    Bounds bounds = tactics_bounds(position);
    return bounds.least == bounds.most ? -bounds.least * (WON - bounds.plies) : 0;
}

/* The tables keep no move for what tactics settle. */
static Move best_by_tactics(const Position *position, const Move *moves, int count) {
    int best = 0, best_merit = -WON;
    for (int i = 0; i < count; i++) {
        Position next = position_after(position, moves[i]);
        int merit = merit_by_tactics(&next);
        if (merit > best_merit) {
            best_merit = merit;
            best = i;
        }
    }
    return moves[best];
}

static bool expect_move(const Engine *engine, const Position *position, Move *move) {
    Move moves[MAX_MOVES];
    int count = tactics_moves(position, moves);
    uint64_t key = position_key(position);
    TableEntry entry;
    if (count == 0)
        return false;
    if (count == 1 || merit_by_tactics(position) != 0) {
        *move = best_by_tactics(position, moves, count);
        return true;
    }
    bool is_won =
        engine->proofs.slots && table_find(&engine->proofs, key, &entry) && entry.least == WIN;
    if (!is_won && !table_find(&engine->table, key, &entry))
        return false;
    *move = entry.move;
    return true;
}

Line line_expect(const Engine *engine, const Position *position, Choice choice) {
    Line line = {choice};
    Position at = *position;
    Move move = choice.move;
    do {
        line.moves[line.length++] = move;
        at = position_after(&at, move);
    } while (line.length < MAX_LINE && expect_move(engine, &at, &move));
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

/* A draw is worth a half, so the score leaves room for only so many. */
double line_draw_chance(const Line *line, const Network *network, const Position *position) {
    Position end = line_position(line, position, line->length);
    int deficit = -abs(line->choice.score);
    if (choice_is_proven(line->choice))
        return line->choice.is_draw;
    double draw = position_is_over(&end) ? !end.won : network_draw_chance(network, &end);
    /* Draws give the side that is behind this part of its points, on either scale. */
    double part = fmin(draw / 2 / score_chance_in_training(deficit), 1);
    return 2 * part * score_chance(deficit);
}

enum {
    FIRST_BUDGET = 1024,
    /* The solver gets as much as the search where a proof is likely, and else only a long shot. */
    FEW_STEPS = 36,
    CLEAR_LEAD = 4 * UNIT,
    LONG_SHOT = 32,
};

typedef struct {
    Engine *engine;
    const Position *position;
    uint64_t limit, spent; /* in nodes; a limit of 0 is none */
} Evaluation;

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

static bool has_time(const Evaluation *evaluation) {
    return (!evaluation->limit || evaluation->spent < evaluation->limit) &&
           !engine_is_interrupted(evaluation->engine);
}

/* What is left of `nodes` within the limit; never 0, which would be no limit. */
static uint64_t afford(const Evaluation *evaluation, uint64_t nodes) {
    uint64_t left =
        evaluation->limit > evaluation->spent ? evaluation->limit - evaluation->spent : 1;
    return evaluation->limit && left < nodes ? left : nodes;
}

static bool solve(Solution *solution, Engine *engine, const Position *position, uint64_t nodes,
                  Error *error) {
    uint64_t limit = engine->max_nodes;
    engine->max_nodes = nodes;
    bool ok = solver_run(solution, engine, position, error);
    engine->max_nodes = limit;
    return ok;
}

/* An estimate gives way to whatever has been proven. */
static void bound(Choice *choice, Value least, Value most) {
    if (least == most && !choice_is_proven(*choice))
        *choice = (Choice){choice->move, least * PROVEN, least == DRAW};
    else if ((least == DRAW && choice->score < 0) || (most == DRAW && choice->score > 0))
        choice->score = 0;
}

bool evaluate_prove(Choice *choice, Engine *engine, const Position *position, uint64_t nodes,
                    Error *error) {
    Position next = position_after(position, choice->move);
    Solution reply;
    if (choice_is_proven(*choice))
        return true;
    if (!solve(&reply, engine, &next, nodes, error))
        return false;
    bound(choice, -reply.most, -reply.least);
    return true;
}

static bool take_turns(Evaluation *evaluation, Search *search, Solution *solution, Error *error) {
    Engine *engine = evaluation->engine;
    bool stops_at_depth = search->max_depth > 0;
    bool is_late = steps_left(evaluation->position) <= FEW_STEPS;
    for (uint64_t budget = FIRST_BUDGET;; budget *= 2) {
        engine->max_nodes = afford(evaluation, budget);
        if (!search_run(search, engine, evaluation->position, error))
            return false;
        evaluation->spent += engine->nodes;
        bool is_searched = !engine->stopped;
        bool is_likely = is_late || (is_searched && !stops_at_depth) ||
                         abs(search->choices[0].score) >= CLEAR_LEAD;
        if (choice_is_proven(search->choices[0]) || !has_time(evaluation))
            return true;
        if (!solve(solution, engine, evaluation->position,
                   afford(evaluation, is_likely ? budget : budget / LONG_SHOT), error))
            return false;
        evaluation->spent += engine->nodes;
        if ((is_searched && stops_at_depth) || solution->least == solution->most ||
            !has_time(evaluation))
            return true;
    }
}

static void put_first(Search *search, Move move) {
    for (int i = search->count - 1; i > 0; i--)
        if (move_equal(search->choices[i].move, move)) {
            Choice choice = search->choices[i];
            search->choices[i] = search->choices[i - 1];
            search->choices[i - 1] = choice;
        }
}

/* The solver's way to a draw is a dull one. The search's sets more traps, if it is safe too. */
static bool keeps_draw(Evaluation *evaluation, Choice choice, bool *keeps, Error *error) {
    choice.score = 0;
    if (!evaluate_prove(&choice, evaluation->engine, evaluation->position,
                        afford(evaluation, evaluation->spent), error))
        return false;
    evaluation->spent += evaluation->engine->nodes;
    *keeps = choice.is_draw;
    return true;
}

static bool apply_proof(Evaluation *evaluation, Search *search, const Solution *solution,
                        Error *error) {
    Choice *best = &search->choices[0];
    bool stays = solution->least == LOSS || (solution->least < solution->most && best->score >= 0);
    if (solution->least == DRAW && solution->most == DRAW &&
        !keeps_draw(evaluation, *best, &stays, error))
        return false;
    if (!stays && !move_equal(best->move, solution->move)) {
        put_first(search, solution->move);
        best->score = 0;
    }
    bound(best, solution->least, solution->most);
    return true;
}

bool evaluate_search(Search *search, Engine *engine, const Position *position, Error *error) {
    Evaluation evaluation = {engine, position, engine->max_nodes};
    Solution solution = {LOSS, WIN};
    bool ok = take_turns(&evaluation, search, &solution, error) &&
              (choice_is_proven(search->choices[0]) ||
               apply_proof(&evaluation, search, &solution, error));
    engine->max_nodes = evaluation.limit;
    engine->nodes = evaluation.spent;
    return ok;
}

bool evaluate_position(Line *line, Engine *engine, const Position *position, Error *error) {
    Search search = {.wanted = 1};
    *line = (Line){{MOVE_PASS, position->won ? -WON : 0, !position->won}};
    if (position_is_over(position))
        return true;
    if (!evaluate_search(&search, engine, position, error))
        return false;
    *line = line_expect(engine, position, search.choices[0]);
    return true;
}

/* A low level sees little and weighs it carelessly, so it errs as a person might: seldom absurdly.
 * No move looks better or worse to it than `keenness`. */
static const struct {
    int depth, noise, keenness;
} levels[MAX_LEVEL + 1] = {
    [1] = {1, 3 * UNIT, 3 * UNIT}, [2] = {1, 5 * UNIT / 4, 5 * UNIT}, [3] = {1, 2 * UNIT / 5, WON},
    [4] = {2, UNIT / 4, WON},      [5] = {3, UNIT / 10, WON},
};

bool level_choose(Choice *choice, Engine *engine, int level, const Position *position,
                  uint64_t seed, Error *error) {
    Search search = {.wanted = levels[level].noise ? MAX_MOVES : 1,
                     .max_depth = levels[level].depth};
    Move moves[MAX_MOVES];
    if (position_moves(position, moves) == 1)
        search.max_depth = 1;
    if (!(level == MAX_LEVEL ? evaluate_search : search_run)(&search, engine, position, error))
        return false;
    double best = -INFINITY, keenness = levels[level].keenness;
    for (int i = 0; i < search.wanted; i++) {
        double seen = fmax(-keenness, fmin(search.choices[i].score, keenness)) -
                      levels[level].noise * log(-log(random_fraction(&seed)));
        if (seen > best) {
            best = seen;
            *choice = search.choices[i];
        }
    }
    return true;
}

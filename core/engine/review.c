#include "core/engine/review.h"

#include "core/base/random.h"

/* As shares of the point: a move that gives away the first is a mistake, and one that gives away no
 * more than the second solves a puzzle. */
#define MISTAKE 0.1
#define AS_GOOD 0.04

enum {
    FIRST_NODES = NODES_A_POLL, /* for each position, in a review's first pass */
    DEEPENING = 8,              /* how many times more each further pass gets */
    PUZZLE_NODES = 1 << 19,

    /* For finding a puzzle */
    PLAYERS_LEVEL = 2,
    GLANCE_NODES = 1 << 9,
    SURVEY_NODES = 1 << 15,
    LEAST_PLIES = 7,    /* of the win */
    MOVES_A_WINNER = 5, /* at most one move in this many may keep a score of WINNING */
    WINNING = UNIT,
};

double moment_loss(const Moment *moment) {
    return score_chance(moment->best.choice.score) - score_chance(moment->played.choice.score);
}

bool moment_is_mistake(const Moment *moment) {
    return moment_loss(moment) >= MISTAKE &&
           !move_equal(moment->best.choice.move, moment->played.choice.move);
}

double moment_chance(const Moment *moment, Side side) {
    double chance = score_chance(moment->best.choice.score);
    return moment->position.turn == side ? chance : 1 - chance;
}

/* Reviews */

/* The move that was played has been searched a ply further than the engine's own, so it may become
 * the best line. But that it loses or draws proves nothing about the position, unless it was the
 * only move. */
static Line best_with_hindsight(const Moment *moment) {
    Move moves[MAX_MOVES];
    Choice best = moment->best.choice, played = moment->played.choice;
    Line line = moment->played;
    if (choice_is_proven(best))
        return moment->best;
    if (played.score >= PROVEN || position_moves(&moment->position, moves) == 1)
        return line;
    if (!move_equal(played.move, best.move) && played.score <= best.score)
        return moment->best;
    line.choice = (Choice){played.move, clamp(played.score, -MAX_ESTIMATE, WON)};
    return line;
}

/* One pass, from the end backwards, so that each search knows what the game came to. Only the first
 * pass, which is quick, takes estimates from an engine that has been interrupted. */
static void go_over(Review *review, Engine *engine, const Game *game, int64_t nodes) {
    bool is_stopped = false;
    for (unsigned ply = game->ply + 1; ply-- > 0;) {
        Moment *moment = &review->moments[ply];
        Line best = moment->best;
        moment->position = game->line[ply];
        if (ply < game->ply)
            moment->played = line_before(game->plies[ply].move, &moment[1].best);
        if (!is_stopped && !choice_is_proven(best.choice))
            best = evaluate_position(engine, &moment->position, nodes);
        is_stopped = nodes > FIRST_NODES && engine_is_interrupted(engine);
        if (is_stopped)
            continue;
        moment->best = best;
        if (ply < game->ply)
            moment->best = best_with_hindsight(moment);
        else
            moment->played = best;
    }
}

void review_run(Review *review, Engine *engine, const Game *game, int64_t nodes) {
    int64_t budget = FIRST_NODES;
    double worst = 0;
    *review = (Review){.plies = game->ply};
    do {
        go_over(review, engine, game, budget);
        budget *= DEEPENING;
    } while (budget <= nodes && !engine_is_interrupted(engine));
    for (unsigned i = 0; i < game->ply; i++) {
        const Moment *moment = &review->moments[i];
        if (moment_is_mistake(moment) && moment_loss(moment) > worst &&
            moment->position.turn != game->winner) {
            worst = moment_loss(moment);
            review->turning_point = i;
        }
    }
    review->has_turning_point = worst > 0;
}

/* Puzzles */

Moment puzzle_make(Engine *engine, const Position *position) {
    return (Moment){*position, evaluate_position(engine, position, PUZZLE_NODES)};
}

void puzzle_try(Moment *puzzle, Engine *engine, Move move) {
    Choice best = puzzle->best.choice;
    if (move_equal(move, best.move)) {
        puzzle->played = puzzle->best;
        return;
    }
    Position next = position_after(&puzzle->position, move);
    Line reply = evaluate_position(engine, &next, PUZZLE_NODES);
    puzzle->played = line_before(move, &reply);
    if (!choice_is_proven(best) && puzzle->played.choice.score > best.score)
        puzzle->best = puzzle->played;
}

bool puzzle_is_solved(const Moment *puzzle) {
    return moment_loss(puzzle) <= AS_GOOD;
}

static bool is_short_win(Choice choice) {
    return choice.score >= WON - MAX_LINE && choice.score <= WON - LEAST_PLIES;
}

/* Whether the position makes a good puzzle. If so, this sets its best line. */
static bool is_good_puzzle(Moment *puzzle, Engine *engine) {
    const Position *position = &puzzle->position;
    Search glance = {.wanted = 1}, survey = {.wanted = MAX_MOVES};
    int winners = 0;
    search_run(&glance, engine, position, GLANCE_NODES);
    if (!is_short_win(glance.choices[0]))
        return false;
    search_run(&survey, engine, position, SURVEY_NODES);
    for (int i = 0; i < survey.count; i++)
        winners += survey.choices[i].score >= WINNING;
    puzzle->best = line_expect(engine, position, survey.choices[0]);
    return winners * MOVES_A_WINNER <= survey.count && is_short_win(puzzle->best.choice) &&
           line_position(&puzzle->best, position, MAX_LINE).won;
}

bool puzzle_find(Moment *puzzle, Engine *engine, uint64_t *seed) {
    Position *position = &puzzle->position;
    while (!engine_is_interrupted(engine)) {
        *puzzle = (Moment){position_start(MAX_CHECKERS)};
        while (!position_is_over(position)) {
            if (is_good_puzzle(puzzle, engine))
                return true;
            Choice choice = level_choose(engine, PLAYERS_LEVEL, position, random_next(seed));
            *position = position_after(position, choice.move);
        }
    }
    return false;
}

#include "core/engine/puzzle.h"

#include "core/base/random.h"
#include "core/engine/evaluate.h"
#include "core/engine/level.h"

#define AS_GOOD 0.04 /* of a point */

enum {
    NODES = 1 << 19,

    /* For a found puzzle */
    PLAYERS_LEVEL = 2,
    GLANCE_NODES = 1 << 9,
    SURVEY_NODES = 1 << 15,
    LEAST_PLIES = 7, /* of the win */
    MOVES_A_WINNER = 5,
    WINNING = UNIT,
};

bool puzzle_make(Puzzle *puzzle, Engine *engine, const Position *position, Error *error) {
    puzzle->position = *position;
    engine->max_nodes = NODES;
    return evaluate_position(&puzzle->best, engine, position, error);
}

bool puzzle_try(Puzzle *puzzle, Engine *engine, Move move, Line *line, Error *error) {
    Position next = position_after(&puzzle->position, move);
    Line reply;
    *line = puzzle->best;
    if (move_equal(move, line->choice.move))
        return true;
    engine->max_nodes = NODES;
    if (!evaluate_position(&reply, engine, &next, error))
        return false;
    *line = line_before(move, &reply);
    if (!choice_is_proven(puzzle->best.choice) && line->choice.score > puzzle->best.choice.score)
        puzzle->best = *line;
    return true;
}

double puzzle_loss(const Puzzle *puzzle, const Line *line) {
    return score_chance(puzzle->best.choice.score) - score_chance(line->choice.score);
}

bool puzzle_is_solved_by(const Puzzle *puzzle, const Line *line) {
    return puzzle_loss(puzzle, line) <= AS_GOOD;
}

/* Finding one */

static bool look(Search *search, Engine *engine, const Position *position, uint64_t nodes,
                 Error *error) {
    engine->max_nodes = nodes;
    return search_run(search, engine, position, error);
}

static bool is_short_win(Choice choice) {
    return choice.score >= WON - MAX_LINE && choice.score <= WON - LEAST_PLIES;
}

/* Leaves the puzzle's line empty where the position will not do. */
static bool consider(Puzzle *puzzle, Engine *engine, const Position *position, Error *error) {
    Search best = {.wanted = 1}, all = {.wanted = MAX_MOVES};
    int winners = 0;
    if (!look(&best, engine, position, GLANCE_NODES, error))
        return false;
    if (!is_short_win(best.choices[0]))
        return true;
    if (!look(&all, engine, position, SURVEY_NODES, error))
        return false;
    for (int i = 0; i < all.count; i++)
        winners += all.choices[i].score >= WINNING;
    Line line = line_expect(engine, position, all.choices[0]);
    if (winners * MOVES_A_WINNER <= all.count && is_short_win(line.choice) &&
        line_position(&line, position, MAX_LINE).won)
        *puzzle = (Puzzle){*position, line};
    return true;
}

static bool search_game(Puzzle *puzzle, Engine *engine, uint64_t *seed, Error *error) {
    Position position = position_start(MAX_CHECKERS);
    while (!position_is_over(&position) && puzzle->best.length == 0) {
        Choice choice;
        if (!consider(puzzle, engine, &position, error) ||
            !level_choose(&choice, engine, PLAYERS_LEVEL, &position, random_next(seed), error))
            return false;
        position = position_after(&position, choice.move);
    }
    return true;
}

bool puzzle_find(Puzzle *puzzle, Engine *engine, uint64_t *seed, Error *error) {
    *puzzle = (Puzzle){0};
    while (puzzle->best.length == 0) {
        if (engine_is_interrupted(engine))
            return FAIL(error, ERR_CANCELLED, "it was stopped before it had found a puzzle");
        if (!search_game(puzzle, engine, seed, error))
            return false;
    }
    return true;
}

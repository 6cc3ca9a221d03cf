#include "core/engine/review.h"
#include "core/base/random.h"
#include "core/engine/evaluate.h"
#include "core/engine/review.h"

enum { FIRST_NODES = NODES_A_POLL, DEEPENING = 8 };

double review_chance(const Review *review, const Game *game, unsigned ply) {
    double chance = score_chance(review->best[ply].choice.score);
    return game->line[ply].turn == WHITE ? chance : 1 - chance;
}

Line review_played(const Review *review, const Game *game, unsigned index) {
    return line_before(game->plies[index].move, &review->best[index + 1]);
}

double review_loss(const Review *review, const Game *game, unsigned index) {
    Choice best = review->best[index].choice, played = review_played(review, game, index).choice;
    double loss = score_chance(best.score) - score_chance(played.score);
    return loss >= MISTAKE && !move_equal(best.move, played.move) ? loss : 0;
}

/* The move that was played has been looked at a ply further. But that it loses or draws proves
 * nothing of the position, unless it was the only move. */
static Line with_hindsight(const Position *position, const Line *best, Line played) {
    Move moves[MAX_MOVES];
    Choice *choice = &played.choice;
    if (choice_is_proven(best->choice))
        return *best;
    if (choice->score >= PROVEN || position_moves(position, moves) == 1)
        return played;
    if (!move_equal(choice->move, best->choice.move) && choice->score <= best->choice.score)
        return *best;
    *choice = (Choice){choice->move, choice->score < -MAX_ESTIMATE ? -MAX_ESTIMATE : choice->score};
    return played;
}

/* From the end backwards, so that each search knows what the game came to. */
static bool go_over(Review *review, Engine *engine, const Game *game, bool first, Error *error) {
    for (unsigned ply = game->ply + 1; ply-- > 0;) {
        Line best = review->best[ply];
        if (!choice_is_proven(best.choice) &&
            !evaluate_position(&best, engine, &game->line[ply], error))
            return false;
        if (!first && engine_is_interrupted(engine))
            break;
        review->best[ply] = ply < game->ply ? with_hindsight(&game->line[ply], &best,
                                                             review_played(review, game, ply))
                                            : best;
    }
    return true;
}

bool review_run(Review *review, Engine *engine, const Game *game, uint64_t nodes, Error *error) {
    double worst = 0;
    memset(review, 0, sizeof *review);
    engine->max_nodes = FIRST_NODES;
    do {
        if (!go_over(review, engine, game, engine->max_nodes == FIRST_NODES, error))
            return false;
        engine->max_nodes *= DEEPENING;
    } while (engine->max_nodes <= nodes && !engine_is_interrupted(engine));
    for (unsigned i = 0; i < game->ply; i++)
        if (review_loss(review, game, i) > worst && game->line[i].turn != game->winner) {
            worst = review_loss(review, game, i);
            review->turning_point = i;
        }
    review->has_turning_point = worst > 0;
    return true;
}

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

#include "core/engine/review.h"

#include "core/engine/evaluate.h"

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

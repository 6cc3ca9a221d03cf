#include "core/engine/review.h"

enum { FIRST_NODES = NODES_A_POLL, DEEPENING = 8 };

double review_chance(const Review *review, const Game *game, unsigned ply) {
    double chance = score_chance(review->best[ply].score);
    return game->line[ply].turn == WHITE ? chance : 1 - chance;
}

double review_loss(const Review *review, const Game *game, unsigned index) {
    double loss =
        score_chance(review->best[index].score) - score_chance(-review->best[index + 1].score);
    return loss >= MISTAKE && !move_equal(review->best[index].move, game->plies[index].move) ? loss
                                                                                             : 0;
}

static bool score_position(Choice *best, Engine *engine, const Position *position, Error *error) {
    Search search = {.wanted = 1};
    *best = (Choice){MOVE_PASS, position->won ? -WON : 0};
    if (position_is_over(position))
        return true;
    if (!search_run(&search, engine, position, error))
        return false;
    *best = search.choices[0];
    return true;
}

static bool is_interrupted(const Engine *engine) {
    return engine->should_stop && engine->should_stop(engine->context, 0);
}

/* From the end backwards, so that each search knows what the game came to. */
static bool go_over(Review *review, Engine *engine, const Game *game, bool first, Error *error) {
    for (unsigned ply = game->ply + 1; ply-- > 0;) {
        Choice best;
        if (!score_position(&best, engine, &game->line[ply], error))
            return false;
        if (!first && is_interrupted(engine))
            break;
        /* The move that was played has been looked at a ply further. */
        if (ply < game->ply && (move_equal(best.move, game->plies[ply].move) ||
                                -review->best[ply + 1].score > best.score))
            best = (Choice){game->plies[ply].move, -review->best[ply + 1].score};
        review->best[ply] = best;
    }
    return true;
}

bool review_run(Review *review, Engine *engine, const Game *game, uint64_t nodes, Error *error) {
    double worst = 0;
    engine->max_nodes = FIRST_NODES;
    do {
        if (!go_over(review, engine, game, engine->max_nodes == FIRST_NODES, error))
            return false;
        engine->max_nodes *= DEEPENING;
    } while (engine->max_nodes <= nodes && !is_interrupted(engine));
    for (unsigned i = 0; i < game->ply; i++)
        if (review_loss(review, game, i) > worst && game->line[i].turn != game->winner) {
            worst = review_loss(review, game, i);
            review->turning_point = i;
        }
    review->has_turning_point = worst > 0;
    return true;
}

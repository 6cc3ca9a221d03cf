#include "cmd/train/selfplay.h"

#include <stdlib.h>

#include "core/base/random.h"
#include "core/engine/search.h"
#include "core/engine/tactics.h"

#define HINDSIGHT 0.7F /* how far a position is judged by what came of it: TD's lambda */

enum { PLIES_A_WHIM = 14 }; /* a random move, so that the network also learns what is bad */

static Move random_move(const Position *position, uint64_t *seed) {
    Move moves[MAX_MOVES];
    return moves[random_below(seed, (unsigned)position_moves(position, moves))];
}

static bool is_decided(const Position *position) {
    Bounds bounds = tactics_bounds(position);
    return bounds.least == bounds.most || position_is_over(position);
}

/* Mostly the full game after a few random plies, but also the short games and odd middles. */
static Position opening(uint64_t *seed) {
    int fewer = random_below(seed, 4) ? 0 : 2 + 2 * (int)random_below(seed, 5);
    Position position = position_start(MAX_CHECKERS - fewer);
    for (unsigned plies = random_below(seed, random_below(seed, 4) ? 8 : 60);
         plies > 0 && !is_decided(&position); plies--)
        position = position_after(&position, random_move(&position, seed));
    return position;
}

/* A slow win counts for a little less, which teaches the network to get on with it. */
static float chance_of(int score) {
    float delay = abs(score) < PROVEN ? 0 : 0.001F * (float)(WON - abs(score));
    return (float)score_chance(score) + (score > 0 ? -delay : delay);
}

bool selfplay(TrainingGame *game, Engine *engine, uint64_t seed, Error *error) {
    bool whim[MAX_PLIES];
    Position position = opening(&seed);
    if (!table_resize(&engine->table, MIN_TABLE_BYTES, error))
        return false;
    table_clear(&engine->table);
    for (game->count = 0; !is_decided(&position); game->count++) {
        Search search = {.wanted = 1};
        if (!search_run(&search, engine, &position, error))
            return false;
        Choice best = search.choices[0];
        game->samples[game->count] = (Sample){position, best.move, chance_of(best.score)};
        whim[game->count] = random_below(&seed, PLIES_A_WHIM) == 0;
        position = position_after(&position,
                                  whim[game->count] ? random_move(&position, &seed) : best.move);
    }
    for (size_t i = game->count; i-- > 1;) {
        Sample *sample = &game->samples[i - 1];
        if (!whim[i - 1])
            sample->chance += HINDSIGHT * (1 - game->samples[i].chance - sample->chance);
    }
    return true;
}

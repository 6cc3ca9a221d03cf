#include "core/engine/level.h"

#include <math.h>

#include "core/base/random.h"
#include "core/engine/evaluate.h"
#include "core/match/header.h"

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

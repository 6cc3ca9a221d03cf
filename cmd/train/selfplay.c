#include "cmd/train/selfplay.h"

#include "core/base/random.h"
#include "core/engine/search.h"
#include "core/engine/tactics.h"

/* How far a position is judged by what came of it: TD's lambda. */
#define SCORE_LAMBDA 0.7F
#define DRAW_LAMBDA 0.85F

enum {
    EXPLORE_ONE_IN = 10, /* plies, so that the network also learns what is bad */
    LIKELY_MOVES = 4,
    HOPELESS = 9 * UNIT / 2,
};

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
    return (float)score_chance_in_training(score) + (score > 0 ? -delay : delay);
}

static float draw_chance_after(const Network *network, const Position *position, Move move) {
    Position next = position_after(position, move);
    Bounds bounds = tactics_bounds(&next);
    if (!is_decided(&next))
        return (float)network_draw_chance(network, &next);
    return bounds.least <= DRAW && bounds.most >= DRAW ? 1 : 0;
}

/* Half of them are any move at all, and half are moves that the network thinks well of. */
static Move exploring_move(const Search *search, uint64_t *seed) {
    int among =
        random_below(seed, 2) || search->count < LIKELY_MOVES ? search->count : LIKELY_MOVES;
    return search->choices[random_below(seed, (unsigned)among)].move;
}

/* A game that is as good as over teaches little, so most are given up there. */
static bool play(TrainingGame *game, Engine *engine, uint64_t seed, bool *explored, Error *error) {
    Position position = opening(&seed);
    int hopeless = random_below(&seed, 3) ? HOPELESS : WON, score = 0;
    for (game->count = 0; !is_decided(&position) && abs(score) < hopeless; game->count++) {
        Search search = {.wanted = 1};
        if (!search_run(&search, engine, &position, error))
            return false;
        Move best = search.choices[0].move;
        Move move = random_below(&seed, EXPLORE_ONE_IN) ? best : exploring_move(&search, &seed);
        score = search.choices[0].score;
        game->samples[game->count] =
            (Sample){position,
                     best,
                     {chance_of(score), draw_chance_after(engine->network, &position, best)}};
        explored[game->count] = !move_equal(move, best);
        position = position_after(&position, move);
    }
    return true;
}

static void blend_with_next(Sample *sample, const Sample *next) {
    float *chance = &sample->targets[OUTPUT_SCORE], *draw = &sample->targets[OUTPUT_DRAW];
    *chance += SCORE_LAMBDA * (1 - next->targets[OUTPUT_SCORE] - *chance);
    *draw += DRAW_LAMBDA * (next->targets[OUTPUT_DRAW] - *draw);
}

bool selfplay(TrainingGame *game, Engine *engine, uint64_t seed, Error *error) {
    bool explored[MAX_PLIES];
    if (!table_resize(&engine->table, MIN_TABLE_BYTES, error))
        return false;
    table_clear(&engine->table);
    if (!play(game, engine, seed, explored, error))
        return false;

    for (size_t i = game->count; i-- > 1;)
        if (!explored[i - 1])
            blend_with_next(&game->samples[i - 1], &game->samples[i]);
    return true;
}

#include "cmd/train/learner.h"
#include "core/base/random.h"
#include "core/base/scan.h"
#include "core/engine/engine.h"
#include "core/engine/network.h"
#include "core/engine/search.h"
#include "core/engine/tactics.h"
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

/* One game of the engine against itself, as samples to learn from. */

typedef struct {
    Sample samples[MAX_PLIES];
    size_t count;
} TrainingGame;

/* The game depends only on the seed, and on the engine's network and limits. */
bool selfplay(TrainingGame *game, Engine *engine, uint64_t seed, Error *error);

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

/* A network as the initialiser that core/engine/weights.c includes. */

/* To standard output, after a comment on where it came from. Returns whether all was written. */
bool print_network(const Network *network, int64_t seed, int64_t rounds);

static void print_list(const int16_t *numbers, int count) {
    for (int i = 0; i < count; i++)
        printf("%c%d", i ? ',' : '{', numbers[i]);
    putchar('}');
}

static void print_rows(const char *name, const Row *rows, int count) {
    printf(".%s = {\n", name);
    for (int i = 0; i < count; i++) {
        putchar('{');
        print_list(rows[i].lanes, WIDE);
        puts("},");
    }
    puts("},");
}

static void print_member(const char *name, const int16_t *numbers, int count) {
    printf(".%s = ", name);
    print_list(numbers, count);
    puts(",");
}

bool print_network(const Network *network, int64_t seed, int64_t rounds) {
    printf("/* Written by `make train SEED=%" PRId64 " ROUNDS=%" PRId64 "`. */\n", seed, rounds);
    print_rows("wide", network->wide, FEATURE_COUNT);
    print_rows("narrow", network->narrow, NARROW);
    print_rows("prior", network->prior, MOVE_SLOTS);
    print_member("narrow_bias", network->narrow_bias, NARROW);
    for (int i = 0; i < NARROW; i++) {
        printf(".last[%d] = ", i);
        for (int unit = 0; unit < LAST; unit++)
            printf("%c%" PRId32, unit ? ',' : '{', network->last[i][unit]);
        puts("},");
    }
    print_member("last_bias", network->last_bias, LAST);
    print_member("outputs[OUTPUT_SCORE]", network->outputs[OUTPUT_SCORE], LAST);
    print_member("outputs[OUTPUT_DRAW]", network->outputs[OUTPUT_DRAW], LAST);
    return fflush(stdout) == 0 && !ferror(stdout);
}

/* Trains the engine's network from nothing, by self-play, and prints it as core/engine/weights.inc.
 *
 *     train SEED ROUNDS
 *
 * In each round the last round's network plays GAMES games while the learner trains on the earlier
 * ones. Nothing depends on which thread plays which game, so a seed gives one result. */

enum { GAMES = 4000, KEPT_SAMPLES = 8000000, PICKS = 1500000, FIRST_NODES = 200, LAST_NODES = 700 };

typedef struct {
    Learner learner;
    Network network;
    TrainingGame games[GAMES];
    Sample samples[KEPT_SAMPLES]; /* a ring of the latest */
    size_t sample_count;
    double progress; /* from 0 to 1 */
    uint64_t round_seed;
    atomic_int next_game;
} Trainer;

static void *play_games(void *context) {
    Trainer *trainer = context;
    Engine engine = {.network = &trainer->network, .threads = 1, .memory = 4 << 20};
    Error error;
    engine.max_nodes = (uint64_t)(FIRST_NODES + (LAST_NODES - FIRST_NODES) * trainer->progress);
    for (int game; (game = trainer->next_game++) < GAMES;)
        if (!selfplay(&trainer->games[game], &engine,
                      scramble(trainer->round_seed + (unsigned)game), &error)) {
            fprintf(stderr, "train: %s\n", error.message);
            exit(1);
        }
    engine_release(&engine);
    return NULL;
}

static void train(Trainer *trainer) {
    /* Early games are poor, so only the later half of all so far is used. */
    size_t total = trainer->sample_count, first = total < KEPT_SAMPLES ? total / 2 : 0;
    size_t count = (total < KEPT_SAMPLES ? total : KEPT_SAMPLES) - first;
    double rate = 0.00002 + 0.0025 * (1 + cos(M_PI * trainer->progress));
    if (count > 0)
        learner_train(&trainer->learner, trainer->samples + first, count, PICKS, (float)rate);
}

static void run_round(Trainer *trainer) {
    pthread_t players[MAX_THREADS];
    int count = 0;
    trainer->next_game = 0;
    learner_export(&trainer->learner, &trainer->network);
    while (count + 1 < sysconf(_SC_NPROCESSORS_ONLN) && count < MAX_THREADS &&
           pthread_create(&players[count], NULL, play_games, trainer) == 0)
        count++;
    train(trainer);
    play_games(trainer);
    while (count > 0)
        pthread_join(players[--count], NULL);
    for (const TrainingGame *game = trainer->games; game < trainer->games + GAMES; game++)
        for (size_t i = 0; i < game->count; i++)
            trainer->samples[trainer->sample_count++ % KEPT_SAMPLES] = game->samples[i];
}

int main(int argc, char **argv) {
    static Trainer trainer;
    int64_t seed, rounds;
    if (argc != 3 || !parse_number(argv[1], INT32_MAX, &seed) ||
        !parse_number(argv[2], INT32_MAX, &rounds)) {
        fputs("usage: train SEED ROUNDS\n", stderr);
        return 2;
    }
    learner_start(&trainer.learner, (uint64_t)seed);
    for (int round = 0; round < rounds; round++) {
        trainer.progress = (double)round / (double)rounds;
        trainer.round_seed = random_next(&trainer.learner.seed);
        run_round(&trainer);
        fprintf(stderr, "round %d: %zu samples, error %.4f, best move found %.3f\n", round + 1,
                trainer.sample_count, sqrt(trainer.learner.squared_error),
                trainer.learner.best_moves_found);
    }
    learner_export(&trainer.learner, &trainer.network);
    return print_network(&trainer.network, seed, rounds) ? 0 : 1;
}

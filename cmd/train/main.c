/* Trains the engine's network from nothing, by self-play, and prints it as core/engine/weights.inc.
 *
 *     train SEED ROUNDS
 *
 * In each round the last round's network plays GAMES games while the learner trains on the earlier
 * ones. Nothing depends on which thread plays which game, so a seed gives one result. */
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <unistd.h>

#include "cmd/train/learner.h"
#include "core/base/random.h"
#include "core/base/scan.h"
#include "core/engine/search.h"
#include "core/engine/tactics.h"

/* How far a position is judged by what came of it: the lambda of temporal-difference learning. */
#define SCORE_LAMBDA 0.7F
#define DRAW_LAMBDA 0.85F

enum {
    GAMES = 4000,    /* in each round */
    PICKS = 1500000, /* the samples that each round learns from */
    KEPT_SAMPLES = 8000000,
    FIRST_NODES = 200, /* for each move, in the first round */
    LAST_NODES = 700,

    EXPLORE_ONE_IN = 10, /* plies, so that the network also learns what is bad */
    LIKELY_MOVES = 4,
    HOPELESS = 9 * UNIT / 2,
};

typedef struct {
    Sample samples[MAX_PLIES];
    size_t count;
} TrainingGame;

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

/* Self-play */

static Move random_move(const Position *position, uint64_t *seed) {
    Move moves[MAX_MOVES];
    return moves[random_below(seed, (unsigned)position_moves(position, moves))];
}

static bool is_decided(const Position *position) {
    Bounds bounds = tactics_bounds(position);
    return bounds.least == bounds.most || position_is_over(position);
}

/* Most games begin with all the checkers and a few random plies. Some have fewer checkers, and some
 * many random plies, so that the network also learns the short games and odd positions. */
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

/* Half of the exploring moves are any move at all, and half are ones that the search likes. */
static Move exploring_move(const Search *search, uint64_t *seed) {
    int among =
        random_below(seed, 2) || search->count < LIKELY_MOVES ? search->count : LIKELY_MOVES;
    return search->choices[random_below(seed, (unsigned)among)].move;
}

static void blend_with_next(Sample *sample, const Sample *next) {
    float *chance = &sample->targets[OUTPUT_SCORE], *draw = &sample->targets[OUTPUT_DRAW];
    *chance += SCORE_LAMBDA * (1 - next->targets[OUTPUT_SCORE] - *chance);
    *draw += DRAW_LAMBDA * (next->targets[OUTPUT_DRAW] - *draw);
}

/* A game that is as good as over teaches little, so most are given up at that point. */
static void play(TrainingGame *game, Engine *engine, int64_t nodes, uint64_t seed) {
    Position position = opening(&seed);
    int hopeless = random_below(&seed, 3) ? HOPELESS : WON, score = 0;
    bool explored[MAX_PLIES];
    for (game->count = 0; !is_decided(&position) && abs(score) < hopeless; game->count++) {
        Search search = {.wanted = 1};
        search_run(&search, engine, &position, nodes);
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

    /* What follows an exploring move says nothing about the position before it. */
    for (size_t i = game->count; i-- > 1;)
        if (!explored[i - 1])
            blend_with_next(&game->samples[i - 1], &game->samples[i]);
}

static void check_memory(bool is_allocated) {
    if (!is_allocated) {
        fputs("train: out of memory\n", stderr);
        exit(1);
    }
}

/* Plays games until the round has none left. Each begins with an empty table, so that it depends
 * only on its seed and the network. */
static void *play_games(void *context) {
    Trainer *trainer = context;
    Engine engine;
    int64_t nodes = (int64_t)(FIRST_NODES + (LAST_NODES - FIRST_NODES) * trainer->progress);
    check_memory(engine_start(&engine, 1, 4 << 20));
    engine.network = &trainer->network;
    for (int game = trainer->next_game++; game < GAMES; game = trainer->next_game++) {
        table_release(&engine.scores);
        check_memory(table_resize(&engine.scores, MIN_TABLE_BYTES));
        play(&trainer->games[game], &engine, nodes, scramble(trainer->round_seed + (unsigned)game));
    }
    engine_release(&engine);
    return NULL;
}

/* Printing the network, as the initialiser that core/engine/weights.c includes */

static void print_list(const char *before, const int16_t *numbers, int count, const char *after) {
    fputs(before, stdout);
    for (int i = 0; i < count; i++)
        printf("%c%d", i ? ',' : '{', numbers[i]);
    printf("}%s,\n", after);
}

static void print_rows(const char *name, const Row *rows, int count) {
    printf(".%s = {\n", name);
    for (int i = 0; i < count; i++)
        print_list("{", rows[i].lanes, WIDE, "}");
    puts("},");
}

static void print_network(const Network *network) {
    print_rows("wide", network->wide, FEATURE_COUNT);
    print_rows("narrow", network->narrow, NARROW);
    print_rows("prior", network->prior, MOVE_SLOTS);
    print_list(".narrow_bias = ", network->narrow_bias, NARROW, "");
    for (int i = 0; i < NARROW; i++) {
        printf(".last[%d] = ", i);
        for (int unit = 0; unit < LAST; unit++)
            printf("%c%" PRId32, unit ? ',' : '{', network->last[i][unit]);
        puts("},");
    }
    print_list(".last_bias = ", network->last_bias, LAST, "");
    print_list(".outputs[OUTPUT_SCORE] = ", network->outputs[OUTPUT_SCORE], LAST, "");
    print_list(".outputs[OUTPUT_DRAW] = ", network->outputs[OUTPUT_DRAW], LAST, "");
}

/* Rounds */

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
    printf("/* Written by `make train SEED=%" PRId64 " ROUNDS=%" PRId64 "`. */\n", seed, rounds);
    print_network(&trainer.network);
    return fflush(stdout) == 0 && !ferror(stdout) ? 0 : 1;
}

/* Trains the engine's network from nothing, by self-play, and prints it as core/engine/weights.inc.
 *
 *     train SEED ROUNDS
 *
 * In each round the last round's network plays GAMES games while the learner trains on the earlier
 * ones. Nothing depends on which thread plays which game, so a seed gives one result. */
#include <math.h>
#include <pthread.h>
#include <unistd.h>

#include "cmd/train/print.h"
#include "cmd/train/selfplay.h"
#include "core/base/random.h"
#include "core/base/scan.h"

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

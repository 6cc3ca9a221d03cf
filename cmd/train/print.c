#include "cmd/train/print.h"

#include <inttypes.h>
#include <stdio.h>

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

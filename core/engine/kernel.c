#include "core/engine/kernel.h"

static void add_rows(const Row *rows, const uint16_t *picks, int count, Row *units) {
    Row sums = {{0}};
    for (int i = 0; i < count; i++)
        for (int lane = 0; lane < WIDE; lane++)
            sums.lanes[lane] = (int16_t)(sums.lanes[lane] + rows[picks[i]].lanes[lane]);
    for (int lane = 0; lane < WIDE; lane++) {
        int sum = sums.lanes[lane];
        units->lanes[lane] = (int16_t)(sum < 0 ? 0 : sum > CEILING * UNIT ? CEILING * UNIT : sum);
    }
}

static void multiply(const Row *rows, const uint16_t *picks, int count, const Row *units,
                     int32_t *products) {
    for (int i = 0; i < count; i++) {
        int32_t product = 0;
        for (int lane = 0; lane < WIDE; lane++)
            product += rows[picks[i]].lanes[lane] * units->lanes[lane];
        products[i] = product;
    }
}

const Kernel plain_kernel = {"plain", add_rows, multiply};

#if !defined(__x86_64__) && !defined(__aarch64__)
const Kernel *kernel_best(void) {
    return &plain_kernel;
}
#endif

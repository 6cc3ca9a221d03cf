/* The kernel for aarch64, where every processor has NEON. */
#include "core/engine/kernel.h"

#ifdef __aarch64__
#include <arm_neon.h>

enum { LANES = 8, IN_REGISTERS = 16 };

static void add_rows(const Row *rows, const uint16_t *picks, int count, Row *units) {
    int16x8_t zero = vdupq_n_s16(0), ceiling = vdupq_n_s16(CEILING * UNIT);
    for (int first = 0; first < WIDE; first += IN_REGISTERS * LANES) {
        int16x8_t sums[IN_REGISTERS] = {0};
        for (int i = 0; i < count; i++)
#pragma GCC unroll 16
            for (int v = 0; v < IN_REGISTERS; v++)
                sums[v] = vaddq_s16(sums[v], vld1q_s16(&rows[picks[i]].lanes[first + v * LANES]));
#pragma GCC unroll 16
        for (int v = 0; v < IN_REGISTERS; v++)
            vst1q_s16(&units->lanes[first + v * LANES],
                      vminq_s16(vmaxq_s16(sums[v], zero), ceiling));
    }
}

static void multiply(const Row *rows, const uint16_t *picks, int count, const Row *units,
                     int32_t *products) {
    for (int first = 0; first < count; first += ROWS_AT_ONCE) {
        int32x4_t sums[ROWS_AT_ONCE] = {0};
        for (int lane = 0; lane < WIDE; lane += LANES) {
            int16x8_t some = vld1q_s16(&units->lanes[lane]);
#pragma GCC unroll 4
            for (int i = 0; i < ROWS_AT_ONCE; i++) {
                int16x8_t weights = vld1q_s16(&rows[picks[first + i]].lanes[lane]);
                sums[i] = vmlal_s16(sums[i], vget_low_s16(weights), vget_low_s16(some));
                sums[i] = vmlal_high_s16(sums[i], weights, some);
            }
        }
        vst1q_s32(&products[first],
                  vpaddq_s32(vpaddq_s32(sums[0], sums[1]), vpaddq_s32(sums[2], sums[3])));
    }
}

const Kernel *kernel_best(void) {
    static const Kernel neon = {"NEON", add_rows, multiply, &plain_kernel};
    return &neon;
}
#endif

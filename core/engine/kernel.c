#include "core/engine/kernel.h"

/* Plain C, which every processor can run */

static void add_plain_rows(const Row *rows, const uint16_t *picks, int count, Row *units) {
    Row sums = {{0}};
    for (int i = 0; i < count; i++)
        for (int lane = 0; lane < WIDE; lane++)
            sums.lanes[lane] = (int16_t)(sums.lanes[lane] + rows[picks[i]].lanes[lane]);
    for (int lane = 0; lane < WIDE; lane++)
        units->lanes[lane] = (int16_t)clamp(sums.lanes[lane], 0, CEILING * UNIT);
}

static void multiply_plain(const Row *rows, const uint16_t *picks, int count, const Row *units,
                           int32_t *products) {
    for (int i = 0; i < count; i++) {
        int32_t product = 0;
        for (int lane = 0; lane < WIDE; lane++)
            product += rows[picks[i]].lanes[lane] * units->lanes[lane];
        products[i] = product;
    }
}

const Kernel plain_kernel = {add_plain_rows, multiply_plain};

#if defined(__aarch64__)

/* NEON, which every aarch64 processor has */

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
    static const Kernel neon = {add_rows, multiply, &plain_kernel};
    return &neon;
}

#elif defined(__x86_64__)

/* AVX2 and AVX-512. An x86-64 processor may lack either, so kernel_best asks it. */

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

enum { VECTORS = sizeof(Row) / sizeof(__m256i), IN_REGISTERS = 8 };

AVX2 static void add_rows(const Row *rows, const uint16_t *picks, int count, Row *units) {
    __m256i zero = _mm256_setzero_si256(), ceiling = _mm256_set1_epi16(CEILING * UNIT);
    for (int first = 0; first < VECTORS; first += IN_REGISTERS) {
        __m256i sums[IN_REGISTERS] = {0};
        for (int i = 0; i < count; i++) {
#pragma GCC unroll 8
            for (int v = 0; v < IN_REGISTERS; v++)
                sums[v] = _mm256_add_epi16(sums[v], ((const __m256i *)&rows[picks[i]])[first + v]);
        }
#pragma GCC unroll 8
        for (int v = 0; v < IN_REGISTERS; v++)
            ((__m256i *)units)[first + v] =
                _mm256_min_epi16(_mm256_max_epi16(sums[v], zero), ceiling);
    }
}

AVX2 static inline void store_totals(const __m256i sums[static ROWS_AT_ONCE], int32_t *totals) {
    __m256i halves =
        _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
    _mm_storeu_si128((__m128i *)totals, _mm_add_epi32(_mm256_castsi256_si128(halves),
                                                      _mm256_extracti128_si256(halves, 1)));
}

AVX2 static void multiply(const Row *rows, const uint16_t *picks, int count, const Row *units,
                          int32_t *products) {
    for (int first = 0; first < count; first += ROWS_AT_ONCE) {
        __m256i sums[ROWS_AT_ONCE] = {0};
#pragma GCC unroll 16
        for (int v = 0; v < VECTORS; v++)
#pragma GCC unroll 4
            for (int i = 0; i < ROWS_AT_ONCE; i++)
                sums[i] = _mm256_add_epi32(
                    sums[i], _mm256_madd_epi16(((const __m256i *)&rows[picks[first + i]])[v],
                                               ((const __m256i *)units)[v]));
        store_totals(sums, &products[first]);
    }
}

#define AVX512 __attribute__((target("avx512bw")))

enum { LONG_VECTORS = sizeof(Row) / sizeof(__m512i) };

AVX512 static void add_long_rows(const Row *rows, const uint16_t *picks, int count, Row *units) {
    __m512i zero = _mm512_setzero_si512(), ceiling = _mm512_set1_epi16(CEILING * UNIT);
    __m512i sums[LONG_VECTORS] = {0};
    for (int i = 0; i < count; i++) {
#pragma GCC unroll 8
        for (int v = 0; v < LONG_VECTORS; v++)
            sums[v] = _mm512_add_epi16(sums[v], ((const __m512i *)&rows[picks[i]])[v]);
    }
#pragma GCC unroll 8
    for (int v = 0; v < LONG_VECTORS; v++)
        ((__m512i *)units)[v] = _mm512_min_epi16(_mm512_max_epi16(sums[v], zero), ceiling);
}

AVX512 static void multiply_long(const Row *rows, const uint16_t *picks, int count,
                                 const Row *units, int32_t *products) {
    for (int first = 0; first < count; first += ROWS_AT_ONCE) {
        __m256i sums[ROWS_AT_ONCE];
#pragma GCC unroll 4
        for (int i = 0; i < ROWS_AT_ONCE; i++) {
            __m512i sum = _mm512_setzero_si512();
#pragma GCC unroll 8
            for (int v = 0; v < LONG_VECTORS; v++)
                sum = _mm512_add_epi32(
                    sum, _mm512_madd_epi16(((const __m512i *)&rows[picks[first + i]])[v],
                                           ((const __m512i *)units)[v]));
            sums[i] =
                _mm256_add_epi32(_mm512_castsi512_si256(sum), _mm512_extracti64x4_epi64(sum, 1));
        }
        store_totals(sums, &products[first]);
    }
}

const Kernel *kernel_best(void) {
    static const Kernel avx2 = {add_rows, multiply, &plain_kernel};
    static const Kernel avx512 = {add_long_rows, multiply_long, &avx2};
    if (__builtin_cpu_supports("avx512bw"))
        return &avx512;
    return __builtin_cpu_supports("avx2") ? &avx2 : &plain_kernel;
}

#else

const Kernel *kernel_best(void) {
    return &plain_kernel;
}

#endif

/* A small seeded generator (SplitMix64), the same on every system. It is not for secrets. */
#ifndef CORE_BASE_RANDOM_H
#define CORE_BASE_RANDOM_H

#include <stdint.h>

/* Spreads the bits, and gives no two numbers the same result. */
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static inline uint64_t random_next(uint64_t *seed) {
    return scramble(*seed += 0x9E3779B97F4A7C15U);
}

static inline unsigned random_below(uint64_t *seed, unsigned bound) {
    return (unsigned)((random_next(seed) >> 32) * bound >> 32);
}

/* Between 0 and 1, and neither. */
static inline double random_fraction(uint64_t *seed) {
    return ((double)(random_next(seed) >> 12) + 0.5) / (double)((uint64_t)1 << 52);
}

#endif

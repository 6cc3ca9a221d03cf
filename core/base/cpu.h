/* One build runs on any processor, and still uses AVX2 and popcount where they exist. */
#ifndef CORE_BASE_CPU_H
#define CORE_BASE_CPU_H

#include <stdint.h> /* for __GLIBC__ */

/* Compiles a static function twice; the loader picks one. What is inlined into it gains too. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__AVX2__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_CPU __attribute__((target_clones("avx2", "default")))
#else
#define FOR_EACH_CPU
#endif

#define ALWAYS_INLINE inline __attribute__((always_inline))

#endif

/* The two loops in which the network spends its time, written once for each kind of vector
 * instruction and once plainly. They work in integers, so all give the same answers. */
#ifndef CORE_ENGINE_KERNEL_H
#define CORE_ENGINE_KERNEL_H

#include <stdint.h>

enum {
    WIDE = 256,     /* units in the network's first layer */
    UNIT = 256,     /* the integer that stands for 1 */
    CEILING = 4,    /* the largest value that a unit can take, in UNITs */
    MAX_WEIGHT = 3, /* in UNITs; it is small enough that no sum overflows */
    ROWS_AT_ONCE = 4,
};

typedef struct {
    _Alignas(64) int16_t lanes[WIDE];
} Row;

typedef struct Kernel {
    /* Adds up the picked rows, and brings each sum within 0 and the ceiling. */
    void (*add_rows)(const Row *rows, const uint16_t *picks, int count, Row *units);

    /* The dot product of `units` with each picked row. `count` is a multiple of ROWS_AT_ONCE. */
    void (*multiply)(const Row *rows, const uint16_t *picks, int count, const Row *units,
                     int32_t *products);

    const struct Kernel
        *slower; /* one that runs wherever this one does; NULL after the plain one */
} Kernel;

extern const Kernel plain_kernel;

/* The fastest kernel that this processor can run. */
const Kernel *kernel_best(void);

static inline int clamp(int number, int least, int most) {
    return number < least ? least : number > most ? most : number;
}

#endif

/* The two loops in which the network spends its time, written once for each kind of vector
 * instruction and once plainly. They work in integers, so all give the same answers. */
#ifndef CORE_ENGINE_KERNEL_H
#define CORE_ENGINE_KERNEL_H

#include <stdint.h>

enum {
    WIDE = 256,
    UNIT = 256,     /* what stands for 1 */
    CEILING = 4,    /* of a unit */
    MAX_WEIGHT = 3, /* so that no sum overflows */
    ROWS_AT_ONCE = 4,
};

typedef struct {
    _Alignas(64) int16_t lanes[WIDE];
} Row;

typedef struct Kernel {
    const char *name;

    /* Adds up the picked rows, and brings each sum within 0 and the ceiling. */
    void (*add_rows)(const Row *rows, const uint16_t *picks, int count, Row *units);

    /* The dot product of `units` with each picked row. `count` is a multiple of ROWS_AT_ONCE. */
    void (*multiply)(const Row *rows, const uint16_t *picks, int count, const Row *units,
                     int32_t *products);

    const struct Kernel *slower; /* that runs wherever this one does; NULL for the plain one */
} Kernel;

extern const Kernel plain_kernel;

/* The fastest that this processor can run. */
const Kernel *kernel_best(void);

#endif

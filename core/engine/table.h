/* What has been learnt about positions, shared by threads without locks.
 *
 * A key is the whole position, not a hash of it, so no position is ever taken for another. A slot
 * holds the entry, and the key XORed with the entry, so a slot that two threads wrote at once
 * matches neither's key. */
#ifndef CORE_ENGINE_TABLE_H
#define CORE_ENGINE_TABLE_H

#include <stdatomic.h>

#include "core/base/error.h"
#include "core/rules/rules.h"

/* The meaning is the user's, except that of a bucket's entries the least `worth` goes first. */
typedef struct {
    int16_t least, most;
    Move move;
    uint8_t worth; /* never 0 */
    int8_t tried;
} TableEntry;

typedef struct {
    _Atomic uint64_t check, entry;
} Slot;

enum { BUCKET_SLOTS = 4, MIN_TABLE_BYTES = 1 << 16 };

/* Start from {0} and end with table_release. */
typedef struct {
    Slot *slots;
    size_t bytes;
} Table;

/* From the side to move, and without the score, which does not bear on the result. */
uint64_t position_key(const Position *position);

/* Takes the largest power of two within `bytes`, and keeps the entries. No thread may use it. */
bool table_resize(Table *table, size_t bytes, Error *error);
void table_clear(Table *table);
void table_release(Table *table);

static inline Slot *table_bucket(const Table *table, uint64_t key) {
    return &table->slots[key * BUCKET_SLOTS & (table->bytes / sizeof(Slot) - 1)];
}

bool table_find(const Table *table, uint64_t key, TableEntry *entry);
void table_keep(Table *table, uint64_t key, TableEntry entry);

#endif

/* What has been learnt about positions, shared by threads without locks.
 *
 * A key is the whole position, not a hash of it, so no position is ever taken for another. A slot
 * holds the entry, and the key XORed with the entry, so a slot that two threads wrote at once
 * matches neither's key. */
#ifndef CORE_ENGINE_TABLE_H
#define CORE_ENGINE_TABLE_H

#include <stdatomic.h>

#include "core/base/memory.h"
#include "core/rules/rules.h"

/* The search and the solver each give the members their own meaning. The table looks only at
 * `worth`: a full bucket drops the entry that has the least. */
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

/* The position as the side to move sees it. The score is left out, since it does not bear on the
 * result. */
uint64_t position_key(const Position *position);

/* Changes the size to `bytes`, a power of two from MIN_TABLE_BYTES up, and keeps the entries that
 * fit. No thread may be using the table. Where there is no memory, it is false and changes nothing.
 */
bool table_resize(Table *table, size_t bytes);
void table_release(Table *table);

static inline Slot *table_bucket(const Table *table, uint64_t key) {
    return &table->slots[key * BUCKET_SLOTS & (table->bytes / sizeof(Slot) - 1)];
}

bool table_find(const Table *table, uint64_t key, TableEntry *entry);
void table_keep(Table *table, uint64_t key, TableEntry entry);

#endif

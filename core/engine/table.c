#include "core/engine/table.h"

#include <sys/mman.h>

#include "core/base/random.h"

enum {
    HUGE_PAGE = 2 << 20,
    QUADRANT_CODES = 5 * 5 * 5 * 5 * 5 * 5,
    ENTRY_CODES = 3 * 3 * 3 * 3 * 3 * 3
};

_Static_assert(sizeof(TableEntry) == sizeof(uint64_t), "an entry is stored in one word");

/* Each table maps six bits, one for each point of a quadrant, to the number that has those digits
 * in another base. A point has three states in the first quadrant, which has no walls, and five
 * elsewhere, so a whole position fits in 64 bits. */
#define TWO(base, n) n, (n) + 1, (n) + (base), (n) + (base) + 1
#define FOUR(base, n, step)                                                                        \
    TWO(base, n), TWO(base, (n) + (step)), TWO(base, (n) + (step) * (base)),                       \
        TWO(base, (n) + (step) * ((base) + 1))
#define SIX(base, step, leap)                                                                      \
    FOUR(base, 0, step), FOUR(base, leap, step), FOUR(base, (leap) * (base), step),                \
        FOUR(base, (leap) * ((base) + 1), step)
static const uint16_t in_base_3[] = {SIX(3, 9, 81)}, in_base_5[] = {SIX(5, 25, 625)};

static unsigned quadrant_code(const uint16_t *digits, const Position *position, int quadrant) {
    int shift = 1 + QUADRANT_SIZE * quadrant;
    return digits[position->held[position->turn] >> shift & 63] +
           2U * digits[position->held[opponent(position->turn)] >> shift & 63] +
           2U * digits[position->walls >> shift & 63];
}

uint64_t position_key(const Position *position) {
    Side us = position->turn, them = opponent(us);
    uint64_t key = 1U + (position->last_scorer == us) + 2U * (position->last_scorer == them);
    key = (key << 4 | position->bar[us]) << 4 | position->bar[them];
    key = key * ENTRY_CODES + quadrant_code(in_base_3, position, 0);
    for (int quadrant = 1; quadrant <= HOME_QUADRANT; quadrant++)
        key = key * QUADRANT_CODES + quadrant_code(in_base_5, position, quadrant);
    return scramble(key);
}

/* Returns the slot's key, which is 0 for an empty one. */
static uint64_t read_slot(Slot *slot, TableEntry *entry) {
    uint64_t bits = atomic_load_explicit(&slot->entry, memory_order_relaxed);
    memcpy(entry, &bits, sizeof bits);
    return atomic_load_explicit(&slot->check, memory_order_relaxed) ^ bits;
}

bool table_find(const Table *table, uint64_t key, TableEntry *entry) {
    Slot *bucket = table_bucket(table, key);
    for (int i = 0; i < BUCKET_SLOTS; i++)
        if (read_slot(&bucket[i], entry) == key)
            return true;
    return false;
}

void table_keep(Table *table, uint64_t key, TableEntry entry) {
    Slot *bucket = table_bucket(table, key), *victim = bucket;
    int least = INT32_MAX;
    uint64_t bits;
    for (int i = 0; i < BUCKET_SLOTS; i++) {
        TableEntry old;
        int worth = read_slot(&bucket[i], &old) == key ? -1 : old.worth;
        victim = worth < least ? &bucket[i] : victim;
        least = worth < least ? worth : least;
    }
    memcpy(&bits, &entry, sizeof bits);
    atomic_store_explicit(&victim->check, key ^ bits, memory_order_relaxed);
    atomic_store_explicit(&victim->entry, bits, memory_order_relaxed);
}

bool table_resize(Table *table, size_t bytes) {
    Table new = {aligned_alloc(bytes < HUGE_PAGE ? MIN_TABLE_BYTES : HUGE_PAGE, bytes), bytes};
    if (!new.slots)
        return false;
#ifdef MADV_HUGEPAGE
    (void)madvise(new.slots, bytes, MADV_HUGEPAGE); /* it only saves time */
#endif
    memset((void *)new.slots, 0, bytes);
    for (size_t i = 0; i < table->bytes / sizeof(Slot); i++) {
        TableEntry entry;
        uint64_t key = read_slot(&table->slots[i], &entry);
        if (entry.worth)
            table_keep(&new, key, entry);
    }
    table_release(table);
    *table = new;
    return true;
}

void table_release(Table *table) {
    free(table->slots);
    *table = (Table){0};
}

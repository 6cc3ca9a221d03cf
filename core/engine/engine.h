/* What the search and the solver share: their limits, their table, and their threads.
 *
 * All threads walk the same tree. One that finds another at work on a position puts that move off
 * until its other moves are done, by when the answer is usually in the table. */
#ifndef CORE_ENGINE_ENGINE_H
#define CORE_ENGINE_ENGINE_H

#include "core/engine/network.h"
#include "core/engine/table.h"

enum { MAX_THREADS = 64, BUSY_SLOTS = 1024, NODES_A_POLL = 256 };

/* Set what comes before the gap, or start from engine_new; end with engine_release. */
typedef struct {
    const Network *network;
    int threads;
    size_t memory;      /* for the table, which grows to it as the work does */
    uint64_t max_nodes; /* for one job; or 0 */
    /* Asked now and then, on the caller's thread; true ends the job. May be NULL. */
    bool (*should_stop)(void *context, uint64_t nodes);
    void *context;

    Table table; /* kept between jobs of one kind */
    uint64_t notes_a_slot;
    _Atomic uint64_t nodes, notes;
    atomic_bool halt; /* the threads are to come back */
    bool stopped;     /* and a limit is why */
    _Atomic uint64_t busy[BUSY_SLOTS];
} Engine;

/* One thread, and no limit but a modest table. */
Engine engine_new(void);
void engine_release(Engine *engine);

/* The rest is for the search and the solver. */

typedef struct {
    Engine *engine;
    bool leads; /* it runs on the caller's thread */
    uint64_t nodes;
    unsigned notes; /* since it last reported */
} Hand;

/* Begins a job, whose count of nodes starts at 0. The table grows when the job has kept that many
 * notes for each slot: more where most notes are cheap to lose. */
bool engine_begin(Engine *engine, unsigned notes_a_slot, Error *error);

/* Calls `work` on each thread until the leader's call returns, and gives each its own Hand. Returns
 * false where a limit has ended the job. The table grows by halting the work and calling it again,
 * so `work` must take up from what the table and the job hold. */
bool engine_run(Engine *engine, void (*work)(Hand *hand, void *job), void *job);

void hand_report(Hand *hand);

static inline bool hand_is_halted(const Hand *hand) {
    return atomic_load_explicit(&hand->engine->halt, memory_order_relaxed);
}

static inline void hand_count_node(Hand *hand) {
    if (++hand->nodes % NODES_A_POLL == 0)
        hand_report(hand);
}

static inline void hand_keep(Hand *hand, uint64_t key, Note note) {
    hand->notes++;
    table_keep(&hand->engine->table, key, note);
}

static inline bool engine_is_busy(Engine *engine, uint64_t key) {
    return atomic_load_explicit(&engine->busy[key % BUSY_SLOTS], memory_order_relaxed) == key;
}

static inline void engine_set_busy(Engine *engine, uint64_t key, bool busy) {
    atomic_store_explicit(&engine->busy[key % BUSY_SLOTS], busy ? key : 0, memory_order_relaxed);
}

#endif

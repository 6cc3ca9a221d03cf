/* What the search and the solver share: their limits, their tables, and their threads.
 *
 * All threads walk the same tree. One that finds another at work on a position puts that move off
 * until its other moves are done, by when the answer is usually in the table. */
#ifndef CORE_ENGINE_ENGINE_H
#define CORE_ENGINE_ENGINE_H

#include "core/engine/network.h"
#include "core/engine/table.h"

enum {
    MAX_THREADS = 64,
    USUAL_MEMORY = 256 * MEGABYTE,
    BUSY_SLOTS = 1024,
    NODES_A_POLL = 256, /* how often a thread checks the limits */
    KEPT_MOVES = 17,    /* as many as let a Memo fit in one line of the processor's cache */
};

/* A budget of nodes that is never used up. A node is one position that a thread visits. */
#define NO_LIMIT (INT64_MAX / 2)

/* What the network has said of a position. Over half the positions that a search visits are ones
 * that it has just seen, so each thread keeps the latest answers. */
typedef struct {
    _Alignas(64) uint64_t key;
    int16_t score;
    bool has_score;
    uint8_t count; /* of `moves`, which holds all the moves or none */
    RankedMove moves[KEPT_MOVES];
} Memo;

typedef struct Engine Engine;

/* One thread's part in a task. */
typedef struct {
    Engine *engine;
    Table *table;
    Memo *memos;
    bool leads; /* it runs on the caller's thread */
    int64_t nodes;
    unsigned entries; /* that it has put in the table since it last reported */
} Worker;

/* One run of the search or the solver. The table grows by halting the work and calling it again,
 * so `work` must take up from what the table and `job` hold. */
typedef struct {
    void (*work)(Worker *worker, void *job);
    void *job;
    Table *table;
    /* The table grows when the task has kept this many entries for each slot. It is higher where
     * most entries are cheap to lose. */
    unsigned entries_a_slot;
} Task;

/* After engine_start, the caller may set what comes before the gap. */
struct Engine {
    const Network *network; /* at first the trained one */
    /* Asked now and then, on the caller's thread; true ends the task. May be NULL. */
    bool (*should_stop)(void *context);
    void *context;

    int threads;
    size_t memory;        /* for the tables, which grow to it as the work does */
    Table scores, proofs; /* the search's and the solver's, which are kept between tasks */
    Memo *memos;          /* each thread's, one after another */
    size_t memos_a_thread;
    _Atomic int64_t nodes; /* of all tasks so far */

    Task task;
    int64_t last_node;                 /* the value of `nodes` at which the task ends */
    atomic_size_t helpers;             /* the threads that have joined the leader */
    atomic_size_t entries;             /* that the task has put in its table */
    atomic_bool halt;                  /* the threads are to come back */
    bool stopped;                      /* a limit is the reason for the halt */
    _Atomic uint64_t busy[BUSY_SLOTS]; /* the keys of positions that a thread is at work on */
};

/* Allocates the memos and two small tables, and is false where there is no memory for them. Nothing
 * in the engine can fail afterwards: a table that cannot grow stays as it is. End with
 * engine_release, even after a failure. */
bool engine_start(Engine *engine, int threads, size_t memory);
void engine_release(Engine *engine);

/* Whether `should_stop` says so now. */
bool engine_is_interrupted(const Engine *engine);

/* The rest is for the search and the solver. */

/* Calls the task's `work` on each thread until the leader's call returns. Returns false where it
 * was cut short, by an interruption or after about `nodes` nodes. */
bool engine_run(Engine *engine, int64_t nodes, Task task);

/* Adds the worker's counts to the engine's. The leader also checks the limits. */
void worker_report(Worker *worker);

static inline bool worker_is_halted(const Worker *worker) {
    return atomic_load_explicit(&worker->engine->halt, memory_order_relaxed);
}

static inline void worker_count_node(Worker *worker) {
    if (++worker->nodes % NODES_A_POLL == 0)
        worker_report(worker);
}

static inline void worker_keep(Worker *worker, uint64_t key, TableEntry entry) {
    worker->entries++;
    table_keep(worker->table, key, entry);
}

static inline bool engine_is_busy(Engine *engine, uint64_t key) {
    return atomic_load_explicit(&engine->busy[key % BUSY_SLOTS], memory_order_relaxed) == key;
}

static inline void engine_set_busy(Engine *engine, uint64_t key, bool busy) {
    atomic_store_explicit(&engine->busy[key % BUSY_SLOTS], busy ? key : 0, memory_order_relaxed);
}

#endif

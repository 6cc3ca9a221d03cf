#ifndef CORE_ENGINE_ENGINE_H
#define CORE_ENGINE_ENGINE_H

#include "core/engine/network.h"
#include "core/engine/table.h"

/* The network's opinion of a position, as the search wants it. Over half the positions that a
 * search visits are ones that it has just seen, so each thread keeps its latest opinions. */

enum { KEPT_MOVES = 17 }; /* so that a Memo is one line of the cache */

typedef struct {
    _Alignas(64) uint64_t key;
    int16_t score;
    bool has_score;
    uint8_t count; /* of `moves`, which are all or none */
    RankedMove moves[KEPT_MOVES];
} Memo;

/* It holds until its memo is given to another position. */
typedef struct {
    const Network *network;
    const Position *position;
    Memo *memo;

    bool has_looked;
    Accumulator accumulator;
} Opinion;

void opinion_begin(Opinion *opinion, const Network *network, const Position *position, uint64_t key,
                   Memo *memo);

/* For the side to move. */
int opinion_score(Opinion *opinion);

/* As tactics_moves, with the likeliest first. */
int opinion_moves(Opinion *opinion, RankedMove ranked[static MAX_MOVES]);

/* What the search and the solver share: their limits, their table, and their threads.
 *
 * All threads walk the same tree. One that finds another at work on a position puts that move off
 * until its other moves are done, by when the answer is usually in the table. */

enum { MAX_THREADS = 64, BUSY_SLOTS = 1024, NODES_A_POLL = 256 };

/* Set what comes before the gap, or start from engine_new; end with engine_release. */
typedef struct {
    const Network *network;
    int threads;
    size_t memory;      /* for the tables, which grow to it as the work does */
    uint64_t max_nodes; /* for one job; or 0 */
    /* Asked now and then, on the caller's thread; true ends the job. May be NULL. */
    bool (*should_stop)(void *context, uint64_t nodes);
    void *context;

    Table table;  /* the search's, kept between jobs */
    Table proofs; /* the solver's; the two change places while it runs */
    uint64_t entries_a_slot;
    Memo *memos; /* each thread's, one after another */
    size_t memos_a_thread;
    _Atomic uint64_t nodes, entries;
    atomic_bool halt; /* the threads are to come back */
    bool stopped;     /* and a limit is why */
    _Atomic uint64_t busy[BUSY_SLOTS];
} Engine;

/* One thread, and no limit but a modest table. */
Engine engine_new(void);
void engine_release(Engine *engine);

/* Whether `should_stop` says so now. */
bool engine_is_interrupted(const Engine *engine);

/* The rest is for the search and the solver. */

typedef struct {
    Engine *engine;
    bool leads; /* it runs on the caller's thread */
    Memo *memos;
    uint64_t nodes;
    unsigned entries; /* since it last reported */
} Worker;

/* Begins a job, whose count of nodes starts at 0. The table grows when the job has kept that many
 * entries for each slot: more where most entries are cheap to lose. */
bool engine_begin(Engine *engine, unsigned entries_a_slot, Error *error);

/* Calls `work` on each thread until the leader's call returns, and gives each its own Worker.
 * Returns false where a limit has ended the job. The table grows by halting the work and calling it
 * again, so `work` must take up from what the table and the job hold. */
bool engine_run(Engine *engine, void (*work)(Worker *worker, void *job), void *job);

void worker_report(Worker *worker);

static inline bool worker_is_halted(const Worker *worker) {
    return atomic_load_explicit(&worker->engine->halt, memory_order_relaxed);
}

static inline void worker_count_node(Worker *worker) {
    if (++worker->nodes % NODES_A_POLL == 0)
        worker_report(worker);
}

static inline Memo *worker_memo(const Worker *worker, uint64_t key) {
    return &worker->memos[key & (worker->engine->memos_a_thread - 1)];
}

static inline void worker_keep(Worker *worker, uint64_t key, TableEntry entry) {
    worker->entries++;
    table_keep(&worker->engine->table, key, entry);
}

static inline bool engine_is_busy(Engine *engine, uint64_t key) {
    return atomic_load_explicit(&engine->busy[key % BUSY_SLOTS], memory_order_relaxed) == key;
}

static inline void engine_set_busy(Engine *engine, uint64_t key, bool busy) {
    atomic_store_explicit(&engine->busy[key % BUSY_SLOTS], busy ? key : 0, memory_order_relaxed);
}

#endif

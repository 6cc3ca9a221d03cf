#include "core/engine/engine.h"

#include <pthread.h>

/* A small table is cheap to make and stays in the cache, so it grows only once it is needed. */
enum { GROWTH = 4, STACK_BYTES = 4 << 20, USUAL_MEMORY = 256 << 20, MOST_MEMO_BYTES = 1 << 20 };

Engine engine_new(void) {
    return (Engine){.network = &trained_network, .threads = 1, .memory = USUAL_MEMORY};
}

void engine_release(Engine *engine) {
    table_release(&engine->table);
    table_release(&engine->proofs);
    free(engine->memos);
    engine->memos = NULL;
}

bool engine_is_interrupted(const Engine *engine) {
    return engine->should_stop && engine->should_stop(engine->context, engine->nodes);
}

static bool make_memos(Engine *engine, Error *error) {
    size_t threads = (size_t)engine->threads, bytes = MOST_MEMO_BYTES;
    while (bytes > MIN_TABLE_BYTES && bytes * threads > engine->memory / 8)
        bytes /= 2;
    engine->memos_a_thread = bytes / sizeof(Memo);
    engine->memos = aligned_alloc(sizeof(Memo), bytes * threads);
    if (!engine->memos)
        return FAIL(error, ERR_NO_MEMORY, "out of memory");
    memset(engine->memos, 0, bytes * threads);
    return true;
}

bool engine_begin(Engine *engine, unsigned entries_a_slot, Error *error) {
    engine->entries_a_slot = entries_a_slot;
    engine->nodes = engine->entries = 0;
    engine->stopped = false;
    return (engine->memos || make_memos(engine, error)) &&
           (engine->table.slots ||
            table_resize(&engine->table, (size_t)4 * MIN_TABLE_BYTES, error));
}

/* The old table and the new one must fit the limit together, beside the one that is idle. */
static size_t next_size(const Engine *engine) {
    size_t bytes = engine->table.bytes, next = bytes * GROWTH;
    while (next > bytes && bytes + next + engine->proofs.bytes > engine->memory)
        next /= 2;
    return next;
}

static bool is_crowded(const Engine *engine) {
    return engine->entries > engine->entries_a_slot * (engine->table.bytes / sizeof(Slot)) &&
           next_size(engine) > engine->table.bytes;
}

void worker_report(Worker *worker) {
    Engine *engine = worker->engine;
    uint64_t nodes = atomic_fetch_add(&engine->nodes, NODES_A_POLL) + NODES_A_POLL;
    engine->entries += worker->entries;
    worker->entries = 0;
    if (!worker->leads || engine->halt)
        return;
    engine->stopped = (engine->max_nodes && nodes >= engine->max_nodes) ||
                      (engine->should_stop && engine->should_stop(engine->context, nodes));
    if (engine->stopped || is_crowded(engine))
        engine->halt = true;
}

typedef struct {
    Engine *engine;
    void (*work)(Worker *worker, void *job);
    void *job;
    atomic_size_t helpers; /* that have begun */
} Task;

static void *help(void *context) {
    Task *task = context;
    Engine *engine = task->engine;
    task->work(&(Worker){engine, .memos = engine->memos + ++task->helpers * engine->memos_a_thread},
               task->job);
    return NULL;
}

/* Makes do with fewer threads where the system has no more. */
static int start_helpers(Task *task, pthread_t helpers[static MAX_THREADS]) {
    pthread_attr_t attributes;
    int count = 0;
    if (task->engine->threads == 1 || pthread_attr_init(&attributes) != 0)
        return 0;
    if (pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0)
        while (count + 1 < task->engine->threads &&
               pthread_create(&helpers[count], &attributes, help, task) == 0)
            count++;
    pthread_attr_destroy(&attributes);
    return count;
}

/* Returns whether the leader's work came to its end. */
static bool run_once(Task *task) {
    Engine *engine = task->engine;
    pthread_t helpers[MAX_THREADS];
    Worker leader = {.engine = engine, .leads = true, .memos = engine->memos};
    task->helpers = 0;
    engine->halt = false;
    int count = start_helpers(task, helpers);
    task->work(&leader, task->job);
    bool finished = !atomic_exchange(&engine->halt, true);
    while (count > 0)
        pthread_join(helpers[--count], NULL);
    engine->nodes += leader.nodes % NODES_A_POLL;
    return finished;
}

bool engine_run(Engine *engine, void (*work)(Worker *worker, void *job), void *job) {
    Task task = {engine, work, job};
    while (!run_once(&task)) {
        if (engine->stopped)
            return false;
        if (!table_resize(&engine->table, next_size(engine), IGNORED))
            engine->memory = engine->table.bytes; /* the system has set the limit for us */
    }
    return true;
}

#include "core/engine/engine.h"

#include <pthread.h>

/* A small table is cheap to make and stays in the cache, so it grows only once it is needed. */
enum { FIRST_TABLE_BYTES = MEGABYTE / 4, GROWTH = 4, STACK_BYTES = 4 * MEGABYTE };

bool engine_start(Engine *engine, int threads, size_t memory) {
    size_t bytes = MEGABYTE * (size_t)threads; /* of all the memos */
    while (bytes > MIN_TABLE_BYTES * (size_t)threads && bytes > memory / 8)
        bytes /= 2;
    *engine = (Engine){
        .network = &trained_network,
        .threads = threads,
        .memory = memory,
        .memos = aligned_alloc(sizeof(Memo), bytes),
        .memos_a_thread = bytes / sizeof(Memo) / (size_t)threads,
    };
    if (!engine->memos)
        return false;
    memset(engine->memos, 0, bytes);
    return table_resize(&engine->scores, FIRST_TABLE_BYTES) &&
           table_resize(&engine->proofs, FIRST_TABLE_BYTES);
}

void engine_release(Engine *engine) {
    table_release(&engine->scores);
    table_release(&engine->proofs);
    free(engine->memos);
}

bool engine_is_interrupted(const Engine *engine) {
    return engine->should_stop && engine->should_stop(engine->context);
}

/* The size that the task's table may grow to, which is its present size at the limit. While it is
 * copied, the new table must fit beside both old ones. The first size of the idle table is not
 * counted, so that a table which is never used does not halve the other. */
static size_t next_size(const Engine *engine) {
    size_t held = engine->scores.bytes + engine->proofs.bytes - FIRST_TABLE_BYTES;
    size_t bytes = engine->task.table->bytes, next = bytes * GROWTH;
    while (next > bytes && held + next > engine->memory)
        next /= 2;
    return next;
}

static bool should_grow(const Engine *engine) {
    size_t bytes = engine->task.table->bytes;
    return engine->entries > engine->task.entries_a_slot * (bytes / sizeof(Slot)) &&
           next_size(engine) > bytes;
}

void worker_report(Worker *worker) {
    Engine *engine = worker->engine;
    engine->nodes += NODES_A_POLL;
    engine->entries += worker->entries;
    worker->entries = 0;
    if (!worker->leads || engine->halt)
        return;
    engine->stopped = engine->nodes >= engine->last_node || engine_is_interrupted(engine);
    if (engine->stopped || should_grow(engine))
        engine->halt = true;
}

/* Does one thread's part of the task. The leader has the number 0. Returns its count of nodes. */
static int64_t work_as(Engine *engine, size_t number) {
    Worker worker = {
        .engine = engine,
        .table = engine->task.table,
        .memos = engine->memos + number * engine->memos_a_thread,
        .leads = number == 0,
    };
    engine->task.work(&worker, engine->task.job);
    return worker.nodes;
}

static void *help(void *context) {
    Engine *engine = context;
    work_as(engine, ++engine->helpers);
    return NULL;
}

/* Returns how many threads have started, which is fewer than asked where the system has no more. */
static int start_helpers(Engine *engine, pthread_t *helpers) {
    pthread_attr_t attributes;
    int count = 0;
    if (engine->threads == 1 || pthread_attr_init(&attributes) != 0)
        return 0;
    if (pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0)
        while (count + 1 < engine->threads &&
               pthread_create(&helpers[count], &attributes, help, engine) == 0)
            count++;
    pthread_attr_destroy(&attributes);
    return count;
}

/* Returns whether the leader's work came to its end without a halt. */
static bool run_once(Engine *engine) {
    pthread_t helpers[MAX_THREADS];
    engine->helpers = 0;
    engine->halt = false;
    int count = start_helpers(engine, helpers);
    int64_t unreported = work_as(engine, 0) % NODES_A_POLL;
    bool finished = !atomic_exchange(&engine->halt, true);
    while (count > 0)
        pthread_join(helpers[--count], NULL);
    engine->nodes += unreported;
    return finished;
}

bool engine_run(Engine *engine, int64_t nodes, Task task) {
    engine->task = task;
    engine->last_node = engine->nodes + nodes;
    engine->entries = 0;
    while (!run_once(engine)) {
        if (engine->stopped)
            return false;
        if (!table_resize(task.table, next_size(engine)))
            engine->memory = task.table->bytes; /* the system has no more, so stop asking */
    }
    return true;
}

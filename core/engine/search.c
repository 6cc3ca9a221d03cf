#include "core/engine/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/engine/tactics.h"

enum {
    PLY = 4, /* depths are in fractions of a ply */
    ENTRIES_A_SLOT = 3,
    UNBOUNDED = WON + 1,
    MAX_ESTIMATE = 16 * UNIT,
    SHARED_DEPTH = 3 * PLY, /* less is not worth dividing between threads */

    /* Tuned by self-play */
    PRIOR_A_PLY = 7 * UNIT / 8, /* a move this much less likely is searched a ply less deep */
    SKIPPED_BELOW = -PLY / 2,   /* and not at all, where that leaves less depth than this */
    MARGIN_A_PLY = UNIT,        /* how much a score is feared to drop with each ply */
    MARGIN_DEPTH = 4 * PLY,
};

typedef struct {
    const Position *position;
    uint64_t key;
    int depth, ply;
    int alpha, beta;
    int best;
    Move best_move;
} Node;

static int visit(Worker *worker, const Position *position, int depth, int ply, int alpha, int beta);

static int max(int a, int b) {
    return a > b ? a : b;
}

double score_chance(int score) {
    return abs(score) >= PROVEN ? score > 0 : 1 / (1 + exp(-(double)score / UNIT));
}

/* In the table a proof counts its plies from its own position, not from the root. */
static int shift(int score, int plies) {
    return abs(score) < PROVEN || abs(score) == UNBOUNDED ? score
           : score > 0                                    ? score + plies
                                                          : score - plies;
}

static int estimate(const Network *network, const Accumulator *accumulator, Bounds bounds) {
    int score = network_score(network, accumulator);
    int least = bounds.least * MAX_ESTIMATE, most = bounds.most * MAX_ESTIMATE;
    return score < least ? least : score > most ? most : score;
}

/* The first move gets the full window. Any other must first show that it beats the best so far. */
static int try_move(Worker *worker, const Node *node, const Position *next, int reduction) {
    int depth = node->depth - PLY, ply = node->ply + 1, alpha = node->alpha, score = alpha + 1;
    bool first = node->best == -UNBOUNDED;
    if (!first && reduction > 0 && depth > 0)
        score = -visit(worker, next, depth - reduction, ply, -alpha - 1, -alpha);
    if (!first && score > alpha)
        score = -visit(worker, next, depth, ply, -alpha - 1, -alpha);
    if (first || (score > alpha && score < node->beta && depth > 0))
        score = -visit(worker, next, depth, ply, -node->beta, -alpha);
    return score;
}

/* `moves` has room for each to be put off once. */
static void try_moves(Worker *worker, Node *node, RankedMove *moves, int count) {
    Engine *engine = worker->engine;
    bool shared = engine->threads > 1 && node->depth >= SHARED_DEPTH;
    for (int i = 0, end = count; i < end && node->alpha < node->beta && !worker_is_halted(worker);
         i++) {
        int reduction = -moves[i].prior * PLY / PRIOR_A_PLY;
        if (node->best > -PROVEN && node->depth - PLY - reduction < SKIPPED_BELOW)
            continue;
        Position next = position_after(node->position, moves[i].move);
        uint64_t key = shared && i > 0 ? position_key(&next) : 0;
        if (key && i < count && engine_is_busy(engine, key)) {
            moves[end++] = moves[i];
            continue;
        }
        if (key)
            engine_set_busy(engine, key, true);
        int score = try_move(worker, node, &next, reduction);
        if (key)
            engine_set_busy(engine, key, false);
        if (score > node->alpha || i == 0)
            node->best_move = moves[i].move;
        node->best = max(node->best, score);
        node->alpha = max(node->alpha, score);
    }
}

static int order_moves(const Network *network, const Accumulator *accumulator,
                       const Position *position, Move favourite, RankedMove *ranked) {
    Move moves[MAX_MOVES];
    int count = tactics_moves(position, moves);
    if (count == 1)
        ranked[0] = (RankedMove){moves[0], 0};
    else
        network_rank(network, accumulator, moves, count, ranked);
    for (int i = 1; i < count; i++)
        if (move_equal(ranked[i].move, favourite)) {
            memmove(ranked + 1, ranked, (size_t)i * sizeof *ranked);
            ranked[0] = (RankedMove){favourite, 0};
        }
    return count;
}

static int expand(Worker *worker, Node *node, const Accumulator *accumulator) {
    RankedMove moves[2 * MAX_MOVES];
    int alpha = node->alpha;
    int count =
        order_moves(worker->engine->network, accumulator, node->position, node->best_move, moves);
    if (count == 0)
        return 0;
    try_moves(worker, node, moves, count);
    TableEntry entry = {
        .least = (int16_t)(node->best > alpha ? shift(node->best, node->ply) : -UNBOUNDED),
        .most = (int16_t)(node->best < node->beta ? shift(node->best, node->ply) : UNBOUNDED),
        .move = node->best_move,
        .worth = (uint8_t)node->depth,
    };
    if (!worker_is_halted(worker))
        worker_keep(worker, node->key, entry);
    return node->best;
}

/* Returns whether the table settles the node, and then leaves its score in `best`. */
static bool recall(const Table *table, Node *node) {
    TableEntry entry;
    if (!table_find(table, node->key, &entry))
        return false;
    int least = shift(entry.least, -node->ply), most = shift(entry.most, -node->ply);
    bool deep = entry.worth >= node->depth;
    node->best_move = entry.move;
    if ((deep || least >= PROVEN) && (least >= node->beta || least == most))
        node->best = least;
    else if ((deep || most <= -PROVEN) && most <= node->alpha)
        node->best = most;
    return node->best != -UNBOUNDED;
}

/* A result at or below alpha is an upper bound, and one at or above beta a lower bound. After a
 * halt it means nothing. */
static int visit(Worker *worker, const Position *position, int depth, int ply, int alpha,
                 int beta) {
    const Network *network = worker->engine->network;
    Bounds bounds = tactics_bounds(position);
    Node node = {position, 0, depth, ply, alpha, beta, -UNBOUNDED, MOVE_PASS};
    Accumulator accumulator;
    worker_count_node(worker);
    if (bounds.least == bounds.most)
        return bounds.least * (WON - ply - bounds.plies);
    if ((bounds.least == DRAW && beta <= 0) || (bounds.most == DRAW && alpha >= 0))
        return 0;
    if (depth > 0) {
        node.key = position_key(position);
        if (recall(&worker->engine->table, &node))
            return node.best;
    }
    network_accumulate(network, position, &accumulator);
    if (depth <= 0 || (depth <= MARGIN_DEPTH && beta == alpha + 1 && beta > -PROVEN)) {
        int score = estimate(network, &accumulator, bounds);
        if (depth <= 0 || score - MARGIN_A_PLY * depth / PLY >= beta)
            return score;
    }
    return expand(worker, &node, &accumulator);
}

/* The root */

typedef struct {
    Search *search; /* the leader's to change */
    Search start;   /* for the helpers to copy */
    const Position *position;
    RankedMove ranked[MAX_MOVES];
} Job;

static int reduction_at_root(const Job *job, Move move) {
    for (const RankedMove *ranked = job->ranked;; ranked++)
        if (move_equal(ranked->move, move))
            return -ranked->prior * PLY / PRIOR_A_PLY / 2;
}

/* Puts each move in its place as soon as it has a score, so a halt loses only the one at hand. */
static void deepen(Worker *worker, const Job *job, Search *search) {
    Choice *choices = search->choices;
    for (int i = 0; i < search->count; i++) {
        int alpha = i < search->wanted ? -UNBOUNDED : choices[search->wanted - 1].score;
        Node root = {
            .depth = (search->depth + 1) * PLY, .alpha = alpha, .beta = UNBOUNDED, .best = alpha};
        Position next = position_after(job->position, choices[i].move);
        Choice choice = {choices[i].move,
                         try_move(worker, &root, &next, reduction_at_root(job, choices[i].move))};
        if (worker_is_halted(worker) && search->depth > 0)
            return;
        int place = i;
        for (; choice.score > alpha && place > 0 &&
               (place >= search->wanted || choices[place - 1].score < choice.score);
             place--)
            choices[place] = choices[place - 1];
        choices[place] = choice;
    }
    search->depth++;
}

static bool is_settled(const Search *search) {
    for (int i = 0; i < search->wanted; i++)
        if (abs(search->choices[i].score) < PROVEN)
            return search->depth >= search->max_depth;
    return true;
}

static void work(Worker *worker, void *context) {
    Job *job = context;
    Search own = job->start, *search = worker->leads ? job->search : &own;
    while (search->depth == 0 || (!is_settled(search) && !worker_is_halted(worker)))
        deepen(worker, job, search);
}

bool search_run(Search *search, Engine *engine, const Position *position, Error *error) {
    Job job = {.search = search, .position = position};
    Move moves[MAX_MOVES];
    Accumulator accumulator;
    if (!engine_begin(engine, ENTRIES_A_SLOT, error))
        return false;
    search->count = position_moves(position, moves);
    search->wanted = search->wanted < search->count ? search->wanted : search->count;
    search->max_depth = search->max_depth ? search->max_depth : MAX_DEPTH;
    search->depth = 0;
    network_accumulate(engine->network, position, &accumulator);
    if (search->count > 1)
        network_rank(engine->network, &accumulator, moves, search->count, job.ranked);
    else
        job.ranked[0].move = moves[0];
    for (int i = 0; i < search->count; i++)
        search->choices[i] = (Choice){job.ranked[i].move, 0};
    job.start = *search;
    engine_run(engine, work, &job);
    return true;
}

/* The table keeps no move for what tactics settle. */
static bool expect_move(const Engine *engine, const Position *position, Move *move) {
    Move moves[MAX_MOVES];
    Bounds bounds = tactics_bounds(position);
    TableEntry entry;
    for (int i = 0, count = position_moves(position, moves); i < count; i++) {
        Position next = position_after(position, moves[i]);
        *move = moves[i];
        if (count == 1 || next.won)
            return true;
    }
    if (bounds.least == bounds.most || !table_find(&engine->table, position_key(position), &entry))
        return false;
    *move = entry.move;
    return true;
}

int search_line(const Engine *engine, const Position *position, Move move,
                Move line[static MAX_LINE]) {
    Position at = *position;
    int length = 0;
    do {
        line[length++] = move;
        at = position_after(&at, move);
    } while (length < MAX_LINE && expect_move(engine, &at, &move));
    return length;
}

#include "core/engine/search.h"
#include "core/engine/engine.h"
#include "core/engine/tactics.h"
#include <math.h>
#include <string.h>

void opinion_begin(Opinion *opinion, const Network *network, const Position *position, uint64_t key,
                   Memo *memo) {
    opinion->network = network;
    opinion->position = position;
    opinion->memo = memo;
    opinion->has_looked = false;
    if (memo->key != key)
        *memo = (Memo){key};
}

static const Accumulator *look(Opinion *opinion) {
    if (!opinion->has_looked)
        network_accumulate(opinion->network, opinion->position, &opinion->accumulator);
    opinion->has_looked = true;
    return &opinion->accumulator;
}

int opinion_score(Opinion *opinion) {
    Memo *memo = opinion->memo;
    if (!memo->has_score) {
        int score = network_output(opinion->network, look(opinion), OUTPUT_SCORE);
        memo->score = (int16_t)(score < -MAX_ESTIMATE  ? -MAX_ESTIMATE
                                : score > MAX_ESTIMATE ? MAX_ESTIMATE
                                                       : score);
    }
    memo->has_score = true;
    return memo->score;
}

int opinion_moves(Opinion *opinion, RankedMove ranked[static MAX_MOVES]) {
    Memo *memo = opinion->memo;
    Move moves[MAX_MOVES];
    if (memo->count > 0) {
        memcpy(ranked, memo->moves, sizeof memo->moves);
        return memo->count;
    }
    int count = tactics_moves(opinion->position, moves);
    if (count == 1)
        ranked[0] = (RankedMove){moves[0]};
    else
        network_rank(opinion->network, look(opinion), moves, count, ranked);
    if (count <= KEPT_MOVES) {
        memcpy(memo->moves, ranked, sizeof memo->moves);
        memo->count = (uint8_t)count;
    }
    return count;
}

enum {
    PLY = 4, /* depths are in fractions of a ply */
    ENTRIES_A_SLOT = 3,
    UNBOUNDED = WON + 1,
    SHARED_DEPTH = 3 * PLY, /* less is not worth dividing between threads */

    /* Tuned by self-play */
    DOUBT_A_PLY = 12,             /* a move that much less likely is searched a ply less deep */
    DOUBT_DOUBLES_AT = 21 * PLY,  /* and twice as much less, at this depth */
    SKIPPED_BELOW = -3 * PLY / 2, /* or not at all, where that leaves less depth than this */
    CLEAR_DOUBT = 2 * DOUBT_UNIT, /* a move whose rivals all have more costs less than a ply */
    NEAR_ENOUGH = PLY / 2,        /* by which the table's depth may fall short */
    MARGIN_A_PLY = 7 * UNIT / 16, /* how much a score is feared to drop with each ply */
    MARGIN_DEPTH = 7 * PLY,
};

typedef struct {
    const Position *position;
    uint64_t key;
    int depth, ply;
    int alpha, beta;
    int best;
    Move best_move;
    int step; /* the depth that one of its moves costs */
} Node;

static int visit(Worker *worker, const Position *position, int depth, int ply, int alpha, int beta);

static int max(int a, int b) {
    return a > b ? a : b;
}

static double chance_at(double steepness, int score) {
    return abs(score) >= PROVEN ? score > 0 : 1 / (1 + exp(-steepness * score / UNIT));
}

double score_chance_in_training(int score) {
    return chance_at(1, score);
}

/* Training games are full of errors, so a lead is worth more in good play than it was in those.
 * The factor is fitted to self-play, and tests/bench/selfplay.c checks it on other games. */
double score_chance(int score) {
    return chance_at(1.7, score);
}

/* In the table a proof counts its plies from its own position, not from the root. */
static int shift(int score, int plies) {
    return abs(score) < PROVEN || abs(score) == UNBOUNDED ? score
           : score > 0                                    ? score + plies
                                                          : score - plies;
}

static int estimate(Opinion *opinion, Bounds bounds) {
    int score = opinion_score(opinion);
    return (score < 0 && bounds.least == DRAW) || (score > 0 && bounds.most == DRAW) ? 0 : score;
}

static int reduction_for(RankedMove move) {
    return move.doubt * PLY / DOUBT_A_PLY;
}

/* The first move gets the full window. Any other must first show that it beats the best so far. */
static int try_move(Worker *worker, const Node *node, const Position *next, int reduction) {
    int depth = node->depth - node->step, ply = node->ply + 1, alpha = node->alpha,
        score = alpha + 1;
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
        int reduction = reduction_for(moves[i]);
        reduction += reduction * node->depth / DOUBT_DOUBLES_AT + (i > 0);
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

static int order_moves(Opinion *opinion, Move favourite, RankedMove *ranked) {
    int count = opinion_moves(opinion, ranked);
    for (int i = 1; i < count; i++)
        if (move_equal(ranked[i].move, favourite)) {
            memmove(ranked + 1, ranked, (size_t)i * sizeof *ranked);
            ranked[0] = (RankedMove){favourite, 0};
        }
    return count;
}

static int expand(Worker *worker, Node *node, Opinion *opinion) {
    RankedMove moves[2 * MAX_MOVES];
    int alpha = node->alpha, count = order_moves(opinion, node->best_move, moves);
    if (count == 0)
        return 0;
    node->step = count == 1 || moves[1].doubt > CLEAR_DOUBT ? PLY - 1 : PLY;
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
    bool deep = entry.worth + NEAR_ENOUGH >= node->depth;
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
    Opinion opinion;
    worker_count_node(worker);
    if (bounds.least == bounds.most)
        return bounds.least * (WON - ply - bounds.plies);
    if ((bounds.least == DRAW && beta <= 0) || (bounds.most == DRAW && alpha >= 0))
        return 0;
    node.key = position_key(position);
    __builtin_prefetch(worker_memo(worker, node.key));
    if (depth > 0 && recall(&worker->engine->table, &node))
        return node.best;
    opinion_begin(&opinion, network, position, node.key, worker_memo(worker, node.key));
    if (depth <= 0 || (depth <= MARGIN_DEPTH && beta == alpha + 1 && beta > -PROVEN)) {
        int score = estimate(&opinion, bounds);
        if (depth <= 0 || score - MARGIN_A_PLY * depth / PLY >= beta)
            return score;
    }
    return expand(worker, &node, &opinion);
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
            return reduction_for(*ranked) / 2;
}

/* Puts each move in its place as soon as it has a score, so a halt loses only the one at hand. */
static void deepen(Worker *worker, const Job *job, Search *search) {
    Choice *choices = search->choices;
    for (int i = 0; i < search->count; i++) {
        int alpha = i < search->wanted ? -UNBOUNDED : choices[search->wanted - 1].score;
        Node root = {.depth = (search->depth + 1) * PLY,
                     .alpha = alpha,
                     .beta = UNBOUNDED,
                     .best = alpha,
                     .step = PLY};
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
    network_accumulate(engine->network, position, &accumulator);
    if (search->count > 1)
        network_rank(engine->network, &accumulator, moves, search->count, job.ranked);
    else
        job.ranked[0].move = moves[0];
    for (int i = 0; i < search->count && search->depth == 0; i++)
        search->choices[i] = (Choice){job.ranked[i].move, 0};
    job.start = *search;
    engine_run(engine, work, &job);
    return true;
}

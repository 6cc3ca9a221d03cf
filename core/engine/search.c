#include "core/engine/search.h"

#include <math.h>

#include "core/engine/tactics.h"

enum {
    PLY = 4, /* depths are in fractions of a ply */
    ENTRIES_A_SLOT = 3,
    UNBOUNDED = WON + 1,
    SHARED_DEPTH = 3 * PLY, /* less is not worth dividing between threads */

    /* Tuned by self-play */
    DOUBT_A_PLY = 12,             /* a move that much less likely is searched a ply less deep */
    DOUBT_DOUBLES_AT = 21 * PLY,  /* the depth at which that reduction is twice as large */
    SKIPPED_BELOW = -3 * PLY / 2, /* a move that is reduced below this depth is not searched */
    CLEAR_DOUBT = 2 * DOUBT_UNIT, /* a move whose rivals all have more costs less than a ply */
    NEAR_ENOUGH = PLY / 2,        /* by which the table's depth may fall short */
    MARGIN_A_PLY = 7 * UNIT / 16, /* how much a score is feared to drop with each ply */
    MARGIN_DEPTH = 7 * PLY,       /* up to this depth, a lead beyond that margin ends the search */
};

/* A position that is being searched. */
typedef struct {
    Worker *worker;
    const Position *position;
    uint64_t key;
    int depth; /* that is left to search */
    int ply;   /* the distance from the root */
    int step;  /* the depth that one of its moves costs */
    int alpha, beta;
    int best;
    Move best_move;

    /* The network's answers. They are read before any move is searched, which may reuse the memo.
     */
    Memo *memo;
    Row *units;
    bool has_units;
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

/* Asking the network */

/* The wide units cost the most, so they are computed only when the memo lacks an answer. */
static const Row *wide_units(Node *node) {
    if (!node->has_units)
        network_wide_units(node->worker->engine->network, node->position, node->units);
    node->has_units = true;
    return node->units;
}

/* The network's score, within what tactics have proven. */
static int estimate(Node *node, Bounds bounds) {
    Memo *memo = node->memo;
    if (!memo->has_score) {
        int output =
            network_output_from(node->worker->engine->network, wide_units(node), OUTPUT_SCORE);
        memo->score = (int16_t)clamp(output, -MAX_ESTIMATE, MAX_ESTIMATE);
        memo->has_score = true;
    }
    int score = memo->score;
    return (score < 0 && bounds.least == DRAW) || (score > 0 && bounds.most == DRAW) ? 0 : score;
}

/* As tactics_moves, with the likeliest first. */
static int rank_moves(Node *node, RankedMove *ranked) {
    Memo *memo = node->memo;
    Move moves[MAX_MOVES];
    if (memo->count > 0) {
        memcpy(ranked, memo->moves, sizeof memo->moves);
        return memo->count;
    }
    int count = tactics_moves(node->position, moves);
    if (count == 1)
        ranked[0] = (RankedMove){moves[0]};
    else
        network_rank_from(node->worker->engine->network, wide_units(node), moves, count, ranked);
    if (count <= KEPT_MOVES) {
        memcpy(memo->moves, ranked, sizeof memo->moves);
        memo->count = (uint8_t)count;
    }
    return count;
}

/* The tree */

/* Moves a proven score by some plies. The table needs that, since a proof there counts its plies
 * from its own position and not from the root. */
static int shift(int score, int plies) {
    if (abs(score) < PROVEN || abs(score) == UNBOUNDED)
        return score;
    return score > 0 ? score + plies : score - plies;
}

static int reduction_for(RankedMove move) {
    return move.doubt * PLY / DOUBT_A_PLY;
}

/* The first move gets the full window. Any other must first show that it beats the best so far. */
static int try_move(const Node *node, const Position *next, int reduction) {
    Worker *worker = node->worker;
    int depth = node->depth - node->step, ply = node->ply + 1, alpha = node->alpha;
    int score = alpha + 1;
    bool first = node->best == -UNBOUNDED;
    if (!first && reduction > 0 && depth > 0)
        score = -visit(worker, next, depth - reduction, ply, -alpha - 1, -alpha);
    if (!first && score > alpha)
        score = -visit(worker, next, depth, ply, -alpha - 1, -alpha);
    if (first || (score > alpha && score < node->beta && depth > 0))
        score = -visit(worker, next, depth, ply, -node->beta, -alpha);
    return score;
}

/* A move that another thread is at work on goes to the end of `moves`, which has room for each to
 * be put off once. */
static void try_moves(Node *node, RankedMove *moves, int count) {
    Engine *engine = node->worker->engine;
    bool shared = engine->threads > 1 && node->depth >= SHARED_DEPTH;
    int end = count;
    for (int i = 0; i < end && node->alpha < node->beta && !worker_is_halted(node->worker); i++) {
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
        int score = try_move(node, &next, reduction);
        if (key)
            engine_set_busy(engine, key, false);
        if (score > node->alpha || i == 0)
            node->best_move = moves[i].move;
        node->best = max(node->best, score);
        node->alpha = max(node->alpha, score);
    }
}

/* Searches the node's moves, beginning with the table's favourite, and keeps the result. */
static int expand(Node *node) {
    RankedMove moves[2 * MAX_MOVES];
    int alpha = node->alpha, count = rank_moves(node, moves);
    if (count == 0)
        return 0;
    for (int i = 1; i < count; i++)
        if (move_equal(moves[i].move, node->best_move)) {
            memmove(moves + 1, moves, (size_t)i * sizeof *moves);
            moves[0] = (RankedMove){node->best_move};
        }
    node->step = count == 1 || moves[1].doubt > CLEAR_DOUBT ? PLY - 1 : PLY;
    try_moves(node, moves, count);
    int kept = shift(node->best, node->ply);
    TableEntry entry = {
        .least = (int16_t)(node->best > alpha ? kept : -UNBOUNDED),
        .most = (int16_t)(node->best < node->beta ? kept : UNBOUNDED),
        .move = node->best_move,
        .worth = (uint8_t)node->depth,
    };
    if (!worker_is_halted(node->worker))
        worker_keep(node->worker, node->key, entry);
    return node->best;
}

/* Returns whether the table settles the node, and then leaves its score in `best`. */
static bool recall(Node *node) {
    TableEntry entry;
    if (!table_find(node->worker->table, node->key, &entry))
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
    Bounds bounds = tactics_bounds(position);
    worker_count_node(worker);
    if (bounds.least == bounds.most)
        return bounds.least * (WON - ply - bounds.plies);
    if ((bounds.least == DRAW && beta <= 0) || (bounds.most == DRAW && alpha >= 0))
        return 0;
    uint64_t key = position_key(position);
    Row units;
    Node node = {
        .worker = worker,
        .position = position,
        .key = key,
        .depth = depth,
        .ply = ply,
        .alpha = alpha,
        .beta = beta,
        .best = -UNBOUNDED,
        .memo = &worker->memos[key & (worker->engine->memos_a_thread - 1)],
        .units = &units,
    };
    __builtin_prefetch(node.memo);
    if (depth > 0 && recall(&node))
        return node.best;
    if (node.memo->key != key)
        *node.memo = (Memo){key};
    if (depth <= 0 || (depth <= MARGIN_DEPTH && beta == alpha + 1 && beta > -PROVEN)) {
        int score = estimate(&node, bounds);
        if (depth <= 0 || score - MARGIN_A_PLY * depth / PLY >= beta)
            return score;
    }
    return expand(&node);
}

/* The root */

typedef struct {
    Search *search; /* which only the leader changes */
    Search start;   /* for the helpers to copy */
    const Position *position;
    RankedMove ranked[MAX_MOVES];
} Job;

static int reduction_at_root(const Job *job, Move move) {
    const RankedMove *ranked = job->ranked;
    while (!move_equal(ranked->move, move))
        ranked++;
    return reduction_for(*ranked) / 2;
}

/* Searches one ply deeper. Each move takes its place as soon as it has a score, so a halt loses
 * only the one at hand. The first depth ignores a halt, so that there is always a choice. */
static void deepen(Worker *worker, const Job *job, Search *search) {
    Choice *choices = search->choices;
    for (int i = 0; i < search->count; i++) {
        int alpha = i < search->wanted ? -UNBOUNDED : choices[search->wanted - 1].score;
        Node root = {
            .worker = worker,
            .depth = (search->depth + 1) * PLY,
            .step = PLY,
            .alpha = alpha,
            .beta = UNBOUNDED,
            .best = alpha,
        };
        Move move = choices[i].move;
        Position next = position_after(job->position, move);
        int score = try_move(&root, &next, reduction_at_root(job, move));
        if (worker_is_halted(worker) && search->depth > 0)
            return;
        int place = i;
        while (score > alpha && place > 0 &&
               (place >= search->wanted || choices[place - 1].score < score)) {
            choices[place] = choices[place - 1];
            place--;
        }
        choices[place] = (Choice){move, score};
    }
    search->depth++;
}

/* Whether the search is as deep as it may go, or has proven all the moves that are wanted. */
static bool is_settled(const Search *search) {
    for (int i = 0; i < search->wanted; i++)
        if (!choice_is_proven(search->choices[i]))
            return search->depth >= (search->max_depth ? search->max_depth : MAX_DEPTH);
    return true;
}

static void work(Worker *worker, void *context) {
    Job *job = context;
    Search own = job->start, *search = worker->leads ? job->search : &own;
    while (search->depth == 0 || (!is_settled(search) && !worker_is_halted(worker)))
        deepen(worker, job, search);
}

bool search_run(Search *search, Engine *engine, const Position *position, int64_t nodes) {
    Job job = {search, .position = position};
    Move moves[MAX_MOVES];
    search->count = position_moves(position, moves);
    if (search->wanted > search->count)
        search->wanted = search->count;
    network_rank(engine->network, position, moves, search->count, job.ranked);
    for (int i = 0; i < search->count && search->depth == 0; i++)
        search->choices[i] = (Choice){job.ranked[i].move};
    job.start = *search;
    return engine_run(
        engine, nodes,
        (Task){work, &job, .table = &engine->scores, .entries_a_slot = ENTRIES_A_SLOT});
}

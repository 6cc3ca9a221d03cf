/* The value of a position follows from two questions, one for each side: can it force a win?
 *
 * Each is asked in two ways. With an allowance of the attacker's moves, a short win is found
 * quickly. Only without one can it be shown that there is no win. These four attempts take turns
 * with ever more nodes, most for the answer that the network expects. */
#include "core/engine/solver.h"

enum {
    UNLIMITED = INT8_MAX, /* as an allowance */
    HISTORY_RANGE = 4096,
    HISTORY_MEMORY = 64,
    FIRST_BUDGET = 512,
    CLEAR_LEAD = UNIT,
    LONG_SHOT = 16, /* an attempt that is unlikely to succeed gets one part in this many */
};

/* For the side to move, which succeeds by winning if it attacks, or else by not losing. It is
 * undecided where the allowance or the time has run out. */
typedef enum { FAILS, UNDECIDED, SUCCEEDS } Verdict;

/* One thread's work on the question for one side. */
typedef struct {
    Worker *worker;
    Side attacker;
    int64_t last_node;          /* the worker's count of nodes at which it gives up */
    int history[2][MOVE_SLOTS]; /* how well each move has worked, in defence and in attack */
} Attempt;

typedef struct {
    Position position;
    Move move; /* that led to it */
    uint64_t key;
    Bounds bounds;
    int allowance;
    int tried; /* the largest allowance that has left it undecided */
    int rank;  /* the highest is searched first */
} Node;

/* A node's moves, and the best that has come of them so far. */
typedef struct {
    Node children[MAX_MOVES];
    Node *queue[2 * MAX_MOVES]; /* those still to be searched; each can be put off once */
    int count;
    bool attacking;
    Verdict verdict;
    Move best;
} Family;

/* One question */

static bool is_out_of_time(const Attempt *attempt) {
    return attempt->worker->nodes > attempt->last_node || worker_is_halted(attempt->worker);
}

static bool is_attacking(const Attempt *attempt, const Node *node) {
    return node->position.turn == attempt->attacker;
}

static Verdict known_verdict(const Attempt *attempt, const Node *node) {
    Value goal = is_attacking(attempt, node) ? WIN : DRAW;
    return node->bounds.least >= goal ? SUCCEEDS : node->bounds.most < goal ? FAILS : UNDECIDED;
}

static bool is_worth_a_search(const Attempt *attempt, const Node *node) {
    return known_verdict(attempt, node) == UNDECIDED && node->allowance > node->tried;
}

/* Adds what the table knows to the node. In an entry, `tried` is negative where the side to move
 * was defending. */
static void recall(const Attempt *attempt, Node *node) {
    TableEntry entry;
    if (!table_find(attempt->worker->table, node->key, &entry))
        return;
    int tried = is_attacking(attempt, node) ? entry.tried : -entry.tried;
    node->bounds = (Bounds){entry.least, entry.most};
    if (tried > node->tried)
        node->tried = tried;
}

/* An entry's worth is the logarithm of the nodes that it cost. */
static void remember(const Attempt *attempt, const Node *node, const Family *family,
                     int64_t nodes) {
    TableEntry entry = {
        .least = (int16_t)node->bounds.least,
        .most = (int16_t)node->bounds.most,
        .move = family->best,
        .worth = (uint8_t)(64 - __builtin_clzll((uint64_t)nodes)),
    };
    if (family->verdict == SUCCEEDS)
        entry.least = family->attacking ? WIN : DRAW;
    else if (family->verdict == FAILS)
        entry.most = family->attacking ? DRAW : LOSS;
    else
        entry.tried = (int8_t)(family->attacking ? node->allowance : -node->allowance);
    worker_keep(attempt->worker, node->key, entry);
}

/* Takes in the result of one move. `reply` is the opponent's verdict after it. */
static void weigh(Family *family, const Node *child, Verdict reply) {
    Verdict verdict = SUCCEEDS - reply;
    if (verdict > family->verdict) {
        family->verdict = verdict;
        family->best = child->move;
    }
}

/* Whether the other moves can be left alone. One defence that holds for now is enough, since a
 * larger allowance will come back to it. */
static bool is_closed(const Family *family) {
    return family->verdict == SUCCEEDS || (family->verdict == UNDECIDED && !family->attacking);
}

static void make_child(const Attempt *attempt, const Node *node, Move move, Node *child) {
    child->position = position_after(&node->position, move);
    child->move = move;
    child->bounds = tactics_bounds(&child->position);
    child->allowance = node->allowance;
    child->tried = 0;
    if (node->allowance < UNLIMITED) {
        child->allowance -= is_attacking(attempt, node);
        child->tried = tactics_moves_needed(&child->position, attempt->attacker) - 1;
    }
}

/* Asks tactics and then the table about every move, and queues those that need a search. The two
 * passes give the table's buckets time to arrive in the cache. */
static void gather(const Attempt *attempt, const Node *node, Family *family) {
    Move moves[MAX_MOVES];
    Node *end = family->children;
    int count = tactics_moves(&node->position, moves);
    family->count = 0;
    family->attacking = is_attacking(attempt, node);
    family->verdict = count == 0 && !family->attacking ? SUCCEEDS : FAILS;
    family->best = MOVE_PASS;
    for (int i = 0; i < count && !is_closed(family); i++) {
        make_child(attempt, node, moves[i], end);
        if (is_worth_a_search(attempt, end)) {
            end->key = position_key(&end->position);
            __builtin_prefetch(table_bucket(attempt->worker->table, end->key));
            end++;
        } else {
            weigh(family, end, known_verdict(attempt, end));
        }
    }
    for (Node *child = family->children; child < end && !is_closed(family); child++) {
        recall(attempt, child);
        if (is_worth_a_search(attempt, child))
            family->queue[family->count++] = child;
        else
            weigh(family, child, known_verdict(attempt, child));
    }
}

/* Prefers the moves that the network likes, that have worked elsewhere, and that have held out
 * longest here. */
static void rank_by_promise(const Attempt *attempt, const Node *node, Family *family) {
    Move moves[MAX_MOVES];
    RankedMove ranked[MAX_MOVES];
    int priors[MOVE_SLOTS];
    for (int i = 0; i < family->count; i++)
        moves[i] = family->queue[i]->move;
    network_rank(attempt->worker->engine->network, &node->position, moves, family->count, ranked);
    for (int i = 0; i < family->count; i++)
        priors[network_slot(ranked[i].move)] = -ranked[i].doubt * (UNIT / DOUBT_UNIT);
    for (int i = 0; i < family->count; i++) {
        Node *child = family->queue[i];
        int slot = network_slot(child->move);
        child->rank =
            16 * priors[slot] + attempt->history[family->attacking][slot] + 4 * UNIT * child->tried;
    }
}

/* Without an allowance, a dull habit beats good play: run the front checker, by its shortest hop,
 * and build no wall. The same few positions then recur, and the table knows them. */
static int rank_by_habit(const Node *child) {
    bool builds = child->position.walls & point_bit(child->move.to);
    return 8 * (child->move.from - builds) - child->move.to;
}

/* Sorts the queue by rank. */
static void order(const Attempt *attempt, const Node *node, Family *family) {
    if (node->allowance < UNLIMITED)
        rank_by_promise(attempt, node, family);
    for (int i = 0; i < family->count; i++) {
        Node *child = family->queue[i];
        int place = i;
        if (node->allowance >= UNLIMITED)
            child->rank = rank_by_habit(child);
        for (; place > 0 && family->queue[place - 1]->rank < child->rank; place--)
            family->queue[place] = family->queue[place - 1];
        family->queue[place] = child;
    }
}

static Verdict prove(Attempt *attempt, const Node *node, Move *best);

static void search_child(Attempt *attempt, Family *family, Node *child) {
    Engine *engine = attempt->worker->engine;
    bool later = child != family->queue[0], shared = later && engine->threads > 1;
    Move reply;
    if (later)
        recall(attempt, child); /* an earlier move may have led there too */
    if (shared)
        engine_set_busy(engine, child->key, true);
    weigh(family, child,
          is_worth_a_search(attempt, child) ? prove(attempt, child, &reply)
                                            : known_verdict(attempt, child));
    if (shared)
        engine_set_busy(engine, child->key, false);
    if (family->count > 1) {
        int *history = &attempt->history[family->attacking][network_slot(child->move)];
        *history +=
            ((is_closed(family) ? HISTORY_RANGE : -HISTORY_RANGE) - *history) / HISTORY_MEMORY;
    }
}

/* Sets `*best` where it succeeds. */
static Verdict prove(Attempt *attempt, const Node *node, Move *best) {
    Engine *engine = attempt->worker->engine;
    int64_t first_node = attempt->worker->nodes;
    Family family;
    worker_count_node(attempt->worker);
    gather(attempt, node, &family);
    if (family.count > 1 && !is_closed(&family))
        order(attempt, node, &family);
    for (int i = 0, end = family.count; i < end && !is_closed(&family); i++) {
        if (engine->threads > 1 && i > 0 && i < family.count &&
            engine_is_busy(engine, family.queue[i]->key))
            family.queue[end++] = family.queue[i];
        else
            search_child(attempt, &family, family.queue[i]);
        if (is_out_of_time(attempt))
            return UNDECIDED;
    }
    remember(attempt, node, &family, attempt->worker->nodes - first_node);
    *best = family.best;
    return family.verdict;
}

/* Both questions, by turns */

typedef struct {
    Node root;
    int lead; /* the network's score for the side to move */
    Solution solution;
    int64_t budget; /* in nodes, for each attempt of the present round */
} Inquiry;

typedef struct {
    Inquiry leaders; /* which only the leader changes */
    Inquiry start;   /* for the helpers to copy */
} Job;

/* Whether the attempt's question is still open, and it has nodes left to work on it. */
static bool can_go_on(const Inquiry *inquiry, const Attempt *attempt) {
    const Solution *solution = &inquiry->solution;
    bool may_win =
        is_attacking(attempt, &inquiry->root) ? solution->most == WIN : solution->least == LOSS;
    return may_win && solution->least != solution->most && !is_out_of_time(attempt);
}

static void ask(Inquiry *inquiry, Attempt *attempt, int allowance) {
    Solution *solution = &inquiry->solution;
    bool attacking = is_attacking(attempt, &inquiry->root);
    Move move;
    inquiry->root.allowance = allowance;
    Verdict verdict = prove(attempt, &inquiry->root, &move);
    if (verdict == SUCCEEDS) {
        solution->least = attacking ? WIN : DRAW;
        solution->move = move;
    } else if (verdict == FAILS) {
        solution->most = attacking ? DRAW : LOSS;
    } else if (!is_out_of_time(attempt)) {
        solution->no_win_within[attempt->attacker] = allowance;
    }
}

/* Asks with ever larger allowances, which suits a side that leads. Then asks without one, which
 * suits an even position. */
static void take_turn(Inquiry *inquiry, Attempt *attempt) {
    int lead = is_attacking(attempt, &inquiry->root) ? inquiry->lead : -inquiry->lead;
    attempt->last_node =
        attempt->worker->nodes + inquiry->budget / (lead > CLEAR_LEAD ? 1 : LONG_SHOT);
    while (can_go_on(inquiry, attempt))
        ask(inquiry, attempt, inquiry->solution.no_win_within[attempt->attacker] + 1);
    attempt->last_node =
        attempt->worker->nodes + inquiry->budget / (abs(lead) > CLEAR_LEAD ? LONG_SHOT : 1);
    if (can_go_on(inquiry, attempt))
        ask(inquiry, attempt, UNLIMITED);
}

static void work(Worker *worker, void *context) {
    Job *job = context;
    Inquiry own = job->start, *inquiry = worker->leads ? &job->leaders : &own;
    Side us = inquiry->root.position.turn, favourite = inquiry->lead >= 0 ? us : opponent(us);
    Attempt first = {worker, favourite}, second = {worker, opponent(favourite)};
    while (inquiry->solution.least != inquiry->solution.most) {
        take_turn(inquiry, &first);
        take_turn(inquiry, &second);
        if (worker_is_halted(worker))
            return;
        inquiry->budget *= 2;
    }
}

Solution solver_run(Engine *engine, const Position *position, int64_t nodes) {
    Move moves[MAX_MOVES];
    RankedMove ranked[MAX_MOVES] = {0}; /* so a finished game has a pass as its move */
    int count = tactics_moves(position, moves);
    network_rank(engine->network, position, moves, count, ranked);
    Inquiry inquiry = {
        .root = {*position, .key = position_key(position), .bounds = {LOSS, WIN}},
        .lead = network_output(engine->network, position, OUTPUT_SCORE),
        .solution = {LOSS, position->won ? LOSS : WIN, ranked[0].move},
        .budget = FIRST_BUDGET,
    };
    Job job = {inquiry, inquiry};
    engine_run(engine, nodes, (Task){work, &job, .table = &engine->proofs, .entries_a_slot = 1});
    return job.leaders.solution;
}

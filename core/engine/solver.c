#include "core/engine/solver.h"
#include "core/engine/engine.h"
#include "core/engine/tactics.h"

/* One question for the solver: can the attacker force a win?
 *
 * It is asked with an allowance of the attacker's moves, which finds a short win quickly, or
 * without one, which alone can show that there is none. The table keeps what each attempt has
 * proven. */

enum { UNLIMITED = INT8_MAX };

/* For the side to move, which succeeds by winning if it attacks, or else by not losing. */
typedef enum { FAILS, UNDECIDED, SUCCEEDS } Verdict;

/* Start with the first three. It can be used again, and orders moves better each time. */
typedef struct {
    Worker *worker;
    Side attacker;
    uint64_t last_node; /* at which count of the worker's it gives up */
    int history[2][MOVE_SLOTS];
} Attempt;

/* Sets `*move` where it succeeds. It is undecided where the allowance or the time has run out. */
Verdict proof_attempt(Attempt *attempt, const Position *position, int allowance, Move *move);

bool proof_is_out_of_time(const Attempt *attempt);

enum { HISTORY_RANGE = 4096, HISTORY_MEMORY = 64 };

typedef struct {
    Position position;
    Move move; /* that led to it */
    uint64_t key;
    Bounds bounds;
    int allowance;
    int tried; /* the largest allowance that has left it undecided */
    int rank;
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

bool proof_is_out_of_time(const Attempt *attempt) {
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

/* In an entry, `tried` is negative where the side to move was defending. */
static void recall(const Attempt *attempt, Node *node) {
    TableEntry entry;
    if (!table_find(&attempt->worker->engine->table, node->key, &entry))
        return;
    int tried = is_attacking(attempt, node) ? entry.tried : -entry.tried;
    node->bounds = (Bounds){entry.least, entry.most};
    node->tried = tried > node->tried ? tried : node->tried;
}

static void remember(const Attempt *attempt, const Node *node, const Family *family,
                     uint64_t nodes) {
    TableEntry entry = {(int16_t)node->bounds.least, (int16_t)node->bounds.most, family->best,
                        (uint8_t)(64 - __builtin_clzll(nodes))};
    if (family->verdict == SUCCEEDS)
        entry.least = family->attacking ? WIN : DRAW;
    else if (family->verdict == FAILS)
        entry.most = family->attacking ? DRAW : LOSS;
    else
        entry.tried = (int8_t)(family->attacking ? node->allowance : -node->allowance);
    worker_keep(attempt->worker, node->key, entry);
}

static void weigh(Family *family, const Node *child, Verdict reply) {
    Verdict verdict = SUCCEEDS - reply;
    if (verdict > family->verdict) {
        family->verdict = verdict;
        family->best = child->move;
    }
}

/* One defence that holds for now is enough, since a larger allowance will come back to it. */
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

/* Asks tactics and then the table about every move before any is searched. */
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
            __builtin_prefetch(table_bucket(&attempt->worker->engine->table, end++->key));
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

/* What the network likes, what has worked elsewhere, and what has held out longest here. */
static void rank_by_promise(const Attempt *attempt, const Node *node, Family *family) {
    const Network *network = attempt->worker->engine->network;
    Move moves[MAX_MOVES];
    RankedMove ranked[MAX_MOVES];
    int priors[MOVE_SLOTS];
    Accumulator accumulator;
    for (int i = 0; i < family->count; i++)
        moves[i] = family->queue[i]->move;
    network_accumulate(network, &node->position, &accumulator);
    network_rank(network, &accumulator, moves, family->count, ranked);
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
static void rank_by_habit(Family *family) {
    for (int i = 0; i < family->count; i++) {
        Node *child = family->queue[i];
        bool builds = child->position.walls & point_bit(child->move.to);
        child->rank = 8 * (child->move.from - builds) - child->move.to;
    }
}

static void order(const Attempt *attempt, const Node *node, Family *family) {
    if (node->allowance < UNLIMITED)
        rank_by_promise(attempt, node, family);
    else
        rank_by_habit(family);
    for (int i = 1; i < family->count; i++) {
        Node *child = family->queue[i];
        int place = i;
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

static Verdict prove(Attempt *attempt, const Node *node, Move *best) {
    Engine *engine = attempt->worker->engine;
    uint64_t first_node = attempt->worker->nodes;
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
        if (proof_is_out_of_time(attempt))
            return UNDECIDED;
    }
    remember(attempt, node, &family, attempt->worker->nodes - first_node);
    *best = family.best;
    return family.verdict;
}

Verdict proof_attempt(Attempt *attempt, const Position *position, int allowance, Move *move) {
    Node root = {*position, MOVE_PASS, position_key(position), {LOSS, WIN}, allowance};
    return prove(attempt, &root, move);
}

/* The value follows from two questions, one for each side as the attacker, and each is asked in two
 * ways (proof.h). The four take turns with ever more nodes, most for what the network expects. */

enum { FIRST_BUDGET = 512, CLEAR_LEAD = UNIT, LONG_SHOT = 16 };

typedef struct {
    const Position *position;
    int lead; /* the network's score */
    Solution solution;
    uint64_t budget;
} Inquiry;

typedef struct {
    Inquiry leaders, start;
} Job;

static bool is_open(const Inquiry *inquiry, Side attacker) {
    const Solution *solution = &inquiry->solution;
    return solution->least != solution->most &&
           (attacker == inquiry->position->turn ? solution->most == WIN : solution->least == LOSS);
}

static void ask(Inquiry *inquiry, Attempt *attempt, int allowance) {
    Solution *solution = &inquiry->solution;
    bool attacking = attempt->attacker == inquiry->position->turn;
    Move move;
    Verdict verdict = proof_attempt(attempt, inquiry->position, allowance, &move);
    if (verdict == SUCCEEDS) {
        solution->least = attacking ? WIN : DRAW;
        solution->move = move;
    } else if (verdict == FAILS) {
        solution->most = attacking ? DRAW : LOSS;
    } else if (!proof_is_out_of_time(attempt)) {
        solution->no_win_within[attempt->attacker] = allowance;
    }
}

static void take_turn(Inquiry *inquiry, Attempt *attempt) {
    Side attacker = attempt->attacker;
    int lead = attacker == inquiry->position->turn ? inquiry->lead : -inquiry->lead;
    attempt->last_node =
        attempt->worker->nodes + inquiry->budget / (lead > CLEAR_LEAD ? 1 : LONG_SHOT);
    while (is_open(inquiry, attacker) && !proof_is_out_of_time(attempt))
        ask(inquiry, attempt, inquiry->solution.no_win_within[attacker] + 1);
    attempt->last_node =
        attempt->worker->nodes + inquiry->budget / (abs(lead) > CLEAR_LEAD ? LONG_SHOT : 1);
    if (is_open(inquiry, attacker) && !proof_is_out_of_time(attempt))
        ask(inquiry, attempt, UNLIMITED);
}

static void work(Worker *worker, void *context) {
    Job *job = context;
    Inquiry own = job->start, *inquiry = worker->leads ? &job->leaders : &own;
    Side favourite =
        inquiry->lead >= 0 ? inquiry->position->turn : opponent(inquiry->position->turn);
    Attempt attempts[] = {{worker, favourite}, {worker, opponent(favourite)}};
    while (inquiry->solution.least != inquiry->solution.most && !worker_is_halted(worker)) {
        take_turn(inquiry, &attempts[0]);
        take_turn(inquiry, &attempts[1]);
        inquiry->budget *= worker_is_halted(worker) ? 1 : 2;
    }
}

static Move likeliest_move(const Network *network, const Position *position,
                           const Accumulator *accumulator) {
    Move moves[MAX_MOVES] = {MOVE_PASS};
    RankedMove ranked[MAX_MOVES];
    int count = tactics_moves(position, moves);
    if (count <= 1)
        return moves[0];
    network_rank(network, accumulator, moves, count, ranked);
    return ranked[0].move;
}

static bool solve(Solution *solution, Engine *engine, const Position *position, Error *error) {
    Accumulator accumulator;
    if (!engine_begin(engine, 1, error))
        return false;
    network_accumulate(engine->network, position, &accumulator);
    Inquiry inquiry = {
        .position = position,
        .lead = network_output(engine->network, &accumulator, OUTPUT_SCORE),
        .solution = {LOSS, position->won ? LOSS : WIN,
                     likeliest_move(engine->network, position, &accumulator)},
        .budget = FIRST_BUDGET,
    };
    Job job = {inquiry, inquiry};
    engine_run(engine, work, &job);
    *solution = job.leaders.solution;
    return true;
}

static void swap_tables(Engine *engine) {
    Table table = engine->table;
    engine->table = engine->proofs;
    engine->proofs = table;
}

bool solver_run(Solution *solution, Engine *engine, const Position *position, Error *error) {
    swap_tables(engine);
    bool ok = solve(solution, engine, position, error);
    swap_tables(engine);
    return ok;
}

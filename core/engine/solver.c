/* The value follows from two questions, one for each side as the attacker, and each is asked in two
 * ways (proof.h). The four take turns with ever more nodes, most for what the network expects. */
#include "core/engine/solver.h"

#include "core/engine/proof.h"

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

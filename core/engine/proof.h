/* One question for the solver: can the attacker force a win?
 *
 * It is asked with an allowance of the attacker's moves, which finds a short win quickly, or
 * without one, which alone can show that there is none. The table keeps what each attempt has
 * proven. */
#ifndef CORE_ENGINE_PROOF_H
#define CORE_ENGINE_PROOF_H

#include "core/engine/engine.h"
#include "core/engine/tactics.h"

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

#endif

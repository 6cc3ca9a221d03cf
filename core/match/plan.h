/* Conditional moves: "if they play this, I play that", for as far as a line goes.
 *
 * A plan is never ticked off. It is tied to one ply of one history, and is compared with the game
 * anew each time, so one that the game has left can never come back. */
#ifndef CORE_MATCH_PLAN_H
#define CORE_MATCH_PLAN_H

#include "core/match/game.h"
#include "core/rules/notation.h"

enum { MAX_PLANS = 20, MAX_PLAN_MOVES = 20 };

#define MOVE_ANY ((Move){OFF, OFF})

typedef struct {
    unsigned ply, takebacks; /* where in the game it begins */
    Position start;          /* there, with the opponent to move */
    Move moves[MAX_PLAN_MOVES];
    unsigned length; /* even */
} Plan;

typedef struct {
    Plan items[MAX_PLANS];
    size_t count;
} Plans;

/* Makes a plan for the side that is not to move, from typed moves and "any". It must be legal,
 * after at least one choice for each "any". */
bool plan_parse(Plan *plan, const Game *game, const char *const *words, unsigned count,
                Error *error);

/* As move_text, or "any". */
MoveText plan_move_text(Move move);

/* Adds the moves from index `first` on, joined by spaces. The second reads a whole plan's back. */
void plan_format(const Plan *plan, unsigned first, Buffer *out);
bool plan_parse_exact(Plan *plan, const char *text);

/* Drops the plans that the game has left, finished or made illegal. */
void plans_prune(Plans *plans, const Game *game);

/* Adds a plan to those of a match, which have been pruned. Refuses one that gives another answer to
 * the same moves. */
bool plans_add(Plans *plans, const Plan *plan, Error *error);

/* The legal move that is planned for the side to move, if there is one. A named move goes before
 * "any", and an open offer holds every plan back, since moving would decline it. */
bool plans_choose(const Plans *plans, const Game *game, Move *move);

#endif

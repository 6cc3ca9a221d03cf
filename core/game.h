/* How a match stands, and what one more entry does to it. A Game is a plain value, always derived
 * by replay (match.h) and never stored. */
#ifndef CORE_GAME_H
#define CORE_GAME_H

#include "core/entry.h"
#include "core/header.h"

/* For each seat. Moves never count against them, so there is always room to finish the game. */
enum { MAX_REMARKS = 500, MAX_OFFERS = 100 };

typedef enum { PHASE_INVITED, PHASE_PLAYING, PHASE_FINISHED, PHASE_DECLINED } Phase;
typedef enum { REASON_TWO_IN_A_ROW, REASON_BLOCKED, REASON_RESIGNATION, REASON_AGREEMENT } Reason;

typedef struct {
    Move move;
    unsigned entry; /* its number in the mover's chain */
} Ply;

typedef struct {
    Phase phase;
    Side winner;   /* once finished; NOBODY for a draw */
    Reason reason; /* once finished */
    Side host;
    bool has_guest;

    unsigned ply; /* plies[i] leads from line[i] to line[i + 1] */
    Ply plies[MAX_PLIES];
    Position line[MAX_PLIES + 1];

    /* By seat */
    unsigned taken[2];      /* entries replayed, with or without effect */
    unsigned draw_offer[2]; /* the number of its open offer, or 0 */
    unsigned remarks[2];
    unsigned offers[2];
} Game;

void game_start(Game *game, const Header *header);

/* Whether the entry is legal for an author who had seen exactly this game. */
bool game_allows(const Game *game, const Entry *entry, Error *error);

/* Takes in an entry that was legal for its author. Returns false, having only counted it, if it
 * lost a crossing: something that the author had not seen has made it void. */
bool game_take(Game *game, const Entry *entry);

/* Winds the board back to an earlier ply, as it stood while the game went on. */
void game_rewind(Game *game, unsigned ply);

const Position *game_position(const Game *game);

/* Finished or declined. */
bool game_is_over(const Game *game);

/* The side to move; NOBODY once the match is over. */
Side game_turn(const Game *game);

bool game_may_move(const Game *game, Side seat);

/* Whether the match waits for this seat: to move, or to answer an invitation or an offer. */
bool game_awaits(const Game *game, Side seat);

const char *phase_name(Phase phase);
const char *reason_name(Reason reason);

#endif

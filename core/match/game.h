/* How a match stands, and what one more entry does to it. A Game is a plain value, always derived
 * by replay (match.h) and never stored. */
#ifndef CORE_MATCH_GAME_H
#define CORE_MATCH_GAME_H

#include "core/match/entry.h"
#include "core/match/header.h"

/* Limits for each seat. Moves do not count against them, so the game can always be finished. */
enum { MAX_REMARKS = 500, MAX_OFFERS = 100 };

typedef enum { PHASE_INVITED, PHASE_PLAYING, PHASE_FINISHED, PHASE_DECLINED } Phase;
typedef enum {
    REASON_TWO_IN_A_ROW,
    REASON_BLOCKED,
    REASON_RESIGNATION,
    REASON_AGREEMENT,
    REASON_TIMEOUT,
    REASON_RULING
} Reason;

/* What a game counts for in an event. */
typedef enum { SCORE_NONE, SCORE_WHITE, SCORE_BLACK, SCORE_DRAW, SCORE_NEITHER, SCORE_COUNT } Score;

typedef struct {
    Move move;
    unsigned entry; /* its number in the mover's chain; 0 for an automatic pass */
    Time bank;      /* the mover's time as the turn began, which a takeback restores */
} Ply;

typedef struct {
    Phase phase;
    Side winner;         /* once finished; NOBODY for a draw */
    Reason reason;       /* once finished */
    Time ended;          /* once finished */
    Side ended_by;       /* once finished: whose entry it was */
    bool is_provisional; /* once finished: it was an ENTRY_PROVISIONAL_CLAIM */
    Series series;       /* without this game's result; see game_series */
    Side host;           /* who invited; in the game that a guest is shown, their opponent */
    bool has_guest;
    bool is_agreed; /* see header_is_agreed */
    bool auto_pass;
    bool needs_overdue[2]; /* a claim on this seat needs an ENTRY_OVERDUE from its host */
    bool is_overdue;       /* there has been such an entry in this turn */
    Clock clock;

    unsigned ply; /* plies[i] leads from line[i] to line[i + 1] */
    Ply plies[MAX_PLIES];
    Position line[MAX_PLIES + 1];
    unsigned takebacks;
    bool just_rewound; /* no move has followed the last takeback */

    /* By seat */
    EntryCounts taken;                  /* entries replayed, with or without effect */
    unsigned open[OFFER_KIND_COUNT][2]; /* the number of its open offer, or 0 */
    unsigned rewound[2]; /* the number of its entry that last granted a takeback, or 0 */
    unsigned remarks[2];
    unsigned offers[2];
} Game;

void game_start(Game *game, const Header *header);

/* Whether the entry is legal for an author who had seen exactly this game, and if not why. */
bool entry_check(const Game *game, const Entry *entry, Error *error);

/* Fills in the value of an entry that follows from the game: the offer that it answers, the ply
 * that it would go back to, or for a pause without an end, all the leave that is left. */
void entry_complete(const Game *game, Entry *entry);

/* Takes in an entry that was legal for its author. Returns false, having only counted it, if it
 * lost a crossing: something that the author had not seen has made it void. */
bool game_take(Game *game, const Entry *entry);

/* Winds the board back to an earlier ply, as it stood while the game went on. */
void game_rewind(Game *game, unsigned ply);

/* Puts an organiser's decision, if there is one, in place of whatever the game had come to. */
void game_rule(Game *game, Score score, Time time);
Score game_score(const Game *game);

const Position *game_position(const Game *game);

/* How many entries have been replayed. */
unsigned game_entries(const Game *game);

/* Finished or declined. */
bool game_is_over(const Game *game);

bool game_is_won_on_time(const Game *game);

/* The side to move; NOBODY once the match is over. */
Side game_turn(const Game *game);

bool game_may_move(const Game *game, Side seat);

/* Whether the match waits for this seat: to move, or to answer an invitation or an offer. */
bool game_awaits(const Game *game, Side seat);

bool game_has_offer_for(const Game *game, Side seat);

/* The ply that a takeback for this seat goes back to: before its last move that was no pass.
 * False where it has made none. */
bool game_takeback_ply(const Game *game, Side seat, unsigned *ply);

/* The last ply that a player chose; NULL where there is none. */
const Ply *game_last_played(const Game *game);

/* The series, with this game's result once it has one. */
Series game_series(const Game *game);

/* Whether the game is finished, and its series is not. */
bool game_has_next_game(const Game *game);

/* When the time of the side to move runs out; 0 where no clock runs. */
Time game_deadline(const Game *game);

/* Whether a claim on the side to move must wait for an ENTRY_OVERDUE. */
bool game_awaits_overdue(const Game *game);
#define OVERDUE_MESSAGE "the organiser's device has not confirmed that the time has run out"

/* When the leave that is running ends; 0 where the game is not paused. */
Time game_paused_until(const Game *game, Time now);

/* The names that scripts see. Only the first can be "paused". */
const char *game_phase_name(const Game *game, Time now);
const char *phase_name(Phase phase);
const char *reason_name(Reason reason);

#endif

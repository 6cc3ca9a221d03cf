/* An event's results and standings, from its signed games and the organiser's decisions alone. */
#ifndef CORE_EVENT_CROSSTABLE_H
#define CORE_EVENT_CROSSTABLE_H

#include "core/event/event.h"
#include "core/protocol/signed_match.h"

/* One game of the event. */
typedef struct {
    Pairing pairing;
    Score decided;   /* by a ruling, or else by a withdrawal; it overrides `played` */
    bool is_forfeit; /* a withdrawal decided it */
    Score played;    /* SCORE_NONE while the game goes on, or is disputed */
    bool is_disputed;
    bool is_annulled; /* a player is left out of the standings, so it counts for nobody there */
} Fixture;

typedef struct {
    unsigned player, rank; /* those with equal points and tiebreak share a rank */
    unsigned played;       /* games with a score, however they came by it */
    double points;
    double tiebreak; /* Sonneborn-Berger */
} Placing;

typedef struct {
    Fixture games[MAX_GAMES];
    unsigned game_count, rounds;
    Placing placings[MAX_ENTRANTS]; /* the best first */
    unsigned placing_count;
    bool is_left_out[MAX_ENTRANTS]; /* they left with fewer than half of their games finished */
} Crosstable;

/* To make a table: start it, note each game that there is a copy of, and then count. */
void crosstable_start(Crosstable *table, const Event *event);
void fixture_note(Fixture *fixture, const SignedMatch *copy, bool is_forked);
void crosstable_count(Crosstable *table, const Event *event);

Score fixture_score(const Fixture *fixture);

/* The player's seat in it; or NOBODY. */
Side fixture_seat(const Fixture *fixture, unsigned player);

double score_points(Score score, Side seat);

/* "1-0", "0-1", "draw" or "0-0"; empty for none. */
const char *score_name(Score score);

/* How many games count in the standings. */
unsigned crosstable_count_games(const Crosstable *table);

/* How many games of the rounds up to that one have no score yet. */
unsigned crosstable_count_open(const Crosstable *table, unsigned round);

/* A bit for each round in which the player's game has been played out. That is the value of a
 * DECISION_WITHDRAW made now. */
int64_t crosstable_rounds_played(const Crosstable *table, unsigned player);

#endif

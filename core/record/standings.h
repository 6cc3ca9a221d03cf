/* Results and ratings, derived from finished matches. Players are known by their names, in any
 * letter case. */
#ifndef CORE_RECORD_STANDINGS_H
#define CORE_RECORD_STANDINGS_H

#include "core/match/game.h"

enum { FIRST_RATING = 1500, RATING_STEP = 32 }; /* Elo's K */

typedef struct {
    unsigned won, lost, drawn;
} Record;

typedef struct {
    const char *key, *name;
    Record record;
    double rating;
} Standing;

typedef struct {
    const char *keys[2], *names[2];
    Record record; /* of the first against the second */
} Rivalry;

typedef struct {
    char *text; /* owns the four below */
    const char *keys[2], *names[2];
    Side winner;
    Time ended;
    char id[ID_SIZE];
} Result;

/* Start from {0} and end with standings_release. */
typedef struct {
    Result *results;
    size_t count, capacity;
    unsigned wins[3]; /* by side; NOBODY's are the draws */

    /* After standings_rank */
    Standing *players; /* the highest rated first */
    size_t player_count;
    Rivalry *rivalries;
    size_t rivalry_count;
} Standings;

/* The match is finished. */
bool standings_add(Standings *standings, const char *id, const Header *header, const Game *game,
                   Error *error);

/* Rates the results in the order in which they ended. */
bool standings_rank(Standings *standings, Error *error);
void standings_release(Standings *standings);

#endif

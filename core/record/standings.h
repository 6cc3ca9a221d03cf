/* Results and ratings, derived from finished matches. Players are known by their names, in any
 * letter case. */
#ifndef CORE_RECORD_STANDINGS_H
#define CORE_RECORD_STANDINGS_H

#include "core/match/game.h"

enum { FIRST_RATING = 1500, RATING_STEP = 32 }; /* Elo's K */

typedef struct {
    unsigned won, lost, drawn;
} Record;

void record_note(Record *record, Side seat, Side winner);

static inline unsigned record_games(Record record) {
    return record.won + record.lost + record.drawn;
}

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
    char game[ID_SIZE]; /* a hash of its start, moves and winner */
    bool is_imported;
    bool is_chosen; /* else it counts only towards the ratings */
} Result;

/* Start from {0} and end with standings_release. */
typedef struct {
    Result *results;
    size_t count, capacity;

    /* After standings_rank, of the chosen results */
    unsigned games;
    unsigned wins[3];  /* by side; NOBODY's are the draws */
    Standing *players; /* the highest rated first */
    size_t player_count;
    Rivalry *rivalries;
    size_t rivalry_count;
} Standings;

/* `result` lacks only its names. */
void standings_add(Standings *standings, Result result, const Header *header);

/* Drops each imported copy of another result, and rates the rest in the order in which they ended.
 */
void standings_rank(Standings *standings);
void standings_release(Standings *standings);

#endif

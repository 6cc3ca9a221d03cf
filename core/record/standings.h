/* Results and ratings, derived from finished matches.  */
#ifndef CORE_RECORD_STANDINGS_H
#define CORE_RECORD_STANDINGS_H

#include "core/base/names.h"
#include "core/match/game.h"

enum { FIRST_RATING = 1500, RATING_STEP = 32 }; /* Elo's K */

typedef struct {
    unsigned won, lost, drawn;
} Record;

/* Counts one game for the player in `seat`. */
void record_note(Record *record, Side seat, Side winner);

typedef struct {
    const char *key;  /* the same for all the games of one person, and for nobody else's */
    const char *name; /* as it is spelt */
} PlayerName;

/* A player's record against all others, or against one. */
typedef struct {
    PlayerName player; /* as in the first of these games */
    PlayerName rival;  /* both strings are empty for all others */
    Record record;
    double rating;
} Standing;

typedef struct {
    Standing *items;
    size_t count;
    void *index; /* a tsearch tree of the items, while standings_rank runs */
} StandingList;

/* One finished match. */
typedef struct {
    PlayerName players[2];
    const char
        *written[2]; /* their names in the match, folded, by which an imported copy is known */
    Side winner;
    Time ended;
    char id[ID_SIZE];
    char game[ID_SIZE]; /* a hash of its start, moves and winner */
    bool is_imported;
    bool has_moves; /* else it changes no rating */
    bool is_chosen; /* else it counts only towards the ratings */
} Result;

/* Start from {0} and end with standings_release. */
typedef struct {
    Result *items;
    size_t count, capacity;
    Names strings; /* owns the players' keys and names */

    /* After standings_rank, of the chosen results */
    unsigned games;
    unsigned wins[3];       /* by side; NOBODY's are the draws */
    StandingList players;   /* the highest rated first */
    StandingList rivalries; /* each pair once, in the order of their keys */
} Standings;

/* Copies the result's players, and takes the written names from the header. */
void standings_add(Standings *standings, Result result, const Header *header);

/* Leaves out each imported copy of another result, and rates the rest in the order in which they
 * ended. Call it once, after the last standings_add. */
void standings_rank(Standings *standings);

void standings_release(Standings *standings);
#define RELEASE_Standings standings_release

#endif

/* The pairings of a round robin, by the Berger tables. */
#ifndef CORE_EVENT_BERGER_H
#define CORE_EVENT_BERGER_H

#include <stdbool.h>

enum { MIN_ENTRANTS = 2, MAX_ENTRANTS = 20, MAX_GAMES = MAX_ENTRANTS * (MAX_ENTRANTS - 1) };

typedef struct {
    unsigned round;      /* from 1 */
    unsigned players[2]; /* from 0, White first */
} Pairing;

/* Fills them in round by round, and returns how many they are. Of an odd number of players, one
 * rests in each round. A double round robin goes through the table again with colours swapped. */
unsigned berger_pairings(unsigned players, bool is_double, Pairing pairings[static MAX_GAMES]);

#endif

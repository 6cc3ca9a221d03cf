/* A match is a header and two chains of entries, one written by each seat. Chains only grow, and
 * replay takes their entries in a fixed order, so two copies with the same entries agree however
 * those entries arrived. */
#ifndef CORE_MATCH_MATCH_H
#define CORE_MATCH_MATCH_H

#include "core/match/game.h"

typedef struct {
    Entry *entries; /* owns the entries' remarks too */
    unsigned length;
    size_t capacity;
} Chain;

/* Start from `Match match = {.header = header}` and end with match_release. */
typedef struct {
    Header header;
    Chain chains[2];
} Match;

void match_release(Match *match);

bool counts_equal(EntryCounts a, EntryCounts b);
EntryCounts counts_max(EntryCounts a, EntryCounts b);
/* Whether `a` has an entry of either seat that `b` lacks. */
bool counts_exceed(EntryCounts a, EntryCounts b);

EntryCounts match_counts(const Match *match);

/* The entry together with all that its author had seen. */
EntryCounts entry_counts(const Entry *entry);

/* A seat's entry. `number` is from 1 to the chain's length. Valid until the chain next grows. */
const Entry *match_entry(const Match *match, Side seat, unsigned number);

/* How many of the seat's entries the other seat had seen when it last wrote. */
unsigned match_count_seen(const Match *match, Side seat);

/* The time of the last entry, or of the start. */
Time match_last_change(const Match *match);

/* Copies an entry to the end of its seat's chain. The first checks only the entry's number, and the
 * second nothing. */
bool match_append(Match *match, const Entry *entry, Error *error);
void match_add(Match *match, Entry entry);

/* Adds a new entry after everything in `game`, if it is legal, and updates `game`, which must
 * include the seat's whole chain. Fills in the entry's number, what it has seen and its value. */
bool match_act(Match *match, Game *game, Entry entry, Error *error);

/* The entry that replay takes after `done`, within `limit`; NULL at the end. */
const Entry *match_next(const Match *match, EntryCounts done, EntryCounts limit);

/* The entry that replay takes last within `limit`; NULL where there is none. */
const Entry *match_last_entry(const Match *match, EntryCounts limit);

/* Replays all of an unchecked match, judging each entry by what its author had seen. */
bool match_check(const Match *match, Game *game, Error *error);

/* Replays a checked match as far as `limit`. */
void match_replay(const Match *match, EntryCounts limit, Game *game);

#endif

/* The referee, who keeps the true times. It decodes what is on the channel, and believes nothing
 * that a store has noted about delivery or clocks.
 *
 * A player is charged for each hour, outside leave, in which their turn could be fetched or had
 * been, until their answer first reached the channel. White has the first move. */
#ifndef TESTS_UNIT_SIM_REFEREE_H
#define TESTS_UNIT_SIM_REFEREE_H

#include "tests/unit/sim_channel.h"

/* A run of one seat's entries that lies on the channel. */
typedef struct {
    Side seat;
    unsigned first, last;
    Time expires;
} Parcel;

/* Start from {start, control} and end with referee_release. */
typedef struct {
    Time start;
    TimeControl control;
    Match log; /* every entry that has ever been sent */
    struct {
        Time *items; /* when each of them was first sent */
        size_t count, capacity;
    } sent[2];
    struct {
        Parcel *items;
        size_t count, capacity;
    } parcels;
    EntryCounts held; /* the most of each seat's entries that its opponent has ever had */
    struct {
        EntryCounts *items; /* for each hour: how many of them the opponent could have had */
        size_t count, capacity;
    } hours;
} Referee;

void referee_release(Referee *referee);

/* Watching */

/* Call it after anything that may have changed the channel. */
void referee_look(Referee *referee, Channel *channel);

/* Notes the entries in a code that goes past the channel, straight into a store. */
void referee_see_code(Referee *referee, const char *text);

/* Notes that the seat's opponent has `count` of its entries, and is to be charged as if they could
 * have had them from `since` on. */
void referee_note_held(Referee *referee, Side seat, unsigned count, Time since);

void referee_end_hour(Referee *referee);

/* Judging */

/* The seat's first entry in `copy` for whose number another has been sent; or NULL. */
const Entry *referee_find_fork(const Referee *referee, const Match *copy, Side seat);

/* Whether the opponent has, or can fetch, all that the seat has ever sent. */
bool referee_can_reach_all(const Referee *referee, Side seat);

/* When the seat's entry with that number was first sent; TIME_MAX if it never was. */
Time referee_sent_at(const Referee *referee, Side seat, unsigned number);

/* These are about the turn that a claim would win on. They need only its seat, its time, and how
 * many entries it has seen. */

/* Whether the player had had their time and the day of grace, by the leave that the claimant knew
 * of. Whether they have answered is another matter, since a claimant cannot always know it. */
bool referee_allows_claim(const Referee *referee, const Entry *claim);
bool referee_has_answer(const Referee *referee, const Entry *claim);

typedef enum {
    IN_TIME,
    SIGNED_IN_TIME, /* but the move was stuck in the player's own store until it was too late */
    OUT_OF_TIME
} Timing;

/* How the player stood, whose store took the claim for good at `accepted`. */
Timing referee_judge_loser(const Referee *referee, const Entry *claim, Time accepted);

/* Whether an answer had been sent before the claim was made. */
bool referee_has_missed_answer(const Referee *referee, const Entry *claim);

#endif

/* A match's clocks, and the leave that stops them. Times are seconds since 1970, so time zones do
 * not matter. The times come from the players' own machines, and may be wrong. */
#ifndef CORE_MATCH_CLOCK_H
#define CORE_MATCH_CLOCK_H

#include "core/base/timestamp.h"
#include "core/rules/rules.h"

/* A win on time can be claimed this long after the deadline, so that a move in the post arrives. */
#define CLAIM_GRACE DAY

/* How far two honest machines' clocks may differ. */
#define CLOCK_TOLERANCE HOUR

enum { MAX_PAUSES = 20 }; /* for each seat */

typedef struct {
    Time time; /* for each move, or the bank to start with; 0 for no clock */
    bool banked;
    Time increment;
} TimeControl;

/* The text form is "3d" or "10d+1d", and empty for no clock. */
bool control_parse(const char *text, TimeControl *control);
const char *control_format(TimeControl control);
/* A time in which the clocks stand still. */
typedef struct {
    Time from, until;
    Side seat; /* who booked it; NOBODY for the time that a resumption spent in the post */
} Leave;

typedef struct {
    TimeControl control;
    Time bank[2]; /* what each seat has when its turn begins */
    Time started; /* when this turn began */
    Time floor;   /* no turn begins before this, whatever its move is dated */

    Time allowance[2]; /* leave not yet booked */
    struct {
        Leave items[4 * MAX_PAUSES]; /* by their start; two seats' may overlap */
        unsigned count;
    } leaves;
} Clock;

/* Begins a turn afresh, charging nobody. */
void clock_restart(Clock *clock, Time now);

/* Ends the seat's turn and begins the next. A late move leaves the bank empty, not in debt. */
void clock_press(Clock *clock, Side seat, Time now);

/* When the time of the seat to move runs out, and how much it has left, which is never below 0. */
Time clock_deadline(const Clock *clock, Side seat);
Time clock_left(const Clock *clock, Side seat, Time now);

/* When the seat's leave ends, or with NOBODY all leave; 0 where none is running. */
Time clock_paused_until(const Clock *clock, Side seat, Time now);

/* Whether a player's leave overlaps that time. */
bool clock_has_leave(const Clock *clock, Time from, Time until);
unsigned clock_pause_count(const Clock *clock, Side seat);

/* Books leave. The caller has checked the allowance and the number of pauses. */
void clock_pause(Clock *clock, Leave leave);

/* Ends the seat's leave, and gives back what it has not used. */
void clock_resume(Clock *clock, Side seat, Time now);

#endif

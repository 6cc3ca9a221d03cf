#include "core/match/clock.h"

#include <stdio.h>
#include <string.h>

#include "core/base/scan.h"
#include "core/base/timestamp.h"

bool control_parse(const char *text, TimeControl *control) {
    *control = (TimeControl){0};
    text += strspn(text, " ");
    if (!scan_span(&text, &control->time) || control->time == 0)
        return false;
    text += strspn(text, " ");
    control->banked = scan_text(&text, "+");
    return control->banked ? parse_span(text, &control->increment) : *text == '\0';
}

TimeText control_text(TimeControl control) {
    TimeText out = {""};
    if (control.time)
        snprintf(out.text, sizeof out.text, "%.8s%s%.8s", span_text(control.time).text,
                 control.banked ? "+" : "",
                 control.banked ? span_text(control.increment).text : "");
    return out;
}

Clock clock_new(TimeControl control, Time allowance, Time created) {
    return (Clock){
        .control = control,
        .bank = {control.time, control.time},
        .started = created,
        .floor = created,
        .allowance = {allowance, allowance},
    };
}

void clock_restart(Clock *clock, Time now) {
    clock->started = time_max(now, clock->floor);
}

void clock_press(Clock *clock, Side seat, Time now) {
    /* A move dated far ahead lifts the floor only to its deadline, so the clocks recover. */
    Time credible = time_min(now, clock_deadline(clock, seat));
    if (clock->control.banked)
        clock->bank[seat] = clock_left(clock, seat, now) + clock->control.increment;
    clock_restart(clock, now);
    clock->floor = time_max(clock->floor, credible);
}

Time clock_deadline(const Clock *clock, Side seat) {
    Time at = clock->started, left = clock->bank[seat];
    for (unsigned i = 0; i < clock->leave_count && clock->leaves[i].from < at + left; i++) {
        left -= time_max(clock->leaves[i].from - at, 0);
        at = time_max(at, clock->leaves[i].until);
    }
    return time_min(at + left, TIME_MAX);
}

Time clock_left(const Clock *clock, Side seat, Time now) {
    Time at = clock->started, used = 0;
    for (unsigned i = 0; i < clock->leave_count && clock->leaves[i].from < now; i++) {
        used += time_max(clock->leaves[i].from - at, 0);
        at = time_max(at, clock->leaves[i].until);
    }
    return time_max(clock->bank[seat] - used - time_max(now - at, 0), 0);
}

Time clock_paused_until(const Clock *clock, Side seat, Time now) {
    Time until = now;
    for (unsigned i = 0; i < clock->leave_count; i++) {
        const Leave *leave = &clock->leaves[i];
        if (leave->seat != NOBODY &&
            (seat == NOBODY ? leave->from <= until + CLOCK_TOLERANCE : leave->seat == seat))
            until = time_max(until, leave->until > leave->from ? leave->until : 0);
    }
    return until > now ? until : 0;
}

bool clock_has_leave(const Clock *clock, Time from, Time until) {
    for (unsigned i = 0; i < clock->leave_count; i++)
        if (clock->leaves[i].seat != NOBODY && clock->leaves[i].from < until &&
            clock->leaves[i].until > from)
            return true;
    return false;
}

unsigned clock_pause_count(const Clock *clock, Side seat) {
    unsigned count = 0;
    for (unsigned i = 0; i < clock->leave_count; i++)
        count += clock->leaves[i].seat == seat;
    return count;
}

void clock_pause(Clock *clock, Leave leave) {
    unsigned place = clock->leave_count++;
    for (; place > 0 && clock->leaves[place - 1].from > leave.from; place--)
        clock->leaves[place] = clock->leaves[place - 1];
    clock->leaves[place] = leave;
    if (leave.seat != NOBODY)
        clock->allowance[leave.seat] -= leave.until - leave.from;
}

void clock_resume(Clock *clock, Side seat, Time now) {
    for (unsigned i = 0; i < clock->leave_count; i++) {
        Leave *leave = &clock->leaves[i];
        Time end = time_max(now, leave->from);
        if (leave->seat == seat && leave->until > end) {
            clock->allowance[seat] += leave->until - end;
            leave->until = end;
        }
    }
}

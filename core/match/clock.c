#include "core/match/clock.h"

bool control_parse(const char *text, TimeControl *control) {
    *control = (TimeControl){0};
    text += strspn(text, " ");
    if (!scan_span(&text, &control->time) || control->time == 0)
        return false;
    text += strspn(text, " ");
    control->banked = scan_text(&text, "+");
    return control->banked ? parse_span(text, &control->increment) : *text == '\0';
}

static const char *span_text(Time span) {
    return span % DAY ? formatted("%dh", (int)(span / HOUR)) : formatted("%dd", (int)(span / DAY));
}

const char *control_format(TimeControl control) {
    if (!control.time)
        return "";
    const char *time = span_text(control.time);
    return control.banked ? formatted("%s+%s", time, span_text(control.increment)) : time;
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
    FOR_EACH (leave, &clock->leaves)
        if (leave->from < at + left) {
            left -= time_max(leave->from - at, 0);
            at = time_max(at, leave->until);
        }
    return time_min(at + left, TIME_MAX);
}

Time clock_left(const Clock *clock, Side seat, Time now) {
    Time at = clock->started, left = clock->bank[seat];
    FOR_EACH (leave, &clock->leaves)
        if (leave->from < now) {
            left -= time_max(leave->from - at, 0);
            at = time_max(at, leave->until);
        }
    return time_max(left - time_max(now - at, 0), 0);
}

Time clock_paused_until(const Clock *clock, Side seat, Time now) {
    Time until = now;
    FOR_EACH (leave, &clock->leaves) {
        bool counts = seat == NOBODY ? leave->from <= until + CLOCK_TOLERANCE : leave->seat == seat;
        if (counts && leave->seat != NOBODY && leave->until > leave->from)
            until = time_max(until, leave->until);
    }
    return until > now ? until : 0;
}

bool clock_has_leave(const Clock *clock, Time from, Time until) {
    FOR_EACH (leave, &clock->leaves)
        if (leave->seat != NOBODY && leave->from < until && leave->until > from)
            return true;
    return false;
}

unsigned clock_pause_count(const Clock *clock, Side seat) {
    unsigned count = 0;
    FOR_EACH (leave, &clock->leaves)
        count += leave->seat == seat;
    return count;
}

void clock_pause(Clock *clock, Leave leave) {
    Leave *first = clock->leaves.items, *place = first + clock->leaves.count++;
    for (; place > first && place[-1].from > leave.from; place--)
        *place = place[-1];
    *place = leave;
    if (leave.seat != NOBODY)
        clock->allowance[leave.seat] -= leave.until - leave.from;
}

void clock_resume(Clock *clock, Side seat, Time now) {
    FOR_EACH (leave, &clock->leaves) {
        Time end = time_max(now, leave->from);
        if (leave->seat == seat && leave->until > end) {
            clock->allowance[seat] += leave->until - end;
            leave->until = end;
        }
    }
}

/* Lengths of time as people type them: "3d", "3 days", "1d12h", "1.5 days", "two weeks", "30s".
 * Options, settings and guests' mails all read them here. The scan_ functions follow scan.h. */
#ifndef CORE_BASE_DURATION_H
#define CORE_BASE_DURATION_H

#include "core/base/timestamp.h"

typedef enum {
    IN_MILLISECONDS = 1,
    IN_SECONDS = 1000 * IN_MILLISECONDS,
    IN_MINUTES = 60 * IN_SECONDS,
    IN_HOURS = 60 * IN_MINUTES,
    IN_DAYS = 24 * IN_HOURS,
} DurationUnit;

/* All of `text` as a whole number of that unit, from 0 to `max`. A bare number counts that unit. */
bool parse_duration(const char *text, DurationUnit unit, int64_t max, int64_t *count);

/* A span is whole hours, of at most a year. So "1m" is none, whether it meant a minute or a month.
 * Its parts may stand apart, as in "1 week and 2 days". */
bool scan_span(const char **cursor, Time *span);
bool parse_span(const char *text, Time *span);

/* For a list of spans, in which "1d 6h" is two and "1d6h" is one. Moves past what parts it from the
 * next. */
bool scan_listed_span(const char **cursor, Time *span);

/* "3d" or "36h". */
TimeText span_text(Time span);

#endif

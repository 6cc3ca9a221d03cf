/* Moments and lengths of time, and their text forms. The core is told the time and never asks the
 * system for it. */
#ifndef CORE_BASE_TIMESTAMP_H
#define CORE_BASE_TIMESTAMP_H

#include "core/base/scan.h"

/* Seconds since 1970 in UTC, from 0 to TIME_MAX; or a span of seconds. */
typedef int64_t Time;

#define MINUTE ((Time)60)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define TIME_MAX ((Time)253402300799) /* the end of the year 9999 */

typedef struct {
    char text[40];
} TimeText;

/* "2026-03-01T09:30:00Z" */
TimeText timestamp_text(Time time);

/* Takes only what timestamp_text writes. */
bool timestamp_parse(const char *text, Time *time);

static inline Time time_min(Time a, Time b) {
    return a < b ? a : b;
}

static inline Time time_max(Time a, Time b) {
    return a > b ? a : b;
}

/* Lengths of time as people type them: "3d", "3 days", "1d12h", "1.5 days", "two weeks", "30s".
 * Options, settings and guests' mails all read them here. The scan_ functions follow scan.h. */

typedef enum {
    IN_MILLISECONDS = 1,
    IN_SECONDS = 1000 * IN_MILLISECONDS,
    IN_MINUTES = 60 * IN_SECONDS,
    IN_HOURS = 60 * IN_MINUTES,
    IN_DAYS = 24 * IN_HOURS,
} DurationUnit;

/* All of `text` as a whole number of that unit, from 0 to `max`. A bare number counts that unit. */
bool parse_duration(const char *text, DurationUnit unit, int64_t max, int64_t *count);

/* A span is a whole number of hours, up to a year. So "1m" is refused, whether it meant a minute or
 * a month. The parts of a span may stand apart, as in "1 week and 2 days". */
bool scan_span(const char **cursor, Time *span);
bool parse_span(const char *text, Time *span);

/* Reads one span of a list, and the separator after it. There "1d 6h" is two spans, and "1d6h" is
 * one. */
bool scan_listed_span(const char **cursor, Time *span);

#endif

/* Moments in time, and their RFC 3339 form. The core is told the time and never asks for it. */
#ifndef CORE_BASE_TIMESTAMP_H
#define CORE_BASE_TIMESTAMP_H

#include <stdbool.h>
#include <stdint.h>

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

#endif

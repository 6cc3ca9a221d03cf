#include "core/base/timestamp.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "core/base/scan.h"

TimeText timestamp_text(Time time) {
    TimeText out = {""};
    time_t seconds = (time_t)(time < TIME_MAX ? time : TIME_MAX);
    struct tm parts;
    if (gmtime_r(&seconds, &parts))
        strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return out;
}

static bool scan_part(const char **cursor, const char *end, int *part) {
    int64_t number;
    if (!scan_field(cursor, 9999, end, &number))
        return false;
    *part = (int)number;
    return true;
}

bool timestamp_parse(const char *text, Time *time) {
    struct tm parts = {0};
    const char *cursor = text;
    if (!scan_part(&cursor, "-", &parts.tm_year) || !scan_part(&cursor, "-", &parts.tm_mon) ||
        !scan_part(&cursor, "T", &parts.tm_mday) || !scan_part(&cursor, ":", &parts.tm_hour) ||
        !scan_part(&cursor, ":", &parts.tm_min) || !scan_part(&cursor, "Z", &parts.tm_sec))
        return false;
    parts.tm_year -= 1900;
    parts.tm_mon -= 1;
    *time = timegm(&parts);
    /* timegm takes 31 February; writing the result back shows that it did. */
    return *time >= 0 && strcmp(timestamp_text(*time).text, text) == 0;
}

bool scan_span(const char **cursor, Time *span) {
    const char *at = *cursor;
    int64_t count;
    if (!scan_number(&at, INT32_MAX, &count))
        return false;
    Time unit = scan_word(&at, "d") ? DAY : scan_word(&at, "h") ? HOUR : 0;
    if (unit == 0 || count * unit > 365 * DAY)
        return false;
    *cursor = at;
    *span = count * unit;
    return true;
}

TimeText span_text(Time span) {
    TimeText out;
    snprintf(out.text, sizeof out.text, "%d%c", (int)(span / (span % DAY ? HOUR : DAY)),
             span % DAY ? 'h' : 'd');
    return out;
}

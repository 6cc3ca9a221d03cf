#include "core/base/timestamp.h"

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

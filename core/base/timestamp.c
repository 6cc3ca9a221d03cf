#include "core/base/timestamp.h"

#include <string.h>
#include <time.h>

#define TIMESTAMP_FORMAT "%Y-%m-%dT%H:%M:%SZ"

TimeText timestamp_text(Time time) {
    TimeText out = {""};
    time_t seconds = (time_t)(time < TIME_MAX ? time : TIME_MAX);
    struct tm parts;
    if (gmtime_r(&seconds, &parts))
        strftime(out.text, sizeof out.text, TIMESTAMP_FORMAT, &parts);
    return out;
}

bool timestamp_parse(const char *text, Time *time) {
    struct tm parts = {0};
    if (!strptime(text, TIMESTAMP_FORMAT, &parts))
        return false;
    *time = timegm(&parts);
    /* Those two calls also take "2026-2-31"; writing the result back shows that they did. */
    return *time >= 0 && strcmp(timestamp_text(*time).text, text) == 0;
}

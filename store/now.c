#include "store/now.h"

#include <sodium.h>
#include <time.h>

Time time_now(void) {
    return time_min(time_max(time(NULL), 0), TIME_MAX);
}

int64_t time_milliseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool time_parse_local(const char *text, Time *time) {
    struct tm parts = {.tm_isdst = -1};
    const char *rest = strptime(text, "%Y-%m-%d", &parts);
    if (rest && *rest)
        rest = strptime(rest + (*rest == 'T'), " %H:%M", &parts);
    int day = parts.tm_mday;
    *time = mktime(&parts);
    return rest && !*rest && *time > 0 && parts.tm_mday == day; /* mktime takes 31 February */
}

const char *seed_random(void) {
    unsigned char seed[crypto_sign_SEEDBYTES];
    randombytes_buf(seed, sizeof seed);
    return base64_text(seed, sizeof seed);
}

Id id_random(void) {
    return id_of(seed_random());
}

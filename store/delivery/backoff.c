#include "store/delivery/backoff.h"

#include <unistd.h>

typedef struct {
    Time began, length;
} Wait;

static Wait load(const Store *store, const char *key) {
    AUTO(Buffer) text = {0};
    Wait wait;
    (void)store_read(store, FILE_BACKOFF, key, &text, IGNORED);
    const char *at = buffer_text(&text);
    bool is_sound =
        scan_field(&at, TIME_MAX, " ", &wait.began) && scan_number(&at, DAY, &wait.length);
    return is_sound ? wait : (Wait){0};
}

Time backoff_left(const Store *store, const char *key) {
    Wait wait = load(store, key);
    Time now = time_now();
    /* A wait that begins in the future was noted under a wrong clock. */
    return now < wait.began ? 0 : time_max(wait.began + wait.length - now, 0);
}

static void start_wait(Store *store, const char *key, Time length) {
    const char *job = formatted("wait %s", key);
    if (!store_lock_job(store, job, 1, IGNORED))
        return;
    (void)store_write(store, FILE_BACKOFF, key,
                      formatted("%lld %lld\n", (long long)time_now(), (long long)length), IGNORED);
    store_unlock_job(store, job);
}

Time backoff_begin(Store *store, const char *key, Time asked) {
    Time length = asked ? asked : time_min(time_max(2 * load(store, key).length, MINUTE), HOUR);
    start_wait(store, key, length);
    return length;
}

/* Each poll adds to a debt of time, which runs out like any other wait. */
bool backoff_allows_poll(Store *store, const char *host) {
    enum { POLLS_AT_ONCE = 10, SECONDS_A_POLL = 15 };
    const char *key = formatted("polls %s", host);
    Time debt = backoff_left(store, key) + SECONDS_A_POLL;
    if (debt > (Time)POLLS_AT_ONCE * SECONDS_A_POLL)
        return false;
    start_wait(store, key, debt);
    return true;
}

void backoff_end(const Store *store, const char *key) {
    if (store_has(store, FILE_BACKOFF, key))
        (void)unlink(store_path(store, FILE_BACKOFF, key));
}

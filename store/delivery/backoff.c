#include "store/delivery/backoff.h"

#include <unistd.h>

#include "core/base/scan.h"
#include "store/cursor.h"

typedef struct {
    Time began, length;
} Wait;

/* The note is kept as a cursor, since it is as private and as safe to lose. */
static const char *source_of(const char *key) {
    return formatted("wait %s", key);
}

static Wait load(const Store *store, const char *key) {
    AUTO(Buffer) text = {0};
    Wait wait = {0};
    bool read = cursor_load(store, source_of(key), &text, IGNORED);
    const char *at = buffer_text(&text);
    read =
        read && scan_field(&at, TIME_MAX, " ", &wait.began) && scan_number(&at, DAY, &wait.length);
    return read ? wait : (Wait){0};
}

Time backoff_left(const Store *store, const char *key) {
    Wait wait = load(store, key);
    Time now = time_now();
    /* One from the future was noted under a wrong clock. */
    return now < wait.began ? 0 : time_max(wait.began + wait.length - now, 0);
}

static void save(Store *store, const char *key, Wait wait) {
    const char *source = source_of(key);
    AUTO(Buffer) text = {0};
    if (!store_lock_job(store, source, 1, IGNORED))
        return;
    buffer_printf(&text, "%lld %lld\n", (long long)wait.began, (long long)wait.length);
    (void)cursor_save(store, source, &text, IGNORED);
    store_unlock_job(store, source);
}

Time backoff_begin(Store *store, const char *key, Time asked) {
    Time length = asked ? asked : time_min(time_max(2 * load(store, key).length, MINUTE), HOUR);
    save(store, key, (Wait){time_now(), length});
    return length;
}

/* Each poll adds to a debt of time, which runs out like any other wait. */
bool backoff_allows_poll(Store *store, const char *host) {
    enum { POLLS_AT_ONCE = 10, SECONDS_A_POLL = 15 };
    const char *key = formatted("polls %s", host);
    Time debt = backoff_left(store, key) + SECONDS_A_POLL;
    if (debt > (Time)POLLS_AT_ONCE * SECONDS_A_POLL)
        return false;
    save(store, key, (Wait){time_now(), debt});
    return true;
}

void backoff_end(const Store *store, const char *key) {
    const char *path = cursor_path(store, source_of(key));
    if (!file_is_absent(path))
        (void)unlink(path);
}

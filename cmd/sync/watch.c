#include "cmd/sync/watch.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "cmd/sync/listener.h"
#include "cmd/sync/loop.h"

#define SHORTEST_PAUSE 2
#define FULL_ROUND (10 * MINUTE) /* after which every source is read, streams or not */
#define LOGIN_REST HOUR          /* providers lock an account that keeps failing to log in */

enum { RETRIES = 3 };

/* A wait that a clock which is set back cannot prolong. */
typedef struct {
    Time began, length;
} Timer;

static bool is_running(Timer timer, Time now) {
    return now >= timer.began && now < timer.began + timer.length;
}

typedef struct {
    App *app;
    Time interval;
    Timer tick, round;
    Time last_read[ROUTE_KIND_COUNT];
    Timer locked_out[ROUTE_KIND_COUNT];
    bool failing[ROUTE_KIND_COUNT], quiet; /* what lasts is reported once */

    Listeners listeners;
    Names topics;  /* to listen to */
    Names refused; /* topics that a relay would not show, and that would spoil a stream */
    unsigned owed; /* how many more tries a message that was announced is worth */
    Timer next_try;
} Watch;

/* The store is sound at every instant, so there is nothing to finish first. */
static void stop(int number) {
    (void)number;
    _exit(STATUS_DONE);
}

/* A file that is being edited may be unsound for a moment, and the old settings then stay. */
static void reload_settings(Watch *watch) {
    App *app = watch->app;
    Settings fresh = {0};
    if (!settings_load(&app->store, &fresh, IGNORED) ||
        strcmp(settings_hash(&fresh).text, settings_hash(&app->settings).text) == 0) {
        settings_release(&fresh);
        return;
    }
    fresh.longest_wait = app->settings.longest_wait;
    settings_release(&app->settings);
    app->settings = fresh;
    memset(watch->locked_out, 0, sizeof watch->locked_out);
    watch->round = (Timer){0};
    watch->quiet = false;
}

static bool has_announced_message(const Watch *watch, Time now) {
    return watch->owed > 0 && !is_running(watch->next_try, now);
}

static bool is_to_read(const Watch *watch, RouteKind kind, Time now) {
    Time pause = watch->interval ? watch->interval : route_types[kind].poll_seconds;
    bool has_rested = !is_running((Timer){watch->last_read[kind], pause}, now);
    if (route_types[kind].target != TARGET_TOPIC)
        return has_rested;
    return has_announced_message(watch, now) ||
           (watch->interval && has_rested && !listeners_are_all_running(&watch->listeners));
}

static void plan(Watch *watch, Sync *sync, Time now) {
    *sync = (Sync){watch->app, .backs_off = true, .quiet = watch->quiet};
    sync->is_partial = is_running(watch->round, now);
    if (!sync->is_partial)
        watch->round = (Timer){now, FULL_ROUND};
    for (RouteKind kind = 0; kind < ROUTE_KIND_COUNT; kind++) {
        sync->skips_hosts[kind] = is_running(watch->locked_out[kind], now);
        sync->skips_reading[kind] =
            sync->skips_hosts[kind] || (sync->is_partial && !is_to_read(watch, kind, now));
    }
}

static void note_topics(Watch *watch, const Sync *sync, const Host *host) {
    bool has_answered = !sync->skips_reading[host->kind] && sync_count_read(sync, host) > 0;
    for (size_t i = 0; i < host->sources.count; i++) {
        const char *spec = host->sources.items[i];
        if (has_answered && !names_contain(&sync->read, spec))
            names_include(&watch->refused, spec);
        if (!names_contain(&watch->refused, spec))
            names_add(&watch->topics, spec);
    }
}

static void note_host(Watch *watch, const Sync *sync, const Host *host, Time now) {
    if (host->refused_login) {
        watch->locked_out[host->kind] = (Timer){now, LOGIN_REST};
        app_warn(watch->app, "the login was refused, and is not tried for an hour or until a "
                             "setting changes");
    }
    if (!sync->skips_reading[host->kind])
        watch->failing[host->kind] |= sync_count_read(sync, host) < host->sources.count;
    if (route_types[host->kind].target == TARGET_TOPIC)
        note_topics(watch, sync, host);
}

static bool note_pass(Watch *watch, const Sync *sync, Time now) {
    bool ok = true;
    for (RouteKind kind = 0; kind < ROUTE_KIND_COUNT; kind++)
        if (!sync->skips_reading[kind]) {
            watch->last_read[kind] = now;
            watch->failing[kind] = false;
        }
    names_release(&watch->topics);
    if (!sync->skips_reading[ROUTE_NTFY])
        names_release(&watch->refused);
    for (size_t i = 0; ok && i < sync->hosts.count; i++) {
        note_host(watch, sync, &sync->hosts.items[i], now);
        ok = true;
    }
    watch->quiet = watch->app->status >= STATUS_UNDELIVERED;
    for (RouteKind kind = 0; kind < ROUTE_KIND_COUNT; kind++)
        watch->quiet |= watch->failing[kind];
    if (!sync->skips_reading[ROUTE_NTFY] && watch->owed > 0) {
        watch->owed = watch->failing[ROUTE_NTFY] ? watch->owed - 1 : 0;
        watch->next_try = (Timer){now, 5 * time_max(watch->next_try.length, 1)};
    }
    return ok;
}

static void complain_once(App *app, const Sync *sync) {
    if (!sync->quiet)
        app_complain(app);
    app_raise(app, STATUS_STORE);
}

static void sync_next(Watch *watch) {
    STRING_SCOPE;
    App *app = watch->app;
    Time now = time_now();
    Sync sync;
    reload_settings(watch);
    plan(watch, &sync, now);
    app->status = STATUS_DONE;
    if (!loop_sync(&sync))
        complain_once(app, &sync);
    if (!note_pass(watch, &sync, now))
        complain_once(app, &sync);
    app_flush(app);
    sync_release(&sync);
    watch->tick = (Timer){time_now(), watch->interval ? watch->interval : SHORTEST_PAUSE};
}

static void wait_for_cause(Watch *watch) {
    const struct timespec gathering = {.tv_nsec = 250000000}; /* so that a burst is one poll */
    while (is_running(watch->tick, time_now()) && !has_announced_message(watch, time_now())) {
        listeners_update(&watch->listeners, &watch->topics);
        if (!listeners_wait(&watch->listeners))
            continue;
        nanosleep(&gathering, NULL);
        watch->owed = 1 + RETRIES;
        watch->next_try = (Timer){0};
    }
}

_Noreturn void watch_run(App *app, Time interval) {
    Watch watch = {app, interval, .listeners.app = app};
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    if (isatty(STDERR_FILENO))
        app_warn(app, "watching for turns; Ctrl-C ends it");
    for (;;) {
        sync_next(&watch);
        wait_for_cause(&watch);
    }
}

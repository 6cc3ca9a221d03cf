#include "cmd/sync/watch.h"

#include <poll.h>
#include <signal.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#include "cmd/sync/loop.h"
#include "cmd/sync/process.h"
#include "cmd/transport/post.h"

/* Processes that each hold one request open at a relay, and say when a new message has come there.
 * They take nothing in, so all that sync knows about reading a relay stays in one place. */

enum { MAX_LISTENERS = 16 }; /* the topics beyond are only polled */

typedef struct {
    Id topics; /* a hash; empty where this place is free */
    bool wanted;
    pid_t pid; /* 0 while it rests */
    int fd;
    Time changed;  /* when it started, or ended */
    Time rest;     /* before it is started again */
    bool is_sound; /* it has brought news, or follows an outage: its end is no sign of a refusal */
} Listener;

/* Start with `app`. They end with this process. */
typedef struct {
    App *app;
    Listener items[MAX_LISTENERS];
} Listeners;

/* A relay that cannot be reached is tried again soon, since that costs it nothing. */
#define LONGEST_REST (15 * MINUTE)
#define REST_WHILE_UNREACHED 30

enum { REACHED, UNREACHED }; /* a listener's exit status */

/* In the child */

typedef struct {
    pid_t parent;
    int fd;
} Bell;

static bool ring(void *context, bool has_news) {
    const Bell *bell = context;
    return getppid() == bell->parent && (!has_news || stream_write(bell->fd, "!", 1));
}

_Noreturn static void listen_and_exit(App *app, Topics topics, Bell bell) {
    Post post = {&app->store, &app->settings};
    Outcome outcome = {0};
    (void)post_listen(&post, &(Listening){topics, ring, &bell}, &outcome);
    _exit((outcome.host_down && !outcome.limit) || outcome.postponed ? UNREACHED : REACHED);
}

/* In the parent */

static void start(App *app, Listener *listener, Topics topics) {
    Bell bell = {getpid()};
    pid_t child = process_fork_with_pipe(&bell.fd);
    if (child == 0)
        listen_and_exit(app, topics, bell);
    listener->pid = child > 0 ? child : 0;
    listener->fd = bell.fd;
    listener->changed = time_now();
}

static void finish(Listener *listener) {
    bool unreached = process_finish(listener->pid, listener->fd) == UNREACHED;
    Time now = time_now();
    bool has_served = now - listener->changed >= (listener->is_sound ? 2 : MINUTE);
    Time longer = time_max((unreached ? 2 : 5) * listener->rest, 1);
    listener->rest = has_served && !unreached
                         ? 1
                         : time_min(longer, unreached ? REST_WHILE_UNREACHED : LONGEST_REST);
    listener->is_sound = unreached;
    listener->changed = now;
    listener->pid = 0;
}

static Listener *find(Listeners *listeners, const char *topics) {
    for (Listener *listener = listeners->items; listener < listeners->items + MAX_LISTENERS;
         listener++)
        if (strcmp(listener->topics.text, topics) == 0)
            return listener;
    return NULL;
}

static void want(void *context, Topics topics) {
    Listeners *listeners = context;
    Id id = topics_hash(topics);
    Time now = time_now();
    Listener *listener = find(listeners, id.text);
    listener = listener ? listener : find(listeners, "");
    if (!listener)
        return;
    listener->topics = id;
    listener->wanted = true;
    if (!listener->pid && (now >= listener->changed + listener->rest || now < listener->changed))
        start(listeners->app, listener, topics);
}

static void listeners_update(Listeners *listeners, const Names *specs) {
    STRING_SCOPE;
    topics_each(specs, want, listeners);
    for (Listener *listener = listeners->items; listener < listeners->items + MAX_LISTENERS;
         listener++) {
        if (!listener->wanted && listener->pid && kill(listener->pid, SIGKILL) == 0)
            finish(listener);
        if (!listener->wanted)
            *listener = (Listener){0};
        listener->wanted = false;
    }
}

static bool listeners_are_all_running(const Listeners *listeners) {
    for (size_t i = 0; i < MAX_LISTENERS; i++)
        if (listeners->items[i].topics.text[0] && !listeners->items[i].pid)
            return false;
    return true;
}

static bool listeners_wait(Listeners *listeners) {
    struct pollfd pipes[MAX_LISTENERS];
    bool has_news = false;
    for (size_t i = 0; i < MAX_LISTENERS; i++)
        pipes[i] = (struct pollfd){listeners->items[i].pid ? listeners->items[i].fd : -1, POLLIN};
    if (poll(pipes, MAX_LISTENERS, 1000) <= 0)
        return false;
    for (size_t i = 0; i < MAX_LISTENERS; i++) {
        char rings[4096];
        if (!pipes[i].revents)
            continue;
        if (read(pipes[i].fd, rings, sizeof rings) > 0)
            has_news = listeners->items[i].is_sound = true;
        else
            finish(&listeners->items[i]);
    }
    return has_news;
}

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

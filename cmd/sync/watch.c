#include "cmd/sync/watch.h"

#include <poll.h>
#include <signal.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#include "cmd/sync/loop.h"
#include "cmd/sync/process.h"
#include "cmd/transport/post.h"

#define SHORTEST_PAUSE 2
#define FULL_ROUND (10 * MINUTE) /* after which every source is read, listened to or not */
#define LOGIN_REST HOUR          /* providers lock an account that keeps failing to log in */

enum {
    RETRIES = 3,        /* of a fetch for a message that a listener has announced */
    MAX_LISTENERS = 16, /* the topics beyond theirs are only polled */
};

/* A wait that is not prolonged when the clock is set back. */
typedef struct {
    Time began, length;
} Timer;

static bool is_running(Timer timer, Time now) {
    return now >= timer.began && now < timer.began + timer.length;
}

/* A process that holds one request open at a relay, and says when a new message has come there. It
 * takes nothing in, so all that we know about reading a relay stays in one place. */
typedef struct {
    Id topics; /* a hash; empty where this place is free */
    bool is_wanted;
    pid_t pid; /* 0 while it rests */
    int fd;
    Timer rest;    /* it begins when the listener starts or ends */
    bool is_sound; /* it has brought news, or follows an outage, so its end is no sign of a refusal
                    */
} Listener;

typedef struct {
    App *app;
    Time interval;
    Timer tick, round;
    Time last_read[ROUTE_KIND_COUNT];
    Timer locked_out[ROUTE_KIND_COUNT];
    bool failing[ROUTE_KIND_COUNT];
    bool quiet; /* something has failed, and what lasts is reported only once */
    struct {
        Listener items[MAX_LISTENERS];
        size_t count;
    } listeners;
    Names topics;   /* to listen to */
    Names refused;  /* topics that a relay would not show, and that would spoil a stream */
    unsigned tries; /* how many more fetches an announced message is worth */
    Timer next_try;
} Watch;

/* Listeners. They end with this process. */

/* A relay that cannot be reached is tried again soon, since that costs it nothing. */
#define LONGEST_REST (15 * MINUTE)
#define REST_WHILE_UNREACHED 30

/* Within how many seconds a relay has stored a message, with time for connecting to it. */
#define STORING_TIME 4

enum { REACHED, UNREACHED }; /* a listener's exit status */

typedef struct {
    pid_t parent;
    int fd;
} Bell;

static bool ring(void *context, bool has_news) {
    const Bell *bell = context;
    return getppid() == bell->parent && (!has_news || stream_write(bell->fd, "!", 1));
}

static void start_listener(App *app, Listener *listener, Topics topics) {
    Bell bell = {getpid()};
    pid_t child = process_fork_with_pipe(&bell.fd);
    if (child == 0) {
        Post post = {&app->store, &app->settings};
        Outcome outcome = {0};
        (void)post_listen(&post, &(Listening){topics, ring, &bell}, &outcome);
        _exit((outcome.host_down && !outcome.limit) || outcome.postponed ? UNREACHED : REACHED);
    }
    listener->pid = child > 0 ? child : 0;
    listener->fd = bell.fd;
    listener->rest.began = time_now();
}

/* One that ends at once has probably been refused, and rests longer each time. */
static void finish_listener(Listener *listener) {
    bool is_unreached = process_finish(listener->pid, listener->fd) == UNREACHED;
    Time now = time_now(), rest = listener->rest.length;
    if (is_unreached)
        rest = time_min(2 * rest, REST_WHILE_UNREACHED);
    else if (now - listener->rest.began < (listener->is_sound ? 2 : MINUTE))
        rest = time_min(5 * rest, LONGEST_REST);
    else
        rest = 0;
    listener->rest = (Timer){now, time_max(rest, 1)};
    listener->is_sound = is_unreached;
    listener->pid = 0;
}

static Listener *find_listener(Watch *watch, const char *topics) {
    FOR_EACH (listener, &watch->listeners)
        if (same_text(listener->topics.text, topics))
            return listener;
    return NULL;
}

static void want_listener(void *context, Topics topics) {
    Watch *watch = context;
    Id id = topics_hash(topics);
    Listener *listener = find_listener(watch, id.text);
    if (!listener)
        listener = find_listener(watch, "");
    if (!listener)
        return;
    /* A message that the relay has taken but not yet stored is in neither a new stream nor its
     * backlog, so one fetch follows. A stream that is opened again leaves that to the full round,
     * which spares the relay. */
    if (!listener->topics.text[0] && watch->tries == 0) {
        watch->tries = 1;
        watch->next_try = (Timer){time_now(), STORING_TIME};
    }
    listener->topics = id;
    listener->is_wanted = true;
    if (!listener->pid && !is_running(listener->rest, time_now()))
        start_listener(watch->app, listener, topics);
}

/* Starts and stops them, so that the watch's topics are listened to as far as can be. */
static void update_listeners(Watch *watch) {
    STRING_SCOPE;
    topics_each(&watch->topics, 0, want_listener, watch);
    FOR_EACH (listener, &watch->listeners) {
        if (!listener->is_wanted && listener->pid && kill(listener->pid, SIGKILL) == 0)
            finish_listener(listener);
        if (!listener->is_wanted)
            *listener = (Listener){0};
        listener->is_wanted = false;
    }
}

static bool has_resting_listener(const Watch *watch) {
    FOR_EACH (listener, &watch->listeners)
        if (listener->topics.text[0] && !listener->pid)
            return true;
    return false;
}

/* Waits about a second at most, and returns whether a message has come. */
static bool wait_for_listeners(Watch *watch) {
    Listener *listeners = watch->listeners.items;
    struct pollfd pipes[MAX_LISTENERS];
    bool has_news = false;
    char rings[4096];
    for (size_t i = 0; i < MAX_LISTENERS; i++)
        pipes[i] = (struct pollfd){listeners[i].pid ? listeners[i].fd : -1, POLLIN};
    if (poll(pipes, MAX_LISTENERS, 1000) <= 0)
        return false;
    for (size_t i = 0; i < MAX_LISTENERS; i++)
        if (pipes[i].revents && read(pipes[i].fd, rings, sizeof rings) > 0)
            has_news = listeners[i].is_sound = true;
        else if (pipes[i].revents)
            finish_listener(&listeners[i]);
    return has_news;
}

/* One sync */

/* A file that is being edited may be unsound for a moment, and the old settings then stay. */
static void reload_settings(Watch *watch) {
    App *app = watch->app;
    Settings fresh = {0};
    if (!settings_load(&app->store, &fresh, IGNORED) ||
        same_text(settings_hash(&fresh).text, settings_hash(&app->settings).text)) {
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
    return watch->tries > 0 && !is_running(watch->next_try, now);
}

static bool is_to_read(const Watch *watch, RouteKind kind, Time now) {
    Time pause = watch->interval ? watch->interval : route_types[kind].poll_seconds;
    bool has_rested = !is_running((Timer){watch->last_read[kind], pause}, now);
    if (route_types[kind].target != TARGET_TOPIC)
        return has_rested;
    return has_announced_message(watch, now) ||
           (watch->interval && has_rested && has_resting_listener(watch));
}

static void choose_sources(Watch *watch, Sync *sync, Time now) {
    sync->is_partial = is_running(watch->round, now);
    if (!sync->is_partial)
        watch->round = (Timer){now, FULL_ROUND};
    for (RouteKind kind = 0; kind < ROUTE_KIND_COUNT; kind++) {
        sync->skips_hosts[kind] = is_running(watch->locked_out[kind], now);
        sync->skips_reading[kind] =
            sync->skips_hosts[kind] || (sync->is_partial && !is_to_read(watch, kind, now));
        if (!sync->skips_reading[kind]) {
            watch->last_read[kind] = now;
            watch->failing[kind] = false;
        }
    }
}

static void note_host(Watch *watch, const Sync *sync, const Host *host, Time now) {
    size_t read = sync_count_read(sync, host);
    bool was_asked = !sync->skips_reading[host->kind];
    if (host->refused_login) {
        watch->locked_out[host->kind] = (Timer){now, LOGIN_REST};
        app_warn(watch->app,
                 "the login was refused, and is not tried for an hour or until a setting changes");
    }
    watch->failing[host->kind] |= was_asked && read < host->sources.count;
    if (route_types[host->kind].target != TARGET_TOPIC)
        return;
    FOR_EACH_NAME (spec, &host->sources) {
        if (was_asked && read > 0 && !names_contain(&sync->read, spec))
            names_include(&watch->refused, spec);
        if (!names_contain(&watch->refused, spec) && !topic_is_for_states(spec))
            names_add(&watch->topics, spec);
    }
}

static void note_outcome(Watch *watch, const Sync *sync, Time now) {
    bool has_asked_relays = !sync->skips_reading[ROUTE_NTFY];
    names_release(&watch->topics);
    if (has_asked_relays)
        names_release(&watch->refused);
    FOR_EACH (host, &sync->hosts)
        note_host(watch, sync, host, now);
    watch->quiet = watch->app->status >= STATUS_UNDELIVERED;
    for (RouteKind kind = 0; kind < ROUTE_KIND_COUNT; kind++)
        watch->quiet |= watch->failing[kind];
    if (has_asked_relays && watch->tries > 0) {
        watch->tries = watch->failing[ROUTE_NTFY] ? watch->tries - 1 : 0;
        watch->next_try = (Timer){now, 5 * time_max(watch->next_try.length, 1)};
    }
}

static void sync_next(Watch *watch) {
    STRING_SCOPE;
    App *app = watch->app;
    Time now = time_now();
    reload_settings(watch);
    AUTO(Sync) sync = {app, .backs_off = true, .quiet = watch->quiet};
    choose_sources(watch, &sync, now);
    app->status = STATUS_DONE;
    if (!loop_sync(&sync)) {
        if (!sync.quiet)
            app_complain(app);
        app_raise(app, STATUS_STORE);
    }
    note_outcome(watch, &sync, now);
    app_flush(app);
    watch->tick = (Timer){time_now(), watch->interval ? watch->interval : SHORTEST_PAUSE};
}

/* Between them */

static void wait_for_cause(Watch *watch) {
    const struct timespec gathering = {.tv_nsec = 250000000}; /* so that a burst is one poll */
    while (is_running(watch->tick, time_now()) && !has_announced_message(watch, time_now())) {
        update_listeners(watch);
        if (!wait_for_listeners(watch))
            continue;
        nanosleep(&gathering, NULL);
        watch->tries = 1 + RETRIES;
        watch->next_try = (Timer){0};
    }
}

/* The store is sound at every instant, so there is nothing to finish first. */
static void stop(int number) {
    (void)number;
    _exit(STATUS_DONE);
}

_Noreturn void watch_run(App *app, Time interval) {
    Watch watch = {app, interval, .listeners.count = MAX_LISTENERS};
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    if (isatty(STDERR_FILENO))
        app_warn(app, "watching for turns; Ctrl-C ends it");
    for (;;) {
        sync_next(&watch);
        wait_for_cause(&watch);
    }
}

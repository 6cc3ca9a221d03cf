#include "cmd/sync/listener.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "cmd/sync/process.h"
#include "cmd/transport/post.h"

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

void listeners_update(Listeners *listeners, const Names *specs) {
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

bool listeners_are_all_running(const Listeners *listeners) {
    for (size_t i = 0; i < MAX_LISTENERS; i++)
        if (listeners->items[i].topics.text[0] && !listeners->items[i].pid)
            return false;
    return true;
}

bool listeners_wait(Listeners *listeners) {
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

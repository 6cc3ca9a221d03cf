/* Runs the work of each host of a Sync: fetching, and then sending. */
#include "cmd/sync/sync.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "cmd/sync/fetcher.h"
#include "cmd/sync/link_sender.h"
#include "cmd/sync/process.h"
#include "core/text/decode.h"

enum { WORKERS_AT_ONCE = 32 };

/* A worker reports through a pipe: first this, and then lines that each begin with a mark. */
typedef struct {
    int64_t spent;
    bool down, refused_login, has_postponed;
} Summary;

enum { CHANGED = 'c', LEFT = 'l', READ = 'r' };

/* One host's work */

/* What is begun within this time is finished, which brings a host to about three time-outs. */
static int64_t allowance(const App *app) {
    return settings_number(&app->settings, SETTING_TIMEOUT) * INT64_C(2500);
}

/* Without `later`, it sends only what an earlier call has left to that. */
static void send_for_each(App *app, Sender *sender, const Names *matches, Names *later) {
    FOR_EACH_NAME (name, matches) {
        STRING_SCOPE;
        bool ok = store_load_match(&app->store, name, &sender->match, &app->error) &&
                  (!later || sender_serve_routes(sender)) && link_sender_serve(sender, later);
        if (!ok && app->error.code != ERR_NO_MATCH) /* it may have been removed meanwhile */
            app_complain(app);
    }
}

static void report_each(Buffer *report, char mark, const Names *names) {
    FOR_EACH_NAME (name, names)
        buffer_printf(report, "%c%s\n", mark, name);
}

/* The fetch goes first: a message that we send replaces our last one, and would hide that the route
 * has lost that. */
static void work(const Sync *sync, const Host *host, Buffer *report) {
    App *app = sync->app;
    int64_t start = time_milliseconds(), left = allowance(app) - host->spent;
    bool is_server = route_types[host->kind].target != TARGET_FOLDER;
    AUTO(Sender)
    sender = {{&app->store, &app->settings, is_server ? start + left : 0}, sync, host->name.text};
    AUTO(Inbox)
    inbox = {app, .polling = true, .is_brief = sync->is_brief,
             .read_before = sync->started ? &sync->read : NULL};
    AUTO(Names) read = {0}, later = {0};

    int64_t kept_for_sending = is_server && host->matches.count > 0 ? left / 2 : 0;
    sender.post.deadline -= kept_for_sending;
    if (host->is_to_read)
        fetcher_read(&sender, &inbox, host, &read);
    sender.post.deadline += kept_for_sending;
    send_for_each(app, &sender, &host->matches, &later);
    send_for_each(app, &sender, &later, NULL);

    left = sender.post.deadline - time_milliseconds();
    Summary summary = {is_server ? allowance(app) - left : 0, sender.failure.host_down,
                       sender.failure.login_refused, inbox.postponed > 0};
    buffer_add_bytes(report, &summary, sizeof summary);
    report_each(report, CHANGED, &inbox.changed);
    if (sync->is_brief) /* which advances no other matches, and must send these answers */
        report_each(report, CHANGED, &inbox.answered);
    report_each(report, LEFT, &sender.left);
    report_each(report, READ, &read);
}

/* A worker that has been cut off reports nothing. */
static void read_report(Sync *sync, Host *host, const Buffer *report) {
    Summary summary;
    if (report->length < sizeof summary)
        return;
    memcpy(&summary, report->data, sizeof summary);
    host->spent = summary.spent;
    host->down = summary.down;
    host->refused_login |= summary.refused_login;
    sync->has_postponed |= summary.has_postponed;
    char *lines = report->data + sizeof summary;
    for (const char *line; (line = text_next_line(&lines));) {
        if (line[0] == READ && !sync->started) /* none is there yet, so none is searched for */
            names_add(&sync->read, line + 1);
        else if (line[0] == READ)
            names_include(&sync->read, line + 1);
        else if (line[0] == CHANGED)
            names_include(&sync->changed, line + 1);
        else if (line[0] == LEFT)
            names_include(&sync->left, line + 1);
    }
}

/* The workers */

typedef struct {
    pid_t pid;
    int report_fd;
    Host *host;
} Worker;

/* The store is sound at every instant, so a worker can simply be ended, whatever it waits for. The
 * output is the command's own, so what the worker has to say goes beside that. */
static bool limit_worker(int64_t deadline) {
    int64_t left = time_max(deadline - time_milliseconds(), 1);
    struct itimerval timer = {.it_value = {left / 1000, (suseconds_t)(left % 1000 * 1000)}};
    return signal(SIGALRM, SIG_DFL) != SIG_ERR && setitimer(ITIMER_REAL, &timer, NULL) == 0 &&
           dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
}

static bool start_worker(const Sync *sync, Host *host, Worker *worker) {
    worker->host = host;
    worker->pid = process_fork_with_pipe(&worker->report_fd);
    if (worker->pid != 0)
        return worker->pid > 0;
    Buffer report = {0};
    if (!sync->deadline || limit_worker(sync->deadline))
        work(sync, host, &report);
    _exit(stream_write(worker->report_fd, report.data, report.length) ? (int)sync->app->status
                                                                      : STATUS_STORE);
}

static void finish_worker(Sync *sync, const Worker *worker) {
    App *app = sync->app;
    AUTO(Buffer) report = {0};
    if (!stream_read(worker->report_fd, "a worker's report", MAX_INPUT_BYTES, &report, &app->error))
        app_complain(app);
    int status = process_finish(worker->pid, worker->report_fd);
    app_raise(app, status >= 0 && status <= STATUS_STORE ? (Status)status : STATUS_UNDELIVERED);
    read_report(sync, worker->host, &report);
}

static bool has_work(const Sync *sync, const Host *host) {
    return !host->down && !sync->skips_hosts[host->kind] &&
           (host->matches.count > 0 || host->is_to_read);
}

static void run(Sync *sync, bool fetches) {
    Worker workers[WORKERS_AT_ONCE];
    size_t running = 0, left = 0;
    Time start = time_now();
    FOR_EACH (host, &sync->hosts) {
        host->is_to_read = fetches && host->sources.count > 0 && !sync->skips_reading[host->kind];
        left += has_work(sync, host);
    }
    FOR_EACH (host, &sync->hosts) {
        if (!has_work(sync, host))
            continue;
        app_flush(sync->app);
        if (running == WORKERS_AT_ONCE)
            finish_worker(sync, &workers[--running]);
        /* This process does the last host's work itself, unless that may have to be cut off. So it
         * does for any host for which the system has no process left. */
        bool is_last = --left == 0;
        if ((!is_last || sync->deadline) && start_worker(sync, host, &workers[running])) {
            running++;
            continue;
        }
        AUTO(Buffer) report = {0};
        work(sync, host, &report);
        read_report(sync, host, &report);
    }
    while (running > 0)
        finish_worker(sync, &workers[--running]);
    FOR_EACH (host, &sync->hosts)
        names_release(&host->matches);
    if (!sync->started)
        sync->started = start;
    if (!sync->failed_since && !sync->deadline) /* a brief fetch has sent nothing */
        sync->failed_since = start;
}

void sync_send(Sync *sync) {
    run(sync, false);
}

void sync_fetch_and_send(Sync *sync) {
    run(sync, true);
}

#include "cmd/post/sync_pass.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/post/sender.h"
#include "core/base/scan.h"
#include "core/text/text.h"
#include "store/route/cursor.h"

enum { WORKERS_AT_ONCE = 32 };

/* A worker reports through a pipe, in lines that begin with one of these. */
enum { CHANGED = 'c', DOWN = 'd', UNFETCHED = 'u' };

static bool add_source(App *app, Round *round, const Route *route) {
    return names_include(&round->sources, route_spec(route).text, &app->error) &&
           names_include(&round->hosts, route_host(route).text, &app->error);
}

bool round_add_source(App *app, Round *round, const Route *route) {
    return !round->fetch || !route_is_two_way(route) || add_source(app, round, route);
}

static bool add_mailbox(App *app, Round *round, RouteKind kind, SettingKey key) {
    const char *target = settings_text(&app->settings, key);
    Route route = {.kind = kind};
    return !target || !copy_text(route.target, sizeof route.target, target) ||
           add_source(app, round, &route);
}

bool round_add_mailboxes(App *app, Round *round) {
    return add_mailbox(app, round, ROUTE_IMAP, SETTING_MAIL_IMAP) &&
           add_mailbox(app, round, ROUTE_MAILDIR, SETTING_MAIL_MAILDIR);
}

bool round_add(App *app, Round *round) {
    const MatchFile *file = &app->file;
    for (size_t i = 0; i < file->ledger.lane_count; i++) {
        const Lane *lane = &file->ledger.lanes[i];
        if (!names_include(&round->hosts, route_host(&lane->route).text, &app->error) ||
            (matchfile_is_remote(file) && !round_add_source(app, round, &lane->route)))
            return false;
    }
    return file->ledger.lane_count == 0 ||
           names_add(&round->matches, file->name, strlen(file->name), &app->error);
}

void round_release(Round *round) {
    names_release(&round->matches);
    names_release(&round->hosts);
    names_release(&round->sources);
    names_release(&round->changed);
    names_release(&round->down);
}

/* One host's work */

typedef struct {
    App *app;
    const Round *round;
    Courier courier;
    Inbox inbox;
    Buffer report;
} Worker;

static bool take(void *context, const char *text, size_t length) {
    Worker *worker = context;
    bool sound =
        (worker->inbox.personal ? inbox_take_mail : inbox_take_codes)(&worker->inbox, text, length);
    app_flush(worker->app);
    return sound;
}

/* The mark moves only past what has been dealt with, so a failure here loses no turn. */
static bool fetch_marked(Worker *worker, const Route *route, Outcome *outcome) {
    App *app = worker->app;
    RouteText source = route_shared_spec(route);
    Buffer old = {0};
    Fetch fetch = {.take = take, .context = worker};
    if (!store_claim(&app->store, source.text, 0, &outcome->error))
        return !error_is_fault(&outcome->error); /* another sync is reading it */
    worker->inbox.personal = route->kind == ROUTE_IMAP || route->kind == ROUTE_MAILDIR;
    bool ok = mark_load(&app->store, source.text, &old, &outcome->error);
    fetch.old_mark = buffer_text(&old);
    ok = ok && post_fetch(&worker->courier.post, route, &fetch, outcome);
    if (fetch.mark.data && !fetch.mark.failed && strcmp(fetch.mark.data, fetch.old_mark) != 0 &&
        !mark_save(&app->store, source.text, &fetch.mark, &app->error))
        app_complain(app);
    store_unclaim(&app->store, source.text);
    buffer_release(&fetch.mark);
    buffer_release(&old);
    return ok;
}

static void fetch_sources(Worker *worker) {
    const Round *round = worker->round;
    Outcome *failure = &worker->courier.failure;
    for (size_t i = 0; i < round->sources.count && !failure->host_down; i++) {
        Route route;
        Outcome outcome = {0};
        bool known = route_from_spec(&route, round->sources.items[i], &outcome.error);
        if (!known || strcmp(route_host(&route).text, worker->courier.host) != 0 ||
            fetch_marked(worker, &route, &outcome))
            continue;
        if (!round->hushed)
            app_warn(worker->app, "cannot fetch from %s: %s", route_label(&route).text,
                     outcome.error.message);
        app_raise(worker->app, STATUS_UNDELIVERED);
        buffer_printf(&worker->report, "%c\n", UNFETCHED);
        *failure = outcome;
    }
}

static void work(App *app, const Round *round, const char *host, Buffer *report) {
    Worker worker = {
        .app = app,
        .round = round,
        .courier = {.post = {&app->store, &app->settings},
                    .host = host,
                    .patient = round->patient,
                    .failed_since = round->first_run},
        .inbox = {.app = app, .polling = true},
        .report = *report,
    };
    if (round->fetch)
        fetch_sources(&worker);
    for (size_t i = 0; i < round->matches.count; i++)
        if (!courier_serve(&worker.courier, round->matches.items[i], &app->error))
            app_complain(app);
    for (size_t i = 0; i < worker.inbox.changed.count; i++)
        buffer_printf(&worker.report, "%c%s\n", CHANGED, worker.inbox.changed.items[i]);
    if (worker.courier.failure.host_down)
        buffer_printf(&worker.report, "%c%s\n", DOWN, host);
    *report = worker.report;
    inbox_release(&worker.inbox);
    courier_release(&worker.courier);
}

/* Running the workers */

typedef struct {
    pid_t pid;
    int report_fd;
} Child;

static bool start_child(App *app, const Round *round, const char *host, Child *child) {
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    bool sealed =
        fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
    *child = (Child){sealed ? fork() : -1, ends[0]};
    if (child->pid == 0) {
        Buffer report = {0};
        work(app, round, host, &report);
        bool told = !report.failed && stream_write(ends[1], report.data, report.length);
        _exit(told ? (int)app->status : STATUS_STORE);
    }
    close(ends[1]);
    if (child->pid < 0)
        close(ends[0]);
    return child->pid > 0;
}

static void finish_child(App *app, const Child *child, Buffer *report) {
    int result = 0;
    if (!stream_read(child->report_fd, "a worker's report", MAX_INPUT_BYTES, report, &app->error))
        app_complain(app);
    close(child->report_fd);
    while (waitpid(child->pid, &result, 0) < 0 && errno == EINTR)
        continue;
    bool known = WIFEXITED(result) && WEXITSTATUS(result) <= STATUS_STORE;
    app_raise(app, known ? (Status)WEXITSTATUS(result) : STATUS_UNDELIVERED);
}

static bool read_report(App *app, Round *round, Buffer *report) {
    char *rest = report->data;
    for (const char *line; (line = text_next_line(&rest));) {
        round->unfetched |= line[0] == UNFETCHED;
        if (line[0] != UNFETCHED &&
            !names_include(line[0] == DOWN ? &round->down : &round->changed, line + 1, &app->error))
            return false;
    }
    return buffer_check(report, &app->error);
}

bool round_run(App *app, Round *round) {
    Child children[WORKERS_AT_ONCE];
    size_t running = 0;
    Buffer report = {0};
    Time start = time_now();
    for (size_t i = 0; i < round->hosts.count; i++) {
        const char *host = round->hosts.items[i];
        if (names_contain(&round->down, host))
            continue;
        app_flush(app);
        if (running == WORKERS_AT_ONCE)
            finish_child(app, &children[--running], &report);
        /* The last host is ours, and so is any for which the system has no process left. */
        if (i + 1 < round->hosts.count && start_child(app, round, host, &children[running]))
            running++;
        else
            work(app, round, host, &report);
    }
    while (running > 0)
        finish_child(app, &children[--running], &report);
    round->first_run = round->first_run ? round->first_run : start;
    bool ok = read_report(app, round, &report);
    buffer_release(&report);
    return ok;
}

#include "cmd/post/sync_pass.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/post/sender.h"
#include "core/text/text.h"
#include "store/route/cursor.h"

enum { WORKERS_AT_ONCE = 32 };

/* A worker reports through a pipe, in lines that begin with one of these. */
enum { CHANGED = 'c', DOWN = 'd', READ = 'r' };

static bool add_source(App *app, SyncPass *pass, const Route *route) {
    const RouteType *type = route_type(route);
    RouteText spec = route_spec(route);
    if (!pass->fetch || !(type->two_way || type->target == TARGET_MAILBOX) ||
        names_contain(&pass->sources, spec.text))
        return true;
    pass->poll_seconds += type->poll_seconds;
    if (!names_include(&pass->hosts, route_host(route).text, &app->error))
        return false;
    return names_add(&pass->sources, spec.text, strlen(spec.text), &app->error);
}

bool sync_pass_add_sources(App *app, SyncPass *pass, const Routes *routes) {
    for (size_t i = 0; i < routes->count; i++)
        if (!add_source(app, pass, &routes->items[i]))
            return false;
    return true;
}

bool sync_pass_add(App *app, StoredMatch *match, void *context) {
    SyncPass *pass = context;
    for (size_t i = 0; i < match->ledger.route_count; i++) {
        const RouteState *state = &match->ledger.routes[i];
        if (!names_include(&pass->hosts, route_host(&state->route).text, &app->error))
            return false;
        if (stored_is_remote(match) && !add_source(app, pass, &state->route))
            return false;
    }
    return match->ledger.route_count == 0 ||
           names_add(&pass->matches, match->name, strlen(match->name), &app->error);
}

void sync_pass_release(SyncPass *pass) {
    names_release(&pass->matches);
    names_release(&pass->hosts);
    names_release(&pass->sources);
    names_release(&pass->changed);
    names_release(&pass->down);
    names_release(&pass->read);
}

static bool has_read(const SyncPass *pass, const Route *source) {
    return names_contain(&pass->read, route_spec(source).text);
}

bool sync_pass_may_have_missed(const App *app, const SyncPass *pass, const StoredMatch *match) {
    Routes mailboxes;
    routes_of_mailboxes(&mailboxes, &app->settings);
    for (size_t i = 0; match->copy.log.header.kind != MATCH_LOCAL && i < mailboxes.count; i++)
        if (!has_read(pass, &mailboxes.items[i]))
            return true;
    for (size_t i = 0; stored_is_remote(match) && i < match->ledger.route_count; i++) {
        const Route *route = &match->ledger.routes[i].route;
        if (route_type(route)->two_way && !has_read(pass, route))
            return true;
    }
    return false;
}

/* One host's work */

typedef struct {
    App *app;
    const SyncPass *pass;
    Sender sender;
    Inbox inbox;
    Buffer *report;
    bool left_some; /* of the source that is being read, for another time */
} HostJob;

static bool take(void *context, const char *text, size_t length, Time arrived) {
    HostJob *job = context;
    job->inbox.arrived = arrived;
    bool sound =
        (job->inbox.personal ? inbox_take_mail : inbox_take_codes)(&job->inbox, text, length);
    app_flush(job->app);
    job->left_some |= !sound;
    return sound;
}

/* The cursor moves only past what has been dealt with, so a failure here loses no turn. */
static bool fetch_from_cursor(HostJob *job, const Route *route, Outcome *outcome) {
    App *app = job->app;
    RouteText source = route_shared_spec(route);
    Buffer old = {0};
    Fetch fetch = {.take = take, .context = job};
    int patience = job->pass->patient ? 0 : settings_number(&app->settings, SETTING_TIMEOUT);
    if (!store_lock_job(&app->store, source.text, patience, &outcome->error))
        return !error_is_fault(&outcome->error); /* another sync is reading it */
    job->inbox.personal = route_type(route)->target == TARGET_MAILBOX;
    job->left_some = false;
    bool ok = cursor_load(&app->store, source.text, &old, &outcome->error);
    fetch.old_cursor = buffer_text(&old);
    ok = ok && post_fetch(&job->sender.post, route, &fetch, outcome);
    if (ok && !job->left_some)
        buffer_printf(job->report, "%c%s\n", READ, route_spec(route).text);
    if (fetch.cursor.data && !fetch.cursor.failed &&
        strcmp(fetch.cursor.data, fetch.old_cursor) != 0 &&
        !cursor_save(&app->store, source.text, &fetch.cursor, &app->error))
        app_complain(app);
    store_unlock_job(&app->store, source.text);
    buffer_release(&fetch.cursor);
    buffer_release(&old);
    return ok;
}

static void fetch_sources(HostJob *job) {
    const SyncPass *pass = job->pass;
    Outcome *failure = &job->sender.failure;
    for (size_t i = 0; i < pass->sources.count && !failure->host_down; i++) {
        Route route;
        Outcome outcome = {0};
        bool known = route_from_spec(&route, pass->sources.items[i], &outcome.error);
        if (!known || strcmp(route_host(&route).text, job->sender.host) != 0 ||
            fetch_from_cursor(job, &route, &outcome))
            continue;
        if (!pass->quiet)
            app_warn(job->app, "cannot fetch from %s: %s", route_label(&route).text,
                     outcome.error.message);
        app_raise(job->app, STATUS_UNDELIVERED);
        *failure = outcome;
    }
}

static void work(App *app, const SyncPass *pass, const char *host, Buffer *report) {
    HostJob job = {
        .app = app,
        .pass = pass,
        .sender = {.post = {&app->store, &app->settings},
                   .host = host,
                   .patient = pass->patient,
                   .failed_since = pass->first_run},
        .inbox = {.app = app, .polling = true},
        .report = report,
    };
    if (pass->fetch)
        fetch_sources(&job);
    for (size_t i = 0; i < pass->matches.count; i++)
        if (!sender_serve(&job.sender, pass->matches.items[i], &app->error))
            app_complain(app);
    for (size_t i = 0; i < job.inbox.changed.count; i++)
        buffer_printf(report, "%c%s\n", CHANGED, job.inbox.changed.items[i]);
    if (job.sender.failure.host_down)
        buffer_printf(report, "%c%s\n", DOWN, host);
    inbox_release(&job.inbox);
    sender_release(&job.sender);
}

/* Running the workers */

typedef struct {
    pid_t pid;
    int report_fd;
} Child;

static bool start_child(App *app, const SyncPass *pass, const char *host, Child *child) {
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    bool private =
        fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
    *child = (Child){private ? fork() : -1, ends[0]};
    if (child->pid == 0) {
        Buffer report = {0};
        work(app, pass, host, &report);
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

static bool read_report(App *app, SyncPass *pass, Buffer *report) {
    char *rest = report->data;
    for (const char *line; (line = text_next_line(&rest));) {
        Names *names = line[0] == DOWN   ? &pass->down
                       : line[0] == READ ? &pass->read
                                         : &pass->changed;
        if (!names_include(names, line + 1, &app->error))
            return false;
    }
    return buffer_check(report, &app->error);
}

bool sync_pass_run(App *app, SyncPass *pass) {
    Child children[WORKERS_AT_ONCE];
    size_t running = 0;
    Buffer report = {0};
    Time start = time_now();
    for (size_t i = 0; i < pass->hosts.count; i++) {
        const char *host = pass->hosts.items[i];
        if (names_contain(&pass->down, host))
            continue;
        app_flush(app);
        if (running == WORKERS_AT_ONCE)
            finish_child(app, &children[--running], &report);
        /* The last host is ours, and so is any for which the system has no process left. */
        if (i + 1 < pass->hosts.count && start_child(app, pass, host, &children[running]))
            running++;
        else
            work(app, pass, host, &report);
    }
    while (running > 0)
        finish_child(app, &children[--running], &report);
    pass->first_run = pass->first_run ? pass->first_run : start;
    bool ok = read_report(app, pass, &report);
    buffer_release(&report);
    return ok;
}

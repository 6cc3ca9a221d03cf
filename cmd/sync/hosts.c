#include "cmd/sync/sync.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "cmd/sync/fetcher.h"
#include "cmd/sync/link_sender.h"
#include "cmd/sync/process.h"
#include "core/base/scan.h"
#include "core/text/decode.h"
#include "store/delivery/linked.h"
#include "store/match/devices.h"
#include "store/match/match_store.h"
#include "store/match/sources.h"

enum { WORKERS_AT_ONCE = 32 };

/* A worker reports through a pipe, in lines that begin with one of these. */
enum {
    ANSWERED = 'a',
    CHANGED = 'c',
    DOWN = 'd',
    LEFT = 'e',
    LOGIN_REFUSED = 'l',
    POSTPONED = 'p',
    READ = 'r',
    SPENT = 's'
};

/* Planning */

Host *sync_pass_host(SyncPass *pass, const Route *route) {
    RouteText name = route_host(route);
    for (size_t i = 0; i < pass->host_count; i++)
        if (strcmp(pass->hosts[i].name.text, name.text) == 0)
            return &pass->hosts[i];
    pass->hosts = array_grow(pass->hosts, pass->host_count, &pass->host_capacity, sizeof(Host));
    pass->hosts[pass->host_count] = (Host){name, route->kind};
    return &pass->hosts[pass->host_count++];
}

void sync_pass_add_source(SyncPass *pass, const Route *route) {
    if (!pass->fetch || !route_is_source(route))
        return;
    Host *host = sync_pass_host(pass, route);
    host->kind = route->kind;
    names_include(&host->sources, route_spec(route).text);
}

void sync_pass_add_sources(SyncPass *pass, const Routes *routes) {
    for (size_t i = 0; i < routes->count; i++)
        sync_pass_add_source(pass, &routes->items[i]);
}

bool sync_pass_add_specs(App *app, SyncPass *pass, const Names *specs) {
    Route route;
    for (size_t i = 0; i < specs->count; i++) {
        if (!route_from_spec(&route, specs->items[i], &app->error))
            return false;
        sync_pass_add_source(pass, &route);
    }
    return true;
}

void sync_pass_add_link(SyncPass *pass, const Link *link) {
    if (!link_has_relay(link) || link->kind == LINK_WATCH)
        return;
    Route requests = link_route(link, TOPIC_REQUESTS);
    sync_pass_add_source(pass, &requests);
}

static void add_sending(SyncPass *pass, const char *match, const Route *route) {
    Host *host = sync_pass_host(pass, route);
    names_include(&host->matches, match);
    names_include(&pass->matches, match);
}

bool sync_pass_add(App *app, StoredMatch *match, void *pass) {
    (void)app;
    for (size_t i = 0; i < match->ledger.routes.count; i++) {
        const RouteState *state = &match->ledger.routes.items[i];
        if (delivery_is_due(match, state))
            add_sending(pass, match->name, &state->route);
        if (stored_is_remote(match))
            sync_pass_add_source(pass, &state->route);
    }
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_due(match, kind))
            add_sending(pass, match->name, &match->ledger.links[kind].progress.route);
    return true;
}

void sync_pass_release(SyncPass *pass) {
    for (size_t i = 0; i < pass->host_count; i++) {
        names_release(&pass->hosts[i].matches);
        names_release(&pass->hosts[i].sources);
    }
    free(pass->hosts);
    names_release(&pass->matches);
    names_release(&pass->alerting);
    names_release(&pass->changed);
    names_release(&pass->answered);
    names_release(&pass->left);
    names_release(&pass->read);
}

static bool has_read(const SyncPass *pass, const Route *source) {
    return names_contain(&pass->read, route_spec(source).text);
}

bool sync_pass_has_read_all(const SyncPass *pass) {
    size_t sources = 0;
    for (size_t i = 0; i < pass->host_count; i++)
        sources += pass->hosts[i].sources.count;
    return pass->read.count == sources;
}

static bool has_read_link(const SyncPass *pass, const Link *link) {
    if (!link_has_relay(link))
        return true;
    Route requests = link_route(link, TOPIC_REQUESTS);
    return has_read(pass, &requests);
}

bool sync_pass_has_read_routes(const SyncPass *pass, const StoredMatch *match) {
    if (!has_read_link(pass, &match->links[LINK_GUEST]) ||
        !has_read_link(pass, &match->links[LINK_SECOND_GUEST]))
        return false;
    for (size_t i = 0; stored_is_remote(match) && i < match->ledger.routes.count; i++) {
        const Route *route = &match->ledger.routes.items[i].route;
        if (route_type(route)->two_way && !has_read(pass, route))
            return false;
    }
    return true;
}

bool sync_pass_may_be_behind(const App *app, const SyncPass *pass, const StoredMatch *match) {
    return !sync_pass_has_read_routes(pass, match) &&
           devices_load(&app->store, &app->settings).copied;
}

bool sync_pass_may_have_missed(const App *app, const SyncPass *pass, const StoredMatch *match) {
    Routes mailboxes;
    routes_of_mailboxes(&mailboxes, &app->settings);
    for (size_t i = 0; match->copy.log.header.kind != MATCH_LOCAL && i < mailboxes.count; i++)
        if (!has_read(pass, &mailboxes.items[i]))
            return true;
    return !sync_pass_has_read_routes(pass, match);
}

/* One host's work */

static bool is_to_read(const SyncPass *pass, const Host *host) {
    return pass->fetch && host->sources.count > 0 && !pass->skips[host->kind];
}

/* What is begun within this time is finished, which brings it to about three time-outs. */
static int64_t allowance(const App *app) {
    return settings_number(&app->settings, SETTING_TIMEOUT) * INT64_C(2500);
}

/* Serves matches from `next` on, until then. Returns the first that is left. */
static size_t serve(App *app, Sender *sender, const Names *matches, size_t next, int64_t until) {
    for (; next < matches->count && time_milliseconds() < until; next++)
        if (!sender_serve(sender, matches->items[next], &app->error) ||
            !link_sender_serve(sender, &app->error))
            app_complain(app);
    return next;
}

static void report_each(Buffer *report, char mark, const Names *names) {
    for (size_t i = 0; i < names->count; i++)
        buffer_printf(report, "%c%s\n", mark, names->items[i]);
}

/* Our turns go first, since a server's patience may run out; but they leave time to fetch. */
static void work(App *app, const SyncPass *pass, const Host *host, Buffer *report) {
    int64_t start = time_milliseconds(), left = allowance(app) - host->spent;
    bool is_server = route_types[host->kind].target != TARGET_FOLDER;
    AUTO(Sender)
    sender = {.post = {&app->store, &app->settings, is_server ? start + left : 0},
              .host = host->name.text,
              .backs_off = pass->backs_off,
              .does_not_wait = pass->does_not_wait,
              .failed_since = pass->first_run};
    AUTO(Fetcher)
    fetcher = {{app, .polling = true, .is_brief = pass->is_brief,
                .read_before = pass->first_run ? &pass->read : NULL},
               &sender.post,
               &sender.failure,
               !pass->backs_off,
               pass->quiet,
               pass->thorough};
    size_t next = serve(app, &sender, &host->matches, 0, start + left / 2);
    if (is_to_read(pass, host))
        fetcher_read(&fetcher, &host->sources);
    serve(app, &sender, &host->matches, next, INT64_MAX);
    report_each(report, CHANGED, &fetcher.inbox.changed);
    report_each(report, ANSWERED, &fetcher.inbox.answered);
    report_each(report, LEFT, &sender.left);
    report_each(report, READ, &fetcher.read);
    if (is_server)
        buffer_printf(report, "%c%lld\n", SPENT,
                      (long long)(allowance(app) - (sender.post.deadline - time_milliseconds())));
    if (fetcher.inbox.postponed)
        buffer_printf(report, "%c\n", POSTPONED);
    if (sender.failure.host_down)
        buffer_printf(report, "%c\n", DOWN);
    if (sender.failure.login_refused)
        buffer_printf(report, "%c\n", LOGIN_REFUSED);
}

static void read_report(SyncPass *pass, Host *host, Buffer *report) {
    char *rest = report->data;
    for (const char *line; (line = text_next_line(&rest));) {
        host->down |= line[0] == DOWN;
        host->refused_login |= line[0] == LOGIN_REFUSED;
        pass->has_postponed |= line[0] == POSTPONED;
        if (line[0] == SPENT)
            (void)parse_number(line + 1, INT32_MAX, &host->spent);
        else if (line[0] == READ && !(pass->first_run && names_contain(&pass->read, line + 1)))
            names_add(&pass->read, line + 1);
        else if (line[0] == CHANGED)
            names_include(&pass->changed, line + 1);
        else if (line[0] == ANSWERED)
            names_include(&pass->answered, line + 1);
        else if (line[0] == LEFT)
            names_include(&pass->left, line + 1);
    }
    buffer_release(report);
}

/* Running the workers */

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

static bool start_worker(App *app, const SyncPass *pass, Host *host, Worker *worker) {
    int fd;
    *worker = (Worker){process_fork_with_pipe(&fd), fd, host};
    if (worker->pid == 0) {
        Buffer report = {0};
        if (!pass->deadline || limit_worker(pass->deadline))
            work(app, pass, host, &report);
        bool told = stream_write(fd, report.data, report.length);
        _exit(told ? (int)app->status : STATUS_STORE);
    }
    return worker->pid > 0;
}

static void finish_worker(App *app, SyncPass *pass, const Worker *worker) {
    Buffer report = {0};
    if (!stream_read(worker->report_fd, "a worker's report", MAX_INPUT_BYTES, &report, &app->error))
        app_complain(app);
    int status = process_finish(worker->pid, worker->report_fd);
    app_raise(app, status >= 0 && status <= STATUS_STORE ? (Status)status : STATUS_UNDELIVERED);
    read_report(pass, worker->host, &report);
}

static void work_here(App *app, SyncPass *pass, Host *host) {
    Buffer report = {0};
    work(app, pass, host, &report);
    read_report(pass, host, &report);
}

static Host *next_with_work(SyncPass *pass, size_t *next) {
    while (*next < pass->host_count) {
        Host *host = &pass->hosts[(*next)++];
        if (!host->down && !pass->shuns[host->kind] &&
            (host->matches.count > 0 || is_to_read(pass, host)))
            return host;
    }
    return NULL;
}

void sync_pass_run(App *app, SyncPass *pass) {
    Worker workers[WORKERS_AT_ONCE];
    size_t running = 0, next = 0;
    Time start = time_now();
    for (Host *host = next_with_work(pass, &next), *following; host; host = following) {
        following = next_with_work(pass, &next);
        app_flush(app);
        if (running == WORKERS_AT_ONCE)
            finish_worker(app, pass, &workers[--running]);
        /* The last host is ours unless it may have to be cut off, and so is any for which the
         * system has no process left. */
        if ((following || pass->deadline) && start_worker(app, pass, host, &workers[running]))
            running++;
        else
            work_here(app, pass, host);
    }
    while (running > 0)
        finish_worker(app, pass, &workers[--running]);
    for (size_t i = 0; i < pass->host_count; i++)
        names_release(&pass->hosts[i].matches);
    pass->first_run = pass->first_run ? pass->first_run : start;
    pass->fetch = false;
}

bool sync_pass_fetch_for(App *app, SyncPass *pass, StoredMatch *match) {
    AUTO(Names) specs = {0};
    Routes mailboxes = {.count = 0};
    pass->fetch = true;
    if (match->copy.log.header.kind != MATCH_LOCAL)
        routes_of_mailboxes(&mailboxes, &app->settings);
    sources_add(&specs, match, &app->settings);
    bool ok = true;
    if (ok)
        routes_add_sources(&specs, &mailboxes);
    ok = ok && sync_pass_add_specs(app, pass, &specs);
    if (!ok)
        return false;
    sync_pass_run(app, pass);
    return store_reload(&app->store, match, &app->error);
}

bool sync_pass_look_for(App *app, StoredMatch *match, Names *changed, bool *may_have_missed) {
    AUTO(SyncPass) pass = {.thorough = true};
    bool ok = sync_pass_add(app, match, &pass) && sync_pass_fetch_for(app, &pass, match);
    *may_have_missed = sync_pass_may_have_missed(app, &pass, match);
    if (ok)
        names_include_all(changed, &pass.changed);
    ok = ok && sync_pass_add(app, match, &pass);
    if (ok)
        sync_pass_run(app, &pass); /* for what the look has made due, such as a guest's answer */
    return ok && store_reload(&app->store, match, &app->error);
}

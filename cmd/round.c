#include "cmd/round.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS_AT_ONCE = 32 };

bool round_add(App *app, Round *round) {
    const MatchFile *file = &app->file;
    for (size_t i = 0; i < file->ledger.lane_count; i++)
        if (!names_include(&round->hosts, route_host(&file->ledger.lanes[i].route).text,
                           &app->error))
            return false;
    return names_add(&round->matches, file->name, strlen(file->name), &app->error);
}

void round_release(Round *round) {
    names_release(&round->matches);
    names_release(&round->hosts);
}

static void work(App *app, const Round *round, const char *host) {
    Courier courier = {
        .post = {&app->store, &app->settings}, .host = host, .patient = round->patient};
    for (size_t i = 0; i < round->matches.count; i++)
        if (!courier_serve(&courier, round->matches.items[i], &app->error))
            app_complain(app);
    courier_release(&courier);
}

static void wait_for_worker(App *app) {
    int result = 0;
    while (wait(&result) < 0 && errno == EINTR)
        continue;
    bool known = WIFEXITED(result) && WEXITSTATUS(result) <= STATUS_STORE;
    app_raise(app, known ? (Status)WEXITSTATUS(result) : STATUS_UNDELIVERED);
}

bool round_run(App *app, Round *round) {
    size_t running = 0;
    app_flush(app);
    for (size_t i = 0; i < round->hosts.count; i++) {
        /* The last host is ours, and so is any for which the system has no process left. */
        pid_t worker = i + 1 < round->hosts.count ? fork() : -1;
        if (worker <= 0)
            work(app, round, round->hosts.items[i]);
        if (worker == 0)
            _exit((int)app->status);
        running += worker > 0;
        for (; running >= WORKERS_AT_ONCE; running--)
            wait_for_worker(app);
    }
    for (; running > 0; running--)
        wait_for_worker(app);
    return true;
}

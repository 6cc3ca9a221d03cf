#include "cmd/play/session.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/sync/inbox.h"
#include "cmd/sync/process.h"
#include "core/base/scan.h"
#include "core/text/decode.h"

bool session_run(Session *session, const char *const *words) {
    App *app = session->app;
    char *argv[MAX_WORDS + 8] = {app->args.argv[0]};
    size_t count = 1;
    int result = 0;
    if (args_has(&app->args, OPT_YES))
        argv[count++] = (char *)"--yes";
    if (args_has(&app->args, OPT_COLOR))
        argv[count++] = (char *)(app->style.colour ? "--color=always" : "--color=never");
    for (; *words; words++)
        argv[count++] = (char *)*words;
    app_flush(app);
    keys_catch_interrupt();
    pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        exit((int)command_line_run(argv, session->keeps_screen ? FROM_PROMPT_BELOW : FROM_PROMPT));
    }
    if (child < 0)
        app_warn(app, "cannot run the command: %s", strerror(errno));
    while (child > 0 && waitpid(child, &result, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(result))
        buffer_add(&app->out,
                   "\nInterrupted. Anything that is still to be sent goes with the next fetch.\n");
    return child > 0 && WIFEXITED(result) &&
           (WEXITSTATUS(result) == STATUS_DONE || WEXITSTATUS(result) == STATUS_UNDELIVERED);
}

static void point_at(Session *session, const char *name) {
    copy_text(session->name, sizeof session->name, name);
    session->shown = PRESENT;
    session->offers_game = false;
}

/* A sync elsewhere may bring an invitation at the same moment. */
static bool is_made_here(Store *store, const char *name, bool *is_local) {
    AUTO(StoredMatch) match = {0};
    bool is_ours = store_load_match(store, name, &match, IGNORED) &&
                   (!stored_is_remote(&match) || match.ledger.keys.is_host);
    *is_local = match.copy.log.header.kind == MATCH_LOCAL;
    return is_ours;
}

bool session_run_start(Session *session, const char *const *words) {
    App *app = session->app;
    AUTO(Names) before = {0}, after = {0};
    bool is_local;
    bool ok = store_list_matches(&app->store, ALL_MATCHES, &before, &app->error) &&
              (!session_run(session, words) ||
               store_list_matches(&app->store, ALL_MATCHES, &after, &app->error));
    for (size_t i = 0; ok && i < after.count; i++)
        if (!names_contain(&before, after.items[i]) &&
            is_made_here(&app->store, after.items[i], &is_local)) {
            session->stays |= is_local && !session->name[0];
            point_at(session, after.items[i]);
        }
    return ok;
}

_Noreturn static void receive_and_exit(App *app, const Buffer *text, int report) {
    Names changed = {0};
    Buffer lines = {0};
    signal(SIGINT, SIG_DFL);
    if (!receive_pasted(app, text, &changed))
        app_complain(app);
    app_flush(app);
    for (size_t i = 0; i < changed.count; i++)
        buffer_printf(&lines, "%s\n", changed.items[i]);
    _exit(stream_write(report, lines.data, lines.length) ? STATUS_DONE : STATUS_STORE);
}

bool session_receive(Session *session, const Buffer *text, Names *changed) {
    App *app = session->app;
    AUTO(Buffer) report = {0};
    int fd;
    app_flush(app);
    pid_t child = process_fork_with_pipe(&fd);
    if (child == 0)
        receive_and_exit(app, text, fd);
    if (child < 0)
        return FAIL(&app->error, ERR_IO, "cannot take in what was pasted: %s", strerror(errno));
    bool ok = stream_read(fd, "a report", MAX_INPUT_BYTES, &report, &app->error);
    (void)process_finish(child, fd); /* it has said what went wrong */
    char *rest = report.data;
    for (const char *name; ok && (name = text_next_line(&rest));)
        names_include(changed, name);
    return ok;
}

void session_show(Session *session) {
    session->shown = PRESENT;
    session_run(session, (const char *[]){"status", session->name, NULL});
}

void session_open(Session *session, const char *name) {
    point_at(session, name);
    session_show(session);
}

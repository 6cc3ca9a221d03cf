/* The entry point: checks a command line against the table of commands, and runs it. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "cmd/commands.h"

static bool check_args(App *app, const Command *command) {
    OptionSet stray = app->args.given & ~(command_options(command) | COMMON_OPTIONS);
    int most = command->max_words ? command->max_words : 1;
    if (stray) {
        error_set(&app->error, ERR_USAGE, "'%s' has no option --%s", command->name,
                  option_specs[__builtin_ctzll(stray)].name);
        if (stray == OPTION(CLOCK) || stray == OPTION(CHECKERS))
            return FAIL_HINT(&app->error, "'invite' and 'new' set that, for a new match");
        if ((stray & (OPTION(GUEST) | OPTION(LINK))) && command->args == ARG_EVENT)
            return FAIL_HINT(&app->error, "a guest is written NAME=link or NAME=ADDRESS");
        return FAIL_HINT(&app->error, "'grasshopper help %s' lists its options", command->name);
    }
    if (app->args.count < command->min_words)
        return app_misused(app, "an argument is missing");
    if (app->args.count > most)
        return app_misused(
            app, formatted("there are too many arguments, from '%.60s' on", app->args.words[most]));
    return true;
}

static bool dispatch(App *app) {
    if (app_has(app, OPT_VERSION))
        return cmd_version(app);
    if (app_has(app, OPT_HELP))
        return cmd_help(app);
    const Command *command = command_find(app->args.count ? app_shift(app) : "status", &app->error);
    if (!command)
        return false;
    app->command = command->name;
    app->usage = command->usage;
    app->is_verbatim = command->flags & VERBATIM;
    if (!check_args(app, command))
        return false;
    if (!command->run)
        return helper_take_over(app);
    if (!(command->flags & NO_STORE) && !store_open(&app->store, &app->error))
        return false;
    AUTO(Sync) sync = {app, .is_brief = true, .quiet = true};
    app->sync = &sync;
    app->network = network_calls;
    app->run_line = command_line_run;
    bool ok = command->run(app);
    loop_follow_up(app);
    return ok;
}

Status command_line_run(char **argv, Caller caller) {
    STRING_SCOPE;
    App app;
    bool ok = app_start(&app, argv, caller) && dispatch(&app);
    return app_finish(&app, ok);
}

/* With a standard stream closed, a match file could be opened in its place and be printed into. */
static bool hold_standard_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != fd)
            return false;
    return true;
}

int main(int argc, char **argv) {
    if (argc < 1 || !hold_standard_streams())
        return STATUS_STORE;
    /* A failed write must come back as an error, not end us between saving and delivering. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    return (int)command_line_run(argv, FROM_SHELL);
}

#include "cmd/cli/helper.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define HELPER "grasshopper-post"

extern char **environ;

/* For systems without /proc: where the shell found us. */
static char *find_self(const char *name) {
    const char *folders = getenv("PATH");
    if (strchr(name, '/') || !folders)
        return realpath(name, NULL);
    for (; *folders; folders += *folders == ':') {
        int length = (int)strcspn(folders, ":");
        const char *path = formatted("%.*s/%s", length, folders, name);
        if (access(path, X_OK) == 0)
            return realpath(path, NULL);
        folders += length;
    }
    return NULL;
}

/* Beside us in a build folder, or in libexec once installed, wherever the prefix is. */
static const char *find_helper(const App *app) {
    AUTO_FREE char *self = realpath("/proc/self/exe", NULL);
    self = self ? self : find_self(app->args.argv[0]);
    if (!self)
        return formatted(HELPER);
    int length = (int)(strrchr(self, '/') - self);
    const char *path = formatted("%.*s/" HELPER, length, self);
    if (file_is_absent(path))
        path = formatted("%.*s/../libexec/grasshopper/" HELPER, length, self);
    return path;
}

bool helper_take_over(App *app) {
    const char *helper = find_helper(app);
    execv(helper, app->args.argv);
    error_from_errno(&app->error, "run", helper);
    return FAIL_HINT(&app->error, "the installation is incomplete; run 'make install' again");
}

bool helper_run(App *app, const char *const *words, Status *status, Error *error) {
    const char *helper = find_helper(app);
    char *argv[8] = {app->args.argv[0]};
    pid_t child;
    int result;
    for (size_t i = 0; words[i] && i + 2 < COUNT_OF(argv); i++)
        argv[i + 1] = (char *)words[i];
    app_flush(app);
    errno = posix_spawn(&child, helper, NULL, NULL, argv, environ);
    if (errno != 0)
        return FAIL_ERRNO(error, "run", helper);
    while (waitpid(child, &result, 0) < 0)
        if (errno != EINTR)
            return FAIL_ERRNO(error, "wait for", helper);
    *status = WIFEXITED(result) && WEXITSTATUS(result) <= STATUS_STORE ? (Status)WEXITSTATUS(result)
                                                                       : STATUS_STORE;
    return true;
}

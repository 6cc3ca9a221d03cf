#include "cmd/cli/helper.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#define HELPER "grasshopper-post"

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

void helper_run(App *app, const char *command, const char *option, const char *word) {
    char *argv[] = {app->args.argv[0], (char *)command, (char *)(option ? option : "--"),
                    (char *)word, NULL};
    app_flush(app);
    pid_t child = fork();
    if (child == 0)
        exit((int)app->run_line(argv, FROM_SHELL));
    if (child < 0)
        app_warn(app, "cannot run '%s': %s", command, strerror(errno));
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
}

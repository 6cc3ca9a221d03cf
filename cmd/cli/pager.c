#include "cmd/cli/pager.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define USUAL_PAGER "if command -v less >/dev/null; then less -R; else more; fi"

enum { CANNOT_RUN = 126, NOT_FOUND = 127 }; /* the shell's exit codes */

static void let_pager_decide(int number) {
    (void)number;
}

void pager_show(App *app) {
    const char *command = getenv("PAGER");
    if (app->json || !app_has_screen() || !isatty(STDIN_FILENO) || (command && !command[0]))
        return;
    if (setenv("LESS", "FRX", 0) != 0) /* show colours, and leave the text on the screen */
        return;
    app_fit_output(app);
    signal(SIGINT, let_pager_decide);
    /* NOLINTNEXTLINE(cert-env33-c): PAGER is a command for the shell, by custom */
    FILE *pager = popen(command ? command : USUAL_PAGER, "w");
    if (!pager)
        return;
    (void)stream_write(fileno(pager), app->out.data, app->out.length); /* it may have been quit */
    int result = pclose(pager);
    if (!WIFEXITED(result) ||
        (WEXITSTATUS(result) != CANNOT_RUN && WEXITSTATUS(result) != NOT_FOUND))
        buffer_release(&app->out);
}

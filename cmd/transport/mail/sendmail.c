
#include "cmd/transport/mail/account.h"
#include "cmd/transport/shell.h"

enum { NO_SUCH_USER = 67 }; /* EX_NOUSER, the one exit code that blames the address for good */

bool sendmail_submit(Post *post, const char *to, const Buffer *message, Outcome *outcome) {
    ShellJob job = {
        .command = settings_text(post->settings, SETTING_MAIL_SENDMAIL),
        .argument = to,
        .input = message,
        .wants_errors = true,
        .seconds = settings_number(post->settings, SETTING_TIMEOUT),
    };
    bool ran = shell_run(&job, &outcome->error);
    const char *said = buffer_text(&job.output);
    int length = (int)strcspn(said, "\n");
    outcome->host_down = !ran;
    outcome->gone = job.status == NO_SUCH_USER;
    if (ran && job.status != 0)
        error_set(&outcome->error, ERR_IO, "it exited with %d%s%.*s", job.status,
                  length ? ": " : "", length < 160 ? length : 160, said);
    buffer_release(&job.output);
    return (ran && job.status == 0) || FAIL_WRAP(&outcome->error, ERR_IO, "mail.sendmail");
}

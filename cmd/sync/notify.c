#include "cmd/sync/notify.h"

#include "cmd/transport/post.h"
#include "cmd/transport/shell.h"
#include "cmd/transport/transfer.h"
#include "core/text/text.h"
#include "store/delivery/backoff.h"
#include "store/match/txn.h"

#define TEXT_VARIABLE "GRASSHOPPER_TEXT"

typedef struct {
    App *app;
    AlertChannel channel;
    const char *target;
    Post post;
    Outcome failure; /* the last; once its host_down is set, nothing more is tried */
    bool has_failed;
} Notifier;

/* It begins with the match's name, and so never looks like an option. */
static void set_text_variable(const Message *message) {
    AUTO(Buffer) lines = {0}, line = {0};
    buffer_printf(&lines, "%s: ", message->match->name);
    message_add_text(&lines, message);
    text_add_tidy(&line, buffer_text(&lines));
    if (setenv(TEXT_VARIABLE, buffer_text(&line), 1) != 0)
        out_of_memory();
}

static bool run_command(const Notifier *notifier, const Message *message, Outcome *outcome) {
    Error *error = &outcome->error;
    AUTO(Buffer) body = {0};
    ShellJob job = {notifier->target, .input = &body, .wants_errors = true,
                    .seconds = settings_number(notifier->post.settings, SETTING_TIMEOUT)};
    json_print(&body, webhook_payload(message, &(Buffer){0}));
    buffer_add_char(&body, '\n');
    set_text_variable(message);
    bool ran = shell_run(&job, error);
    (void)unsetenv(TEXT_VARIABLE); /* it fails only for a bad name */
    outcome->host_down = !ran;
    if (ran && job.status != 0)
        error_set(error, ERR_IO, "it ended with status %d%s", job.status,
                  transfer_reason(buffer_text(&job.output)));
    buffer_release(&job.output);
    return ran && job.status == 0;
}

static bool tell(Notifier *notifier, const StoredMatch *match, const Alert *alert) {
    Outcome outcome = {0};
    Message message;
    Route route;
    message_of_alert(&message, match, alert);
    bool told = notifier->channel == BY_COMMAND
                    ? run_command(notifier, &message, &outcome)
                    : route_from_whole_url(&route, notifier->target, &outcome.error) &&
                          post_send(&notifier->post, &route, &message, &outcome);
    if (!told)
        notifier->failure = outcome;
    notifier->has_failed |= !told;
    return told;
}

/* False where the store fails. A match that cannot be loaded has been reported elsewhere. */
static bool tell_all(Notifier *notifier, const char *name, StoredMatch *match) {
    App *app = notifier->app;
    Alert alert;
    Txn txn;
    if (!store_load_match(&app->store, name, match, IGNORED))
        return true;
    while (alert_next(match, notifier->channel, &alert) && tell(notifier, match, &alert)) {
        bool opened = txn_open(&txn, &app->store, match, &app->error);
        alert_note_told(match, notifier->channel, &alert);
        if (!txn_close(&txn, match, opened, &app->error))
            return app->error.code == ERR_NO_MATCH; /* the command has removed it */
    }
    return true;
}

static void serve(Notifier *notifier, const Names *matches, const char *job) {
    App *app = notifier->app;
    AUTO(StoredMatch) match = {0};
    for (size_t i = 0; i < matches->count && !notifier->failure.host_down; i++)
        if (!tell_all(notifier, matches->items[i], &match))
            app_complain(app);
    if (!notifier->has_failed) {
        backoff_end(&app->store, job);
        return;
    }
    backoff_begin(&app->store, job, 0);
    app_warn(app, "notify.%s failed: %s; the next sync tries again",
             notifier->channel == BY_COMMAND ? "command" : "webhook",
             outcome_text(&notifier->failure));
}

void notify_user(App *app, const Names *matches, bool backs_off) {
    for (AlertChannel channel = 0; channel < ALERT_CHANNEL_COUNT; channel++) {
        Notifier notifier = {
            app, channel, alert_target(&app->settings, channel), {&app->store, &app->settings}};
        if (!notifier.target || matches->count == 0 || app->at_prompt)
            continue;
        const char *job = formatted("notify %s", notifier.target);
        app_flush(app);
        /* Where another command is at it, what that leaves is still due for the next. */
        if ((backs_off && backoff_left(&app->store, job)) ||
            !store_lock_job(&app->store, job, 0, IGNORED))
            continue;
        serve(&notifier, matches, job);
        store_unlock_job(&app->store, job);
        post_release(&notifier.post);
    }
}
